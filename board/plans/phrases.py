"""Amounts, spans and dates as a person would say them aloud."""

from datetime import date
from decimal import ROUND_DOWN, Decimal

from preferences.base.amounts import Notation, Unit, format_amount
from preferences.base.days import long_day
from preferences.forecast import Line


def money(amount: Decimal, notation: Notation) -> str:
    return format_amount(amount, notation, places=2 if abs(amount) < 100 else 0)


def months(span: Decimal, notation: Notation) -> str:
    """Cut to one decimal. Rounding up could make a runway that is too short look long enough."""
    return format_amount(span.quantize(Decimal("0.1"), ROUND_DOWN), notation, Unit.MONTHS)


def runway(span: Decimal, runs_out_on: date | None, notation: Notation) -> str:
    """What follows "runs out"."""
    if span < Decimal("0.1"):
        return "at once"
    return f"in {months(span, notation)}" + (f", in {runs_out_on:%B %Y}" if runs_out_on else "")


def line(part: Line, notation: Notation) -> str:
    """Such as "$3,200 a month more and $25,000 once, from 1 March 2027"."""
    ways = (
        (part.monthly_cost, "a month more", "a month saved"),
        (part.one_off_cost, "once", ""),
        (part.monthly_revenue, "a month in new sales", "a month in lost sales"),
        (part.cash_in, "coming in", ""),
    )
    named = [
        f"{money(abs(amount), notation)} {up if amount > 0 else down}"
        for amount, up, down in ways
        if amount
    ]
    *others, last = named or ["no change in money"]
    text = f"{', '.join(others)} and {last}" if others else last
    if part.starts_on:
        text += f", from {long_day(part.starts_on)}"
    return (
        f"{text}{'' if part.starts_on else ','} until {long_day(part.ends_on)}"
        if part.ends_on
        else text
    )
