"""From a baseline and what has been committed, to the position today."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal, localcontext
from enum import Enum, auto

from preferences.base.numbers import EXACT, ZERO
from preferences.forecast.changes import Change, by_day, changes_of, in_order
from preferences.forecast.lines import Line
from preferences.forecast.moments import end_of
from preferences.forecast.outlook import Outlook
from preferences.forecast.rolling import SinceBaseline
from preferences.forecast.trend import Trend


@dataclass(frozen=True, slots=True)
class BookedBaseline:
    cash: Decimal  # At the end of the trend's `as_of`.
    trend: Trend


class Stop(Enum):
    """Why a commitment stopped, which settles what became of its one-off money."""

    SPENT = auto()
    UNSPENT = auto()
    SUPERSEDED = auto()


@dataclass(frozen=True, slots=True)
class BookedCommitment:
    lines: tuple[Line, ...]
    agreed_on: date
    before_baseline: bool = False  # It was on record when the baseline was set.
    carried_over: bool = False  # The baseline was said to hold none of its money.
    stopped_on: date | None = None
    stop: Stop | None = None

    def absorbed(self, line: Line, baseline: BookedBaseline | None) -> bool:
        return not self.carried_over and self._began_before(line, baseline)

    def moves_cash(self, line: Line, baseline: BookedBaseline | None) -> bool:
        """Whether the line's one-off money has moved or will, in the baseline or after it."""
        if self.stopped_on is None or self.absorbed(line, baseline):
            return True
        start = line.start(self.agreed_on)
        if self.stop is Stop.SUPERSEDED:
            # A correction on the same day is in time, as is one of what is known to be unpaid.
            return start < end_of(self.stopped_on) and not self._began_before(line, baseline)
        return self.stop is Stop.SPENT and start <= end_of(self.stopped_on)

    def _began_before(self, line: Line, baseline: BookedBaseline | None) -> bool:
        if baseline is None or not self.before_baseline:
            return False
        return line.first_day(self.agreed_on) <= baseline.trend.as_of

    def changes(self, line: Line) -> list[Change]:
        if self.stopped_on is None:
            return changes_of(line, self.agreed_on)
        if line.first_day(self.agreed_on) > self.stopped_on:
            return []
        ends_on = min(line.ends_on or date.max, self.stopped_on)
        return changes_of(replace(line, ends_on=ends_on), self.agreed_on)


@dataclass(frozen=True)
class Books:
    baseline: BookedBaseline | None
    commitments: tuple[BookedCommitment, ...] = ()

    def on(self, today: date) -> tuple[Decimal | None, Decimal, Decimal, Outlook]:
        """Cash, monthly cost and monthly revenue at the end of that day, and what comes after."""
        with localcontext(EXACT):
            now = end_of(today)
            changes = self._changes()
            past = [change for change in changes if change.at <= now]
            future = by_day(change for change in changes if change.at > now)
            cost, revenue = _monthly(past)
            if self.baseline is None:
                return None, cost, revenue, Outlook(today, None, future)
            trend = self.own_trend(self.baseline)
            own_cost, own_revenue = trend.amounts_on(today)
            since = SinceBaseline(self.baseline.cash, trend, past)
            outlook = Outlook(today, trend, future, since_baseline=since)
            return since.cash_on(today), cost + own_cost, revenue + own_revenue, outlook

    def own_trend(self, baseline: BookedBaseline) -> Trend:
        """The baseline's, without the amounts that are kept out of its growth."""
        trend = baseline.trend
        fixed = self._fixed(baseline)
        return replace(
            trend,
            monthly_cost=trend.monthly_cost - fixed.cost,
            monthly_revenue=trend.monthly_revenue - fixed.revenue,
        )

    def _fixed(self, baseline: BookedBaseline) -> Change:
        """What a growing baseline holds of lines with an end date, such as a contract or a loan.

        If those amounts grew with it, their growth would stay for ever once they had ended.
        """
        trend = baseline.trend
        since = end_of(trend.as_of)
        if not (trend.cost_growth_pct or trend.revenue_growth_pct):
            return Change(0)
        held = [
            change
            for commitment in self.commitments
            for line in commitment.lines
            if line.ends_on and commitment.absorbed(line, baseline)
            for place, change in enumerate(commitment.changes(line))
            if place == 0 or change.at < since
        ]
        cost, revenue = _monthly(held)
        return Change(
            0,  # Before any day that can be asked for.
            min(cost, trend.monthly_cost) if trend.cost_growth_pct else ZERO,
            min(revenue, trend.monthly_revenue) if trend.revenue_growth_pct else ZERO,
        )

    def newly_absorbed(self, new: "Books", today: date) -> tuple[Decimal, Decimal]:
        """The monthly cost and revenue that `new` expects in its baseline, and these do not."""
        with localcontext(EXACT):
            now = end_of(today)
            cost, revenue = _monthly([change for change in self._changes() if change.at <= now])
            after = in_order(*new._split())
            new_cost, new_revenue = _monthly([change for change in after if change.at <= now])
            return cost - new_cost, revenue - new_revenue

    def _changes(self) -> list[Change]:
        on_top, within = self._split()
        if self.baseline is None:
            return on_top
        fixed = self._fixed(self.baseline)
        return in_order([fixed], on_top, _never_below_zero(self.baseline.trend, within))

    def _split(self) -> tuple[list[Change], list[Change]]:
        """The changes of the lines on top of the baseline, and those left to lines within it."""
        on_top: list[Change] = []
        within: list[Change] = []
        for commitment in self.commitments:
            for line in commitment.lines:
                changes = commitment.changes(line)
                if self.baseline and commitment.absorbed(line, self.baseline):
                    # A line whose last day is the baseline's is still in its figures.
                    since = end_of(self.baseline.trend.as_of)
                    within += (change for change in changes[1:] if change.at >= since)
                elif commitment.moves_cash(line, self.baseline):
                    on_top += changes
                else:
                    on_top += (change._replace(paid=ZERO, received=ZERO) for change in changes)
        return on_top, in_order(within)


def _monthly(changes: list[Change]) -> tuple[Decimal, Decimal]:
    cost = sum((change.cost for change in changes), ZERO)
    return cost, sum((change.revenue for change in changes), ZERO)


def _never_below_zero(trend: Trend, changes: list[Change]) -> Iterator[Change]:
    """An absorbed line that ends cannot take more out of the baseline than is in it."""
    cost, revenue = trend.amounts_on(trend.as_of)
    for change in changes:
        held = Change(change.at, max(change.cost, -cost), max(change.revenue, -revenue))
        cost += held.cost
        revenue += held.revenue
        yield held
