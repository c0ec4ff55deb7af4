"""A baseline's own monthly amounts over time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Self

from preferences.base.amounts import plain
from preferences.base.numbers import EXACT, ZERO, rounded
from preferences.forecast.changes import Change
from preferences.forecast.moments import MONTH, month_of

GROWING_MONTHS = 36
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
