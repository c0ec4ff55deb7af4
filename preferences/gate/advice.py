"""The smallest change to an option that brings a figure within its limit."""

from collections.abc import Mapping
from decimal import ROUND_UP, Decimal

from preferences.base.amounts import Notation, Unit, format_amount, format_number, with_cents
from preferences.gate.figures import FIGURES, Value, in_a_sentence, number
from preferences.gate.results import Fix

_CENT = Decimal("0.01")


def smallest_fix(
    name: str, limit: Decimal, needed: Decimal, figures: Mapping[str, Value], burn: Decimal | None
) -> Fix | None:
    """None where no valid value of the option's own figures would pass."""
    candidates: list[Fix]
    if name == "total_monthly_cost":
        candidates = [_monthly(needed, figures)]
    elif name == "cash_after":
        candidates = [Fix("one_off_cost", -needed), Fix("cash", needed)]
    elif name == "ltv_cac":
        shortfall = limit * number(figures, "cac") - number(figures, "ltv")
        candidates = [Fix("ltv", _in_cents(shortfall))]
    elif name == "runway_months":
        if needed < 0 or burn is None:
            return None
        cash = number(figures, "cash_after")
        affordable = cash / limit if cash > 0 else 0
        candidates = [
            _monthly(_in_cents(affordable - burn), figures),
            Fix("one_off_cost", _in_cents(cash - limit * burn)),
        ]
    else:
        candidates = [Fix(name, needed)]
    valid = (fix for fix in candidates if _stays_valid(fix, figures))
    return max(valid, key=lambda fix: fix.possible, default=None)


def _monthly(change: Decimal, figures: Mapping[str, Value]) -> Fix:
    own = number(figures, "monthly_cost")
    return Fix("monthly_cost", change, possible=own < 0 or own + change >= 0)


def _stays_valid(fix: Fix, figures: Mapping[str, Value]) -> bool:
    known = FIGURES.get(fix.figure)
    return known is None or known.range_error(number(figures, fix.figure) + fix.change) is None


def _in_cents(change: Decimal) -> Decimal:
    return change.quantize(_CENT, ROUND_UP)


def advise(fix: Fix, notation: Notation) -> str:
    """Such as "cut the monthly cost by 1,500"."""
    unit = FIGURES[fix.figure].unit if fix.figure in FIGURES else None
    size = abs(fix.change)
    amount = format_number(size, notation)
    if unit is Unit.MONTHS:
        amount = format_amount(size, notation, unit)
    elif unit is Unit.MONEY:
        amount = with_cents(amount, notation)
    elif unit is Unit.PERCENT:
        amount += " point" if size == 1 else " points"
    return f"{'cut' if fix.change < 0 else 'raise'} the {in_a_sentence(fix.figure)} by {amount}"


def breach_ending(fix: Fix | None, figures: Mapping[str, Value], notation: Notation) -> str:
    """How the sentence of a breach ends, once it has given the figure and the limit."""
    if fix is None:
        return "."
    if fix.possible:
        return f": {advise(fix, notation)}."
    rest = format_amount(-fix.change - number(figures, fix.figure), notation)
    return f": even with no monthly cost in this option, another {rest} a month must be saved."
