"""The gate: a pure function from figures, a position and limits to a verdict.

Whatever decides or words a verdict belongs here. It has no database and no clock, so that a stored
decision can always be derived again. Import from the package: its modules are internal.
"""

from preferences.base.numbers import LARGEST, ZERO, json_ready, range_error, to_decimal, type_of
from preferences.gate.engine import evaluate, evaluate_position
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
from preferences.gate.names import (
    fold,
    is_legal_form,
    join_names,
    read_directive,
    snake_case,
    split_names,
)
from preferences.gate.results import (
    LATER_START,
    Finding,
    FindingCode,
    Fix,
    GateResult,
    Status,
    Verdict,
    forecast_for,
)
from preferences.gate.rules import (
    OPERATORS,
    ORDERINGS,
    describe_rule,
    exact,
    holds,
    rule_error,
    rule_unit,
)
from preferences.gate.schedule import (
    LINE_FIELDS,
    LOAN_FIELDS,
    MOST_LINES,
    SUMMED,
    Schedule,
    ScheduleError,
    clean_schedule,
    parse_line_field,
    plain_line,
    sums,
)
from preferences.gate.sentences import advise, describe_comparison
