"""The smallest change to an option that brings a figure within its limit."""

from collections.abc import Mapping
from decimal import ROUND_UP, Decimal

from preferences.amounts import Notation, Unit, format_amount, format_number
from preferences.gate.figures import FIGURES, Value, in_a_sentence, number
from preferences.gate.results import Fix

_CENT = Decimal("0.01")


def smallest_fix(
    name: str, limit: Decimal, needed: Decimal, figures: Mapping[str, Value], burn: Decimal | None
) -> Fix | None:
    """None where no valid value of the option's own figures would pass."""
    candidates: list[tuple[str, Decimal]]
    if name == "total_monthly_cost":
        candidates = [("monthly_cost", needed)]
    elif name == "cash_after":
        candidates = [("one_off_cost", -needed), ("cash", needed)]
    elif name == "ltv_cac":
        candidates = [("ltv", _in_cents(limit * number(figures, "cac") - number(figures, "ltv")))]
    elif name == "runway_months":
        if needed < 0 or burn is None:
            return None
        cash = number(figures, "cash_after")
        affordable = cash / limit if cash > 0 else 0
        candidates = [("monthly_cost", _in_cents(affordable - burn))]
    else:
        candidates = [(name, needed)]
    for figure, change in candidates:
        known = FIGURES.get(figure)
        if known is None or known.range_error(number(figures, figure) + change) is None:
            return Fix(figure, change)
    return None


def _in_cents(change: Decimal) -> Decimal:
    return change.quantize(_CENT, ROUND_UP)


def advise(fix: Fix, notation: Notation) -> str:
    unit = FIGURES[fix.figure].unit if fix.figure in FIGURES else None
    size = abs(fix.change)
    if unit is Unit.MONTHS:
        amount = format_amount(size, notation, unit)
    else:
        amount = format_number(size, notation)
    if unit is Unit.PERCENT:
        amount += " point" if size == 1 else " points"
    return f"{'cut' if fix.change < 0 else 'raise'} the {in_a_sentence(fix.figure)} by {amount}"
