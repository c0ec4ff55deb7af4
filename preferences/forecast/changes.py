"""Every source of money is reduced to changes, and cash is followed from one to the next."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from preferences.base.numbers import ZERO, quotient
from preferences.forecast.lines import Line
from preferences.forecast.moments import MONTH, NEVER, end_of

SCALE = Decimal(MONTH)


class Change(NamedTuple):
    """At one moment: what is added to the monthly amounts, and what is paid or received once."""

    at: int
    cost: Decimal = ZERO
    revenue: Decimal = ZERO
    paid: Decimal = ZERO
    received: Decimal = ZERO


# The moment at which it starts, the time at which it ends, the cash at each, and the monthly burn.
# Cash is multiplied by SCALE, so that nothing is divided, and so rounded, on the way.
Stretch = tuple[int, int, Decimal, Decimal, Decimal]


def changes_of(line: Line, agreed_on: date) -> list[Change]:
    """In order. The first is the start."""
    start = line.start(agreed_on)
    end = max(end_of(line.ends_on), start) if line.ends_on else NEVER
    full = line.monthly_revenue
    ramp = line.ramp_months if full and line.ramp_months else 1
    revenue = full if ramp == 1 else quotient(full, Decimal(ramp))
    changes = [Change(start, line.monthly_cost, revenue, line.one_off_cost, line.cash_in)]
    for month in range(2, ramp + 1):
        at = (start // MONTH + month - 1) * MONTH + 1
        if at > end:
            break
        reached = quotient(full * month, Decimal(ramp))
        changes.append(Change(at, ZERO, reached - revenue))
        revenue = reached
    if line.ends_on:
        changes.append(Change(end, -line.monthly_cost, -revenue))
    return changes


def in_order(*changes: Iterable[Change]) -> list[Change]:
    return sorted(chain(*changes), key=itemgetter(0))


def by_day(changes: Iterable[Change]) -> tuple[Change, ...]:
    """One change for each day that has any, at its start."""
    sums: dict[int, Change] = {}
    for change in changes:
        at, cost, revenue, paid, received = change
        if earlier := sums.get(at | 1):
            cost += earlier.cost
            revenue += earlier.revenue
            paid += earlier.paid
            received += earlier.received
        if earlier or not at & 1:
            change = Change(at | 1, cost, revenue, paid, received)
        sums[at | 1] = change
    return tuple(sums[at] for at in sorted(sums) if any(sums[at][1:]))


def stretches(changes: list[Change], until: int) -> Iterator[Stretch]:
    """Cash moves in a straight line between changes. They must be in order."""
    start = changes[0].at
    cash = burn = ZERO
    for at, cost, revenue, paid, received in changes:
        if at != start:
            if at > until:
                break
            # `time_of`, written out: this loop is most of what a dated check costs.
            closing = cash - burn * ((at & ~1) - (start & ~1))
            yield start, at & ~1, cash, closing, burn
            start = at
            cash = closing
        burn += cost - revenue
        if paid or received:
            cash += (received - paid) * SCALE
    yield start, until & ~1, cash, cash - burn * ((until & ~1) - (start & ~1)), burn
