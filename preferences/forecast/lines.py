"""A line of a plan's schedule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any, Self

from preferences.base.amounts import json_number, plain
from preferences.base.numbers import CENT, EXACT, ZERO
from preferences.forecast.moments import MONTH, day_of, end_of, start_of, time_of

AMOUNTS = ("monthly_cost", "monthly_revenue", "one_off_cost", "cash_in")


@dataclass(frozen=True, slots=True)
class Line:
    label: str = ""
    starts_on: date | None = None  # None, or a day that has passed, is now.
    ends_on: date | None = None  # The last day of the monthly amounts.
    monthly_cost: Decimal = ZERO
    monthly_revenue: Decimal = ZERO
    one_off_cost: Decimal = ZERO
    cash_in: Decimal = ZERO
    ramp_months: int | None = None

    def first_day(self, today: date) -> date:
        return max(self.starts_on or today, today)

    def start(self, today: date) -> int:
        """The moment at which it starts, if it is agreed today."""
        if self.starts_on and self.starts_on > today:
            return start_of(self.starts_on)
        return end_of(today)

    def last_change_on(self, today: date) -> date | None:
        """After this day its monthly amounts stay as they are. None if they always do."""
        if self.ends_on or not self.ramp_months:
            return self.ends_on
        return day_of(self.start(today) + self.ramp_months * MONTH)

    def delayed(self, days: int, today: date) -> "Line":
        delay = timedelta(days)
        ends_on = self.ends_on and self.ends_on + delay
        # Not by `replace`, which is slow enough to show in the search for a later start.
        amounts = self.monthly_cost, self.monthly_revenue, self.one_off_cost, self.cash_in
        return Line(self.label, self.first_day(today) + delay, ends_on, *amounts, self.ramp_months)

    def as_json(self) -> dict[str, Any]:
        """As the API takes and gives it."""
        return self.stored() | {name: json_number(getattr(self, name)) for name in AMOUNTS}

    def stored(self) -> dict[str, Any]:
        """As JSON in which decimals are strings, which no database rewrites."""
        return {
            "label": self.label,
            "starts_on": self.starts_on and self.starts_on.isoformat(),
            "ends_on": self.ends_on and self.ends_on.isoformat(),
            **{name: plain(getattr(self, name)) for name in AMOUNTS},
            "ramp_months": self.ramp_months,
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            label=stored["label"],
            starts_on=stored["starts_on"] and date.fromisoformat(stored["starts_on"]),
            ends_on=stored["ends_on"] and date.fromisoformat(stored["ends_on"]),
            ramp_months=stored["ramp_months"],
            **{name: Decimal(stored[name]) for name in AMOUNTS},
        )


def loan(
    *,
    amount: Decimal,
    yearly_rate_pct: Decimal,
    term_months: int,
    today: date,
    starts_on: date | None = None,
    label: str = "",
) -> Line:
    """The money comes in at the start, and is repaid with interest in equal monthly amounts."""
    with localcontext(EXACT):
        rate = yearly_rate_pct / 1200
        share = rate / (1 - (1 + rate) ** -term_months) if rate else Decimal(1) / term_months
        repayment = (amount * share).quantize(CENT, ROUND_HALF_UP)
    line = Line(label, starts_on, monthly_cost=repayment, cash_in=amount)
    return replace(line, ends_on=day_of(time_of(line.start(today)) + term_months * MONTH))


def net_of(lines: Iterable[Line], paid: Decimal, received: Decimal) -> tuple[Line, ...]:
    """A correction's lines, less the one-off money that the corrected decision already moved."""
    if not paid and not received:
        return tuple(lines)
    net = list(lines)
    for place in sorted(range(len(net)), key=lambda place: net[place].starts_on or date.min):
        line = net[place]
        net[place] = replace(
            line,
            one_off_cost=max(line.one_off_cost - paid, ZERO),
            cash_in=max(line.cash_in - received, ZERO),
        )
        paid = max(paid - line.one_off_cost, ZERO)
        received = max(received - line.cash_in, ZERO)
    return tuple(net)
