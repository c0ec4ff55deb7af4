"""The smallest change that passes, where money has dates. Each is tried before it is advised."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from preferences.base.numbers import ZERO
from preferences.forecast import Line, Projection
from preferences.forecast.moments import MONTH, NEVER, end_of, time_of
from preferences.forecast.outlook import HORIZON_MONTHS
from preferences.gate.advice import in_cents, smallest_fix
from preferences.gate.figures import number
from preferences.gate.limits import PORTFOLIO, LimitKind
from preferences.gate.money import Money, highest
from preferences.gate.results import LATER_START, Fix
from preferences.gate.schedule import SUMMED

LONGEST_DELAY = 366
_OVER_TIME = {("total_monthly_cost", "<="), ("runway_months", ">="), ("cash_after", ">=")}

Cut = tuple[int, str, Decimal]  # A line's place, one of its amounts, and what to add to it.


class Adviser:
    """For one breach of an "at most" or "at least" limit."""

    def __init__(self, money: Money, kind: LimitKind, bound: Decimal, needed: Decimal) -> None:
        self.money = money
        self.kind = kind
        self.bound = bound
        self.needed = needed

    def fixes(self) -> tuple[Fix | None, Fix | None]:
        """The fix, and the later start. With dates, that is the fix where no cut will do."""
        cut = self._if_believed(self._cut())
        later = self._if_believed(self._later_start())
        if later and not self.money.plain and not (cut and cut.possible):
            return later, later
        return cut, later

    def _if_believed(self, fix: Fix | None) -> Fix | None:
        """Saving more than the venture spends is no advice, since the gate would not pass it."""
        if fix and fix.possible and self._saves:
            inputs = self.money.inputs
            if Money(inputs.with_option(fix.applied_to(inputs))).excess_saving:
                return None
        return fix

    @property
    def _saves(self) -> bool:
        costs = [line.monthly_cost for line in self.money.schedule]
        return min(costs or [number(self.money.figures, "monthly_cost")]) < 0

    def _cut(self) -> Fix | None:
        money = self.money
        name = self.kind.figure
        if money.plain or name not in (*SUMMED, *(figure for figure, _ in _OVER_TIME)):
            return smallest_fix(name, self.bound, self.needed, money.figures, money.burn)
        if not money.schedule and name in (*SUMMED, "total_monthly_cost"):
            return smallest_fix(name, self.bound, self.needed, money.figures, money.burn)
        if name in SUMMED:
            return next((self._fix(*cut) for cut in self._from_any(name, money.schedule)), None)
        if (name, self.kind.op) not in _OVER_TIME:
            return None
        projection = money.projection
        for place, amount, change in self._cuts():
            lines = list(projection.lines)
            lines[place] = replace(lines[place], **{amount: getattr(lines[place], amount) + change})
            if self._passes(projection.with_lines(lines)):
                return self._fix(place, amount, change)
        return Fix("cash", self.needed) if name == "cash_after" else None

    def _later_start(self) -> Fix | None:
        """The whole plan moves. A day sooner would not pass."""
        money = self.money
        if money.position.outlook is None or (self.kind.figure, self.kind.op) not in _OVER_TIME:
            return None
        if money.plain and self.kind.figure == "total_monthly_cost":
            return None
        projection = money.projection

        def delayed(days: int) -> Projection:
            today = projection.today
            return projection.with_lines([line.delayed(days, today) for line in projection.lines])

        days = _first(lambda days: self._passes(delayed(days)), LONGEST_DELAY)
        if days is None:
            return None
        later = delayed(days)
        # Putting a purchase off until there is no cash for it is no advice.
        if "cash" in money.figures and later.cash_at(later.last_one_off) < 0:
            return None
        first = min(line.first_day(projection.today) for line in projection.lines)
        return Fix(LATER_START, Decimal(days), starts_on=first + timedelta(days))

    def _passes(self, projection: Projection) -> bool:
        if self.kind.figure == "runway_months":
            return projection.lasts(self.bound)
        if self.kind.figure == "cash_after":
            return projection.cash_at(projection.last_one_off) >= self.bound
        if self.kind.key != PORTFOLIO:
            return highest(projection.cost_periods()) <= self.bound
        cost = highest(projection.cost_periods(projection.outlook.other_ventures))
        return cost + self.money.position.other_ventures_monthly_cost <= self.bound

    def _fix(self, place: int, amount: str, change: Decimal) -> Fix:
        schedule = self.money.schedule
        if not schedule:
            return Fix(amount, change)
        name = schedule[place].label or f"line {place + 1}" if len(schedule) > 1 else ""
        return Fix(amount, change, line=place, line_name=name)

    def _cuts(self) -> Iterator[Cut]:
        lines = self.money.projection.lines
        if self.kind.figure == "cash_after":
            yield from self._from_any("one_off_cost", lines, -self.needed)
        elif self.kind.figure == "runway_months":
            yield from self._for_runway()
        else:
            over = self.money.periods_over(self.kind.key, self.bound - self.needed, self.bound)
            for cut in self._from_any("monthly_cost", lines):
                start, end = self._span(lines[cut[0]])
                if start <= over[0][0] and end >= over[-1][1]:
                    yield cut

    def _from_any(
        self, amount: str, lines: tuple[Line, ...], change: Decimal | None = None
    ) -> Iterator[Cut]:
        """The lines that can bear the whole change, largest first."""
        change = self.needed if change is None else change
        for place, line in _largest_first(lines, amount):
            if change > 0 or getattr(line, amount) + change >= 0:
                yield place, amount, change

    def _for_runway(self) -> Iterator[Cut]:
        if self.bound > HORIZON_MONTHS:
            return
        lines = self.money.projection.lines
        shortfalls = self.money.projection.shortfalls(self.bound)
        if not shortfalls:
            return
        first = shortfalls[0][0]
        deepest = max(lacking for _, lacking in shortfalls)
        for place, line in _largest_first(lines, "monthly_cost"):
            start, end = self._span(line)
            runs = min(shortfalls[-1][0], end) - start
            if start < min(first, end) and not ZERO <= line.monthly_cost * runs < deepest * MONTH:
                cut = max(
                    lacking * MONTH / (min(time, end) - start) for time, lacking in shortfalls
                )
                if not ZERO <= line.monthly_cost < in_cents(cut):
                    yield place, "monthly_cost", -in_cents(cut)
        for cut_once in self._from_any("one_off_cost", lines, -in_cents(deepest)):
            if self._span(lines[cut_once[0]])[0] <= first:
                yield cut_once

    def _span(self, line: Line) -> tuple[int, int]:
        start = time_of(line.start(self.money.projection.today))
        return start, end_of(line.ends_on) if line.ends_on else NEVER


def _largest_first(lines: tuple[Line, ...], amount: str) -> list[tuple[int, Line]]:
    return sorted(enumerate(lines), key=lambda pair: -getattr(pair[1], amount))


def _first(passes: Callable[[int], bool], most: int) -> int | None:
    if not passes(most):
        return None
    return bisect_left(range(most), True, lo=1, key=passes)
