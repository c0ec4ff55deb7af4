"""A venture's cash from now on, with an option's lines, and the figures that follow from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Self

from preferences.base.numbers import CENT, ZERO, quotient
from preferences.forecast.changes import SCALE, Change, Stretch, changes_of, in_order, stretches
from preferences.forecast.lines import Line
from preferences.forecast.moments import MONTH, NEVER, day_of, end_of, time_of
from preferences.forecast.outlook import HORIZON_MONTHS, Outlook

UNLIMITED = "unlimited"
_ALL = Decimal(100)

# The times at which it starts and ends, the venture's monthly cost, and the option's part of that.
CostPeriod = tuple[int, int, Decimal, Decimal]


@dataclass(frozen=True)
class Projection:
    """Use it in the EXACT decimal context. The amounts are today's, before the option."""

    cash: Decimal
    monthly_cost: Decimal
    monthly_revenue: Decimal
    outlook: Outlook
    lines: tuple[Line, ...] = ()

    @property
    def today(self) -> date:
        return self.outlook.today

    @property
    def now(self) -> int:
        return end_of(self.outlook.today)

    def with_lines(self, lines: Iterable[Line]) -> Self:
        return replace(self, lines=tuple(lines))

    @cached_property
    def own_changes(self) -> list[Change]:
        return in_order(*(changes_of(line, self.outlook.today) for line in self.lines))

    @cached_property
    def changes(self) -> list[Change]:
        opening = Change(self.now, self.monthly_cost, self.monthly_revenue, ZERO, self.cash)
        return in_order([opening], self.own_changes, self.outlook.future)

    def stretches(self, months: int) -> Iterator[Stretch]:
        return stretches(self.changes, self.now + months * MONTH)

    @cached_property
    def runway(self) -> tuple[Decimal | str, date | None]:
        """The months until cash first falls below zero, and the day on which it does."""
        now = self.now
        last_year = now + (HORIZON_MONTHS - 12) * MONTH
        burnt = ZERO
        for start, end, opening, closing, burn in self.stretches(HORIZON_MONTHS):
            if opening < 0:
                return self._overdrawn(start, opening, burn), day_of(start)
            if closing < 0:
                return self._running_out(time_of(start), opening, burn)
            if end > last_year:
                burnt += burn * (end - max(time_of(start), last_year))
        if burnt <= 0:
            return UNLIMITED, None
        return self._running_out(end, closing, burnt / (12 * SCALE))

    def _running_out(self, time: int, cash: Decimal, burn: Decimal) -> tuple[Decimal, date | None]:
        months = quotient((time - self.now) * burn + cash, burn * SCALE)
        moment = time + int(cash / burn) + 1
        return months, day_of(moment) if moment <= NEVER else None

    def _overdrawn(self, moment: int, cash: Decimal, burn: Decimal) -> Decimal | str:
        if moment > self.now:
            return quotient(Decimal(time_of(moment) - self.now), SCALE)
        # As plain figures have it: below zero while it burns, and unlimited if it never does.
        if burn > 0:
            return quotient(cash, burn * SCALE)
        return UNLIMITED if self.changes[-1].at == self.now else ZERO

    def lasts(self, months: Decimal) -> bool:
        """Whether the runway is at least so long. It looks no further than it must."""
        if 0 < months <= HORIZON_MONTHS and self.changes[-1].at > self.now:
            return next(self._shortfalls(months), None) is None
        runway = self.runway[0]
        return isinstance(runway, str) or runway >= months

    @property
    def ever_burns(self) -> bool:
        periods = self.stretches(HORIZON_MONTHS)
        return any(burn > 0 for start, end, _, _, burn in periods if end > start)

    def shortfalls(self, months: Decimal) -> list[tuple[Decimal | int, Decimal]]:
        """Each turn at which cash is below zero in that span: its time, and the cash lacking."""
        return list(self._shortfalls(months))

    def _shortfalls(self, months: Decimal) -> Iterator[tuple[Decimal | int, Decimal]]:
        horizon = self.now + months * SCALE
        for start, end, opening, closing, burn in self.stretches(int(months) + 1):
            if opening < 0:
                yield time_of(start), -opening / SCALE
            if end >= horizon:
                if (closing := closing + burn * (end - horizon)) < 0:
                    yield horizon, -closing / SCALE
                return
            if closing < 0:
                yield end, -closing / SCALE

    @cached_property
    def last_one_off(self) -> int:
        """The moment of the option's last one-off amount, or now."""
        once = (change.at for change in self.own_changes if change.paid or change.received)
        return max(once, default=self.now)

    def cash_at(self, moment: int) -> Decimal:
        """Just after what happens then. What accrues is rounded down to the cent."""
        cash = accrued = ZERO
        time = time_of(moment)
        for at, cost, revenue, paid, received in self.changes:
            if at > moment:
                break
            accrued += (revenue - cost) * (time - time_of(at))
            cash += received - paid
        return cash + (accrued / SCALE).quantize(CENT, ROUND_FLOOR) if accrued else cash

    def cost_periods(self, others: Iterable[Change] = ()) -> list[CostPeriod]:
        """While the option runs, leaving out growth that is still to come."""
        first = time_of(self.own_changes[0].at) if self.lines else self.now
        ends = [end_of(line.ends_on) if line.ends_on else NEVER for line in self.lines]
        last = max(ends, default=NEVER)
        steps = [(change.at & ~1, change.cost, True) for change in self.own_changes if change.cost]
        theirs = chain(self.outlook.changes, others)
        steps += [(change.at & ~1, change.cost, False) for change in theirs if change.cost]
        steps.sort(key=itemgetter(0))
        periods = []
        start = first
        total = self.monthly_cost
        own = ZERO
        for time, cost, is_own in steps:
            if time >= last:
                break
            if time > start:
                periods.append((start, time, total, own))
                start = time
            total += cost
            if is_own:
                own += cost
        return [*periods, (start, last, total, own)]

    @property
    def drawdown_pct(self) -> Decimal:
        """Rounded up to two places, so that it never looks smaller than it is."""
        if not self.lines:
            return ZERO
        year = stretches(self.own_changes, time_of(self.own_changes[0].at) + 12 * MONTH)
        depth = -min(min(opening, closing) for _, _, opening, closing, _ in year)
        if depth <= 0:
            return ZERO
        if depth >= self.cash * SCALE:
            return _ALL
        return (depth * _ALL / (self.cash * SCALE)).quantize(CENT, ROUND_CEILING)

    @property
    def downside(self) -> Self:
        """If revenue does not grow and the option earns nothing. A fall in either still counts."""
        outlook = self.outlook
        if outlook.trend and outlook.trend.revenue_growth_pct > 0:
            outlook = replace(outlook, trend=replace(outlook.trend, revenue_growth_pct=ZERO))
        lines = (
            replace(line, monthly_revenue=min(line.monthly_revenue, ZERO)) for line in self.lines
        )
        return replace(self, outlook=outlook, lines=tuple(lines))
