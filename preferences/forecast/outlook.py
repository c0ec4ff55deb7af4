"""How a venture's position will move from today, before any option."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

from preferences.base.amounts import plain
from preferences.base.numbers import EXACT, ZERO, rounded
from preferences.forecast.changes import Change, in_order
from preferences.forecast.moments import MONTH, day_of, month_of, start_of

STALE_AFTER = timedelta(days=90)
GROWING_MONTHS = 36
HORIZON_MONTHS = 120
_TREND_AMOUNTS = ("monthly_cost", "monthly_revenue", "cost_growth_pct", "revenue_growth_pct")


@dataclass(frozen=True, slots=True)
class Trend:
    """A baseline's own monthly amounts, which may grow or follow a season."""

    as_of: date
    monthly_cost: Decimal = ZERO
    monthly_revenue: Decimal = ZERO
    cost_growth_pct: Decimal = ZERO
    revenue_growth_pct: Decimal = ZERO
    revenue_by_month: tuple[Decimal, ...] = ()  # January to December, or none.

    @property
    def flat(self) -> bool:
        return not (self.cost_growth_pct or self.revenue_growth_pct or self.revenue_by_month)

    def amounts_on(self, day: date) -> tuple[Decimal, Decimal]:
        """The cost and the revenue of that day's month."""
        return self._amounts_in(month_of(day))

    def changes(self, after: date, months: int) -> Iterator[Change]:
        """One at the start of each of the next months in which an amount moves."""
        if self.flat:
            return
        first = month_of(after)
        last = first + months
        if not self.revenue_by_month:
            last = min(last, month_of(self.as_of) + GROWING_MONTHS)
        cost, revenue = self._amounts_in(first)
        for month in range(first + 1, last + 1):
            new_cost, new_revenue = self._amounts_in(month)
            yield Change(month * MONTH + 1, new_cost - cost, new_revenue - revenue)
            cost = new_cost
            revenue = new_revenue

    def _amounts_in(self, month: int) -> tuple[Decimal, Decimal]:
        months = min(max(month - month_of(self.as_of), 0), GROWING_MONTHS)
        cost = _grown(self.monthly_cost, self.cost_growth_pct, months)
        if self.revenue_by_month:
            return cost, self.revenue_by_month[month % 12]
        return cost, _grown(self.monthly_revenue, self.revenue_growth_pct, months)

    def stored(self) -> dict[str, Any]:
        return {
            "as_of": self.as_of.isoformat(),
            **{name: plain(getattr(self, name)) for name in _TREND_AMOUNTS},
            "revenue_by_month": [plain(amount) for amount in self.revenue_by_month],
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            as_of=date.fromisoformat(stored["as_of"]),
            revenue_by_month=tuple(map(Decimal, stored["revenue_by_month"])),
            **{name: Decimal(stored[name]) for name in _TREND_AMOUNTS},
        )


def _grown(amount: Decimal, growth_pct: Decimal, months: int) -> Decimal:
    if not growth_pct or not months:
        return amount
    factor = EXACT.power(EXACT.divide(100 + growth_pct, 100), months)
    return rounded(EXACT.multiply(amount, factor))


@dataclass(frozen=True)
class Outlook:
    """All that is still to come. Today's cash and monthly amounts are not part of it."""

    today: date
    trend: Trend | None = None  # None with no baseline.
    changes: tuple[Change, ...] = ()  # From commitments: in order, each at the start of a day.
    other_ventures: tuple[Change, ...] = ()  # The same, of the others' monthly cost.
    # For a correction: the one-off money that the corrected decision has moved for good.
    paid: Decimal = ZERO
    received: Decimal = ZERO

    @property
    def stale(self) -> bool:
        return self.trend is not None and self.today - self.trend.as_of > STALE_AFTER

    @property
    def steady(self) -> bool:
        """Whether today's amounts say all there is to know."""
        moves = self.changes or self.other_ventures or self.paid or self.received
        return not moves and (self.trend is None or self.trend.flat)

    @cached_property
    def future(self) -> list[Change]:
        """The commitments' changes together with growth and season."""
        trend = self.trend.changes(self.today, HORIZON_MONTHS) if self.trend else ()
        return in_order(self.changes, trend)

    def stored(self) -> dict[str, Any]:
        return {
            "today": self.today.isoformat(),
            "baseline": self.trend and self.trend.stored(),
            "changes": [_stored(change) for change in self.changes],
            "other_ventures": [_stored(change) for change in self.other_ventures],
            "paid": plain(self.paid),
            "received": plain(self.received),
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            today=date.fromisoformat(stored["today"]),
            trend=stored["baseline"] and Trend.restore(stored["baseline"]),
            changes=tuple(map(_restored, stored["changes"])),
            other_ventures=tuple(map(_restored, stored["other_ventures"])),
            paid=Decimal(stored["paid"]),
            received=Decimal(stored["received"]),
        )


def _stored(change: Change) -> dict[str, str]:
    amounts = zip(Change._fields[1:], change[1:], strict=True)
    return {"on": day_of(change.at).isoformat()} | {
        name: plain(amount) for name, amount in amounts if amount
    }


def _restored(stored: Mapping[str, str]) -> Change:
    amounts = (Decimal(stored.get(name, 0)) for name in Change._fields[1:])
    return Change(start_of(date.fromisoformat(stored["on"])), *amounts)
