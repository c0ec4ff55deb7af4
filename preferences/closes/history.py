"""The months that are closed, and the one that is due."""

from collections.abc import Iterator
from datetime import date

from django.db.models import OuterRef, QuerySet, Subquery

from preferences.base.months import last_day, shifted
from preferences.models import Baseline, Chairman, MonthClose, Venture
from preferences.state.ventures import going_on


def closes_of(venture: Venture) -> QuerySet[MonthClose]:
    """One for each closed month, the latest month first."""
    return venture.closes.filter(corrected_by=None)


def last_month(chairman: Chairman) -> date:
    """The latest that is over, in the chairman's time zone."""
    return shifted(chairman.today(), -1)


def first_open_month(*, as_of: date | None, closed: date | None, last: date) -> date | None:
    """The earliest month, up to `last`, that ended after the baseline and is not closed."""
    if as_of is None:
        return None
    month = shifted(as_of, 1 if as_of == last_day(as_of) else 0)
    if closed:
        month = max(month, shifted(closed, 1))
    return month if month <= last else None


def unclosed(ventures: QuerySet[Venture] | None = None) -> Iterator[tuple[Venture, date]]:
    """Each venture that goes on and has a month to close, with that month, in one query."""
    baselines = Baseline.objects.filter(venture=OuterRef("pk")).order_by("-entry_number")
    closes = MonthClose.objects.filter(venture=OuterRef("pk")).order_by("-month")
    found = going_on() if ventures is None else going_on() & ventures
    for venture in found.select_related("chairman__user").annotate(
        as_of=Subquery(baselines.values("as_of")[:1]), closed=Subquery(closes.values("month")[:1])
    ):
        last = last_month(venture.chairman)
        if month := first_open_month(as_of=venture.as_of, closed=venture.closed, last=last):
            yield venture, month


def month_to_close(venture: Venture) -> date | None:
    return next((month for _, month in unclosed(Venture.objects.filter(pk=venture.pk))), None)
