"""The keys of the limits, and of the one setting that the gate's callers read."""

from preferences.base.amounts import Unit
from preferences.gate import BUDGET, LIMITS, PORTFOLIO, RUNWAY, STACK, VENDORS
from preferences.keys.controls import Checkbox, Control, NameList, Number, Text
from preferences.keys.registry import KnownKey

AUTO_PROCEED = "gate.auto_proceed"

_MONEY = Number(Unit.MONEY, least=0)
_MONTHLY = Number(Unit.MONEY, least=0, monthly=True)
_MONTHS = Number(Unit.MONTHS, least=0)
_SHARE = Number(Unit.PERCENT, least=0, most=100)


def _limit(key: str, control: Control, help_text: str) -> KnownKey:
    label = LIMITS[key].label
    return KnownKey(key, label, control, help_text, group="Limits", global_only=key == PORTFOLIO)


KEYS = (
    _limit(
        "risk.max_drawdown_pct",
        _SHARE,
        "The largest share of today’s cash that a plan may use up in its first year. "
        "Going past it flags the venture for kill review.",
    ),
    _limit(
        BUDGET,
        _MONTHLY,
        "The most that a venture may cost a month, counting what you have already approved.",
    ),
    _limit("budget.max_one_off", _MONEY, "The most that any one decision may spend up front."),
    _limit(
        STACK,
        Text(),
        "What to use and what to avoid, as in “Python, Postgres; no PHP”. "
        "Whatever it does not name is left for you to judge.",
    ),
    _limit(VENDORS, NameList(), "A plan may use only these. An empty list allows none."),
    _limit(RUNWAY, _MONTHS, "How long the cash must last after a decision."),
    _limit(
        "finance.min_gross_margin_pct",
        _SHARE,
        "The least share of revenue that must be left after direct costs.",
    ),
    _limit("finance.max_breakeven_months", _MONTHS, "How soon a plan must pay for itself."),
    _limit(
        "finance.min_ltv_cac",
        Number(least=0),
        "How many times over a customer must repay the cost of winning them.",
    ),
    _limit(PORTFOLIO, _MONTHLY, "The most that all your ventures together may cost a month."),
    KnownKey(
        AUTO_PROCEED,
        "Approve passing proposals for me",
        Checkbox(),
        "A submitted proposal with one option that passes every limit is recorded as the "
        "system's decision, on your behalf.",
        default=False,
        group="Deciding",
    ),
)
