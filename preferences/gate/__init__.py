"""The gate: a pure function from figures, a position and limits to a verdict.

Import from here. The modules inside are internal.
"""

from preferences.gate.engine import evaluate
from preferences.gate.figures import FIGURES, Figure, FigureError, figure_label, parse_figure
from preferences.gate.inputs import GateInput, Limit, Position, Waiver
from preferences.gate.limits import CASH, LIMITS, RULE_PREFIX, LimitKind, is_limit, limit_label
from preferences.gate.numbers import json_ready, to_decimal
from preferences.gate.results import Finding, Fix, GateResult, Status, Verdict
from preferences.gate.rules import OPERATORS, describe_rule, rule_error

__all__ = [
    "CASH",
    "FIGURES",
    "LIMITS",
    "OPERATORS",
    "RULE_PREFIX",
    "Figure",
    "FigureError",
    "Finding",
    "Fix",
    "GateInput",
    "GateResult",
    "Limit",
    "LimitKind",
    "Position",
    "Status",
    "Verdict",
    "Waiver",
    "describe_rule",
    "evaluate",
    "figure_label",
    "is_limit",
    "json_ready",
    "limit_label",
    "parse_figure",
    "rule_error",
    "to_decimal",
]
