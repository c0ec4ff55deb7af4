"""How a venture's position will move from today, before any option."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

from preferences.base.amounts import plain
from preferences.base.numbers import ZERO
from preferences.forecast.changes import Change, in_order
from preferences.forecast.moments import day_of, start_of
from preferences.forecast.rolling import SinceBaseline
from preferences.forecast.trend import Trend

STALE_AFTER = timedelta(days=90)
HORIZON_MONTHS = 120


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
    # How cash came to today's. It is for the chart: no verdict reads it, and it is not stored.
    since_baseline: SinceBaseline | None = field(default=None, compare=False)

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
