"""The smallest change to an option that brings a figure within its limit."""

from collections.abc import Mapping
from decimal import ROUND_UP, Decimal

from preferences.base.numbers import CENT
from preferences.gate.figures import FIGURES, Value, number
from preferences.gate.results import Fix


def smallest_fix(
    name: str, limit: Decimal, needed: Decimal, figures: Mapping[str, Value], burn: Decimal | None
) -> Fix | None:
    """None where no valid value of the option's own figures would pass."""
    if name == "total_monthly_cost":
        candidates = [_monthly(needed, figures)]
    elif name == "cash_after":
        candidates = [Fix("one_off_cost", -needed), Fix("cash", needed)]
    elif name == "ltv_cac":
        shortfall = limit * number(figures, "cac") - number(figures, "ltv")
        candidates = [Fix("ltv", in_cents(shortfall))]
    elif name == "runway_months":
        if needed < 0 or burn is None:
            return None
        cash = number(figures, "cash_after")
        affordable = cash / limit if cash > 0 else 0
        candidates = [
            _monthly(in_cents(affordable - burn), figures),
            Fix("one_off_cost", in_cents(cash - limit * burn)),
        ]
    else:
        candidates = [Fix(name, needed)]
    valid = (fix for fix in candidates if _stays_valid(fix, figures))
    return max(valid, key=lambda fix: fix.possible, default=None)


def _monthly(change: Decimal, figures: Mapping[str, Value]) -> Fix:
    own = number(figures, "monthly_cost")
    if own >= 0 and own + change < 0:
        return Fix("monthly_cost", change, still_to_save=-change - own)
    return Fix("monthly_cost", change)


def _stays_valid(fix: Fix, figures: Mapping[str, Value]) -> bool:
    known = FIGURES.get(fix.figure)
    return known is None or known.range_error(number(figures, fix.figure) + fix.change) is None


def in_cents(change: Decimal) -> Decimal:
    """Rounded away from zero, so that the change is never a fraction of a cent short."""
    return change.quantize(CENT, ROUND_UP)
