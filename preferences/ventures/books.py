"""Reading baselines and commitments into the forecast's own types."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from preferences import forecast
from preferences.gate import ZERO
from preferences.models import Baseline, Chairman, Closing, Commitment, Decision

_STOPS = {Closing.SUPERSEDED.value: forecast.Stop.SUPERSEDED}


def commitments_that_count(
    ventures: Collection[UUID], since: date | None, also: Q | None = None
) -> QuerySet[Commitment]:
    """Without those that a baseline of `since` or later holds whole and for good."""
    counts = Q(closed_at=None) | (also or Q())
    if since:
        counts |= changed_since(since)
    found: QuerySet[Any] = Commitment.objects.filter(counts, venture__in=ventures)
    found = found.annotate(
        decided_in=F("decision__entry_number"), decided_at=F("decision__created_at")
    )
    return found.order_by("decision__entry_number")


def changed_since(day: date) -> Q:
    return Q(stopped_on__gte=day) | Q(last_change_on__gte=day)


def changed_since_each(days: Mapping[UUID, date]) -> Q:
    """By each venture's own day, so that one old baseline brings back no other's history."""
    by_month = defaultdict(list)  # Taking the month's first day keeps the condition short.
    for venture_id, day in days.items():
        by_month[day.replace(day=1)].append(venture_id)
    found = Q()
    for month, ventures in by_month.items():
        found |= Q(changed_since(month), venture__in=ventures)
    return found


def by_venture(rows: Iterable[Commitment]) -> Mapping[UUID, list[Commitment]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.venture_id].append(row)
    return grouped


def books_of(
    baseline: Baseline | None, rows: Iterable[Commitment], chairman: Chairman
) -> forecast.Books:
    read = (commitment_of(row, baseline, chairman) for row in rows)
    return forecast.Books(baseline.books if baseline else None, tuple(filter(None, read)))


def commitment_of(
    row: Commitment, baseline: Baseline | None, chairman: Chairman
) -> forecast.BookedCommitment | None:
    """None if nothing of it is left to count. The row is one of `commitments_that_count`."""
    if row.closed_as in (Closing.ENDED, Closing.SUPERSEDED) and row.stopped_on is None:
        return None  # Closed by the first release, which took all its money out.
    stopped_on = _stopped_before(row, baseline)
    if baseline and stopped_on and stopped_on <= baseline.as_of:
        return None
    return _read(row, baseline, chairman)


def _stopped_before(row: Commitment, baseline: Baseline | None) -> date | None:
    """The day on which it stopped, if that was on record when the baseline was set."""
    known = baseline and row.stopped_in and row.stopped_in < baseline.entry_number
    return row.stopped_on if known else None


def _read(
    row: Commitment, baseline: Baseline | None, chairman: Chairman
) -> forecast.BookedCommitment:
    ended = forecast.Stop.SPENT if row.spent else forecast.Stop.UNSPENT
    return forecast.BookedCommitment(
        lines=row.schedule,
        agreed_on=row.agreed_on or timezone.localdate(row.decided_at, ZoneInfo(chairman.time_zone)),
        before_baseline=baseline is not None and row.decided_in < baseline.entry_number,
        carried_over=baseline is not None and str(row.pk) in baseline.carried_over,
        stopped_on=row.stopped_on,
        stop=_STOPS.get(row.closed_as, ended) if row.stopped_on else None,
    )


def superseded(row: Commitment, today: date) -> None:
    """Change the row, unsaved, to what it will be once a correction is recorded today."""
    if row.closed_as in ("", Closing.ABSORBED):
        row.closed_as = Closing.SUPERSEDED
        row.stopped_on = today


def with_money_moved(
    outlook: forecast.Outlook,
    decision: Decision,
    row: Commitment | None,
    baseline: Baseline | None,
    chairman: Chairman,
) -> forecast.Outlook:
    """With what the decision, and any that it corrected, paid and received for good."""
    earlier = decision.inputs.position.outlook
    paid: Decimal = earlier.paid if earlier else ZERO
    received: Decimal = earlier.received if earlier else ZERO
    if row and row.stopped_on and (row.spent or not _stopped_before(row, baseline)):
        commitment = _read(row, baseline, chairman)
        for line in commitment.lines:
            if commitment.moves_cash(line, baseline.books if baseline else None):
                paid += line.one_off_cost
                received += line.cash_in
    return replace(outlook, paid=paid, received=received)
