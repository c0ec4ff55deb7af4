"""What the forecast expected of a month, and what began or ended inside it."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal, localcontext

from django.db.models import Q

from preferences.base.months import last_day
from preferences.base.numbers import CENT, EXACT, ZERO
from preferences.forecast import Books, Projection, forecast_of
from preferences.forecast.moments import MONTH, end_of, start_of, time_of
from preferences.models import Baseline, Closing, Venture
from preferences.ventures.books import books_of, commitments_that_count


@dataclass(frozen=True)
class Expected:
    cash: Decimal
    cost: Decimal  # With the one-off cost.
    revenue: Decimal
    one_off_cost: Decimal


@dataclass(frozen=True)
class PartMonth:
    """What must be added to a month's amounts to get the rate at which the month ended."""

    cost: Decimal = ZERO
    revenue: Decimal = ZERO

    def __bool__(self) -> bool:
        return bool(self.cost or self.revenue)


def expected_of(venture: Venture, month: date) -> Expected | None:
    """None unless the baseline in force is from before the month's end."""
    end = last_day(month)
    baseline = venture.baselines.first()
    if baseline is None or baseline.as_of >= end:
        return None
    books = _books(baseline)
    start = max(month - timedelta(days=1), baseline.as_of)
    rest = forecast_of(_projection(books, start)).months[0]
    # A baseline from the middle of the month stands for the days before it too. What was decided
    # on top of it, even on its own day, did not run in them.
    gone = Decimal(start.day if start >= month else 0) / end.day
    return Expected(
        _projection(books, end).cash,
        rest.cost + rest.one_off_cost + (baseline.monthly_cost * gone).quantize(CENT),
        rest.revenue + (baseline.monthly_revenue * gone).quantize(CENT),
        rest.one_off_cost,
    )


def runway_from(baseline: Baseline) -> Decimal | str:
    """In months from the baseline's own day."""
    return forecast_of(_projection(_books(baseline), baseline.as_of)).runway_months


def _books(baseline: Baseline) -> Books:
    venture = baseline.venture
    rows = commitments_that_count({venture.pk: baseline.as_of})[venture.pk]
    return books_of(baseline, rows, venture.chairman.time_zone)


def _projection(books: Books, day: date) -> Projection:
    cash, cost, revenue, outlook = books.on(day)
    assert cash is not None
    return Projection(cash, cost, revenue, outlook)


def part_month(venture: Venture, month: date) -> PartMonth:
    """A hire from the 21st costs the books a third of a month, but the next month a whole one."""
    opens = time_of(start_of(month))
    closes = end_of(last_day(month))
    rows = commitments_that_count({venture.pk: month}, Q(closed_as=Closing.ABSORBED))[venture.pk]
    books = books_of(None, rows, venture.chairman.time_zone)
    cost = revenue = ZERO
    with localcontext(EXACT):
        for commitment in books.commitments:
            for line in commitment.lines:
                for place, change in enumerate(commitment.changes(line)):
                    # A line whose last day is the month's is ended by the new baseline itself.
                    if opens < change.at < closes or (change.at == closes and place == 0):
                        cost += change.cost * (time_of(change.at) - opens)
                        revenue += change.revenue * (time_of(change.at) - opens)
        # Whole, as the form states it. Cents would only make an estimate look exact.
        return PartMonth(Decimal(round(cost / MONTH)), Decimal(round(revenue / MONTH)))
