"""Rolling cash forward from a baseline, through what has happened since."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal, localcontext

from preferences.base.numbers import CENT, EXACT, ZERO
from preferences.forecast.changes import SCALE, Change
from preferences.forecast.moments import day_of, end_of, first_day, month_of, time_of
from preferences.forecast.trend import Trend

_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class SinceBaseline:
    cash: Decimal  # At the end of the trend's `as_of`.
    trend: Trend
    changes: list[Change]  # Of commitments, up to today.

    def cash_on(self, day: date) -> Decimal:
        """At the end of that day. Use it in the EXACT decimal context."""
        trend = self.trend
        since = end_of(trend.as_of)
        now = max(end_of(day), since)  # A change of time zone can put today before the baseline.
        own = trend.changes(trend.as_of, month_of(day) - month_of(trend.as_of))
        cash = self.cash
        accrued = ZERO
        for change in (Change(since, *trend.amounts_on(trend.as_of)), *own, *self.changes):
            if change.at <= now:
                accrued += (change.revenue - change.cost) * (now - max(time_of(change.at), since))
                cash += change.received - change.paid
        return cash + (accrued / SCALE).quantize(CENT) if accrued else cash

    def points(self, after: date, until: date) -> list[tuple[date, Decimal]]:
        """The cash where its line bends: the baseline, each month's end, each one-off amount."""
        as_of = self.trend.as_of
        months = range(month_of(max(after, as_of)), month_of(until))
        days = {as_of, *(first_day(month + 1) - _DAY for month in months)}
        for change in self.changes:
            if change.paid or change.received:
                days |= {day_of(change.at) - _DAY, day_of(change.at)}
        between = sorted(day for day in days if day >= as_of and after < day < until)
        with localcontext(EXACT):
            return [(day, self.cash_on(day)) for day in between]
