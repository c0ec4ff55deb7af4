"""The figures that describe an option, and those that code derives from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from typing import TypeGuard

from preferences.base.amounts import AmountError, Notation, Unit, format_amount, parse_amount
from preferences.base.numbers import EXACT, LARGEST, ZERO, quotient, range_error, to_decimal
from preferences.errors import Refused
from preferences.forecast import UNLIMITED as UNLIMITED
from preferences.gate.names import split_names

Value = Decimal | str | bool | tuple[str, ...]

MOST_FIGURES = 200
LONGEST_NAME = 100
LONGEST_TEXT = 2000
_RATIOS = ("runway_months", "ltv_cac")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # PostgreSQL refuses these in JSON.


class FigureError(Refused, ValueError):
    """A figure is present and invalid. The message is a sentence that names it."""

    def __init__(self, figure: str, rule: str) -> None:
        self.figure = figure
        self.rule = rule
        super().__init__(f"The figure {figure} {rule}.")


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    label: str
    unit: Unit | None  # None for a list of names.
    least: int | None = None
    most: int | None = None
    over: int | None = None
    formula: str = ""  # Set for a derived figure.
    sources: tuple[str, ...] = ()
    dated_formula: str = ""  # How it is derived where money moves with time.

    def range_error(self, value: Decimal) -> str | None:
        if self.over is not None and value <= self.over:
            return f"must be over {self.over}"
        return range_error(value, self.least, self.most)


FIGURES: Mapping[str, Figure] = {
    figure.name: figure
    for figure in (
        Figure("monthly_cost", "Monthly cost", Unit.MONEY),
        Figure("monthly_revenue", "Monthly revenue", Unit.MONEY),
        Figure("one_off_cost", "One-off cost", Unit.MONEY, least=0),
        Figure("drawdown_pct", "Drawdown", Unit.PERCENT, least=0, most=100),
        Figure("gross_margin_pct", "Gross margin", Unit.PERCENT, most=100),
        Figure("breakeven_months", "Time to break even", Unit.MONTHS, least=0),
        Figure("ltv", "Lifetime value", Unit.MONEY, least=0),
        Figure("cac", "Acquisition cost", Unit.MONEY, over=0),
        Figure("technologies", "Technologies", None),
        Figure("vendors", "Vendors", None),
        Figure("cash", "Cash", Unit.MONEY),
        Figure(
            "total_monthly_cost",
            "Total monthly cost",
            Unit.MONEY,
            formula="the venture's monthly cost + the option's",
            sources=("monthly_cost",),
            dated_formula="the highest monthly cost while the option runs",
        ),
        Figure(
            "cash_after",
            "Cash afterwards",
            Unit.MONEY,
            formula="cash − one-off costs",
            sources=("cash", "one_off_cost"),
            dated_formula="the forecast's cash just after the last one-off amount",
        ),
        Figure(
            "runway_months",
            "Runway",
            Unit.MONTHS,
            formula="cash afterwards ÷ (total monthly cost − total monthly revenue)",
            sources=("monthly_cost", "cash", "one_off_cost"),
            dated_formula="the time until the forecast's cash falls below zero",
        ),
        Figure(
            "ltv_cac",
            "Lifetime value to acquisition cost",
            Unit.NUMBER,
            formula="lifetime value ÷ acquisition cost",
            sources=("ltv", "cac"),
        ),
    )
}


def figure_label(name: str) -> str:
    return FIGURES[name].label if name in FIGURES else name.replace("_", " ").capitalize()


def show(name: str, value: object, notation: Notation, unit: Unit | None = None) -> str:
    """A figure's value, or a limit on it, as a person would write it.

    `unit` is the one that a rule gives to a figure of the chairman's own.
    """
    if isinstance(value, Decimal):
        if name == "runway_months" and value < 0:
            return "used up"
        figure = FIGURES.get(name)
        return format_amount(value, notation, (figure and figure.unit) or unit or Unit.NUMBER)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(show(name, item, notation, unit) for item in value) or "none"
    return str(value)


def show_actual(name: str, value: object, notation: Notation, unit: Unit | None = None) -> str:
    """The same, with a ratio cut to two decimals. Rounding up could make a breach look met."""
    if name in _RATIOS and isinstance(value, Decimal):
        value = value.quantize(Decimal("0.01"), ROUND_DOWN, EXACT)
    return show(name, value, notation, unit)


def parse_figure(name: str, text: str, notation: Notation) -> Value:
    """Read what a person typed for a figure, or raise AmountError.

    A figure of the chairman's own is a number if it reads as one, yes or no, or else text.
    """
    figure = FIGURES.get(name)
    if figure and figure.unit:
        return parse_amount(text, notation, figure.unit, monthly="monthly" in name)
    text = text.strip()
    if figure:
        return tuple(split_names(text))
    if text.casefold() in ("yes", "true", "no", "false"):
        return text.casefold() in ("yes", "true")
    try:
        return parse_amount(text, notation)
    except AmountError:
        return text


def clean_figures(figures: Mapping[str, object]) -> dict[str, Value]:
    """The figures in the gate's own types, without those that are None."""
    if len(figures) > MOST_FIGURES:
        raise FigureError(list(figures)[-1], f"is past the limit of {MOST_FIGURES} figures")
    return {name: _clean(name, value) for name, value in figures.items() if value is not None}


def _clean(name: str, value: object) -> Value:
    figure = FIGURES.get(name)
    if figure is None:
        return _clean_custom(name, value)
    if figure.formula:
        raise FigureError(name, "is worked out from the others and cannot be supplied")
    if figure.unit is None:
        if not isinstance(value, list | tuple) or not all(map(_is_name, value)):
            raise FigureError(name, "must be a list of names")
        return tuple(item.strip() for item in value)
    number = to_decimal(value)
    if number is None:
        raise FigureError(name, f"must be a number, no larger than {LARGEST:,}")
    if rule := figure.range_error(number):
        raise FigureError(name, rule)
    return number


def _clean_custom(name: str, value: object) -> Value:
    if not _is_name(name) or len(name) > LONGEST_NAME:
        raise FigureError(ascii(name)[:40], f"needs a name of 1 to {LONGEST_NAME} characters")
    if isinstance(value, bool) or is_text(value):
        return value
    number = to_decimal(value)
    if number is None:
        raise FigureError(
            name, f"must be a number, a boolean or plain text of up to {LONGEST_TEXT:,} characters"
        )
    return number


def _is_name(value: object) -> bool:
    return is_text(value) and bool(value.strip())


def is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) <= LONGEST_TEXT and not _UNSTORABLE.search(value)


def derive(
    figures: dict[str, Value], cash: Decimal | None, cost: Decimal, revenue: Decimal
) -> Decimal | None:
    """Add the derived figures, given the venture's position, and return the monthly burn."""
    if cash is not None:
        figures["cash"] = cash
    burn = cash_after = None
    if "cash" in figures and "one_off_cost" in figures:
        cash_after = number(figures, "cash") - number(figures, "one_off_cost")
        figures["cash_after"] = cash_after
    if "monthly_cost" in figures:
        total = cost + number(figures, "monthly_cost")
        figures["total_monthly_cost"] = total
        burn = total - revenue - number(figures, "monthly_revenue")
        if burn <= 0:
            figures["runway_months"] = UNLIMITED
        elif cash_after is not None:
            figures["runway_months"] = quotient(cash_after, burn)
    if "ltv" in figures and "cac" in figures:
        figures["ltv_cac"] = quotient(number(figures, "ltv"), number(figures, "cac"))
    return burn


def number(figures: Mapping[str, Value], name: str) -> Decimal:
    value = figures.get(name, ZERO)
    assert isinstance(value, Decimal)
    return value
