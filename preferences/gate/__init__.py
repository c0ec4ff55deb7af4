"""The gate: a pure function from figures, a position and limits to a verdict.

Whatever decides or words a verdict belongs here. It has no database and no clock, so that a stored
decision can always be derived again. Import from the package: its modules are internal.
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
    BUDGET,
    CASH,
    LIMITS,
    PORTFOLIO,
    RULE_PREFIX,
    RUNWAY,
    STACK,
    VENDORS,
    is_limit,
    limit_label,
)
from preferences.gate.names import fold, is_legal_form, read_directive, snake_case, split_names
from preferences.gate.numbers import LARGEST, ZERO, json_ready, range_error, to_decimal, type_of
from preferences.gate.results import Finding, FindingCode, Fix, GateResult, Status, Verdict
from preferences.gate.rules import OPERATORS, ORDERINGS, describe_rule, exact, holds, rule_error
from preferences.gate.sentences import advise, describe_comparison
