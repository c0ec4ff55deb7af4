"""The gate: a pure function from figures, a position and limits to a verdict.

Import from here. The modules inside are internal.
"""

from preferences.gate.engine import evaluate
from preferences.gate.figures import (
    FIGURES,
    LONGEST_NAME,
    UNLIMITED,
    Figure,
    FigureError,
    Value,
    clean_figures,
    figure_label,
    number,
    parse_figure,
    show,
    show_actual,
)
from preferences.gate.inputs import GateInput, Limit, OptionInput, Position, Waiver
from preferences.gate.limits import (
    CASH,
    LIMITS,
    PORTFOLIO,
    RULE_PREFIX,
    STACK,
    VENDORS,
    is_limit,
    limit_label,
)
from preferences.gate.names import fold, is_legal_form, snake_case, split_names
from preferences.gate.numbers import LARGEST, ZERO, json_ready, range_error, to_decimal
from preferences.gate.results import Finding, FindingCode, Fix, GateResult, Status, Verdict
from preferences.gate.rules import OPERATORS, ORDERINGS, describe_rule, exact, holds, rule_error
from preferences.gate.sentences import advise, describe_comparison
from preferences.gate.stack import read_directive

__all__ = [
    "CASH",
    "FIGURES",
    "LARGEST",
    "LIMITS",
    "LONGEST_NAME",
    "OPERATORS",
    "ORDERINGS",
    "PORTFOLIO",
    "RULE_PREFIX",
    "STACK",
    "UNLIMITED",
    "VENDORS",
    "ZERO",
    "Figure",
    "FigureError",
    "Finding",
    "FindingCode",
    "Fix",
    "GateInput",
    "GateResult",
    "Limit",
    "OptionInput",
    "Position",
    "Status",
    "Value",
    "Verdict",
    "Waiver",
    "advise",
    "clean_figures",
    "describe_comparison",
    "describe_rule",
    "evaluate",
    "exact",
    "figure_label",
    "fold",
    "holds",
    "is_legal_form",
    "is_limit",
    "json_ready",
    "limit_label",
    "number",
    "parse_figure",
    "range_error",
    "read_directive",
    "rule_error",
    "show",
    "show_actual",
    "snake_case",
    "split_names",
    "to_decimal",
]
