"""Reading baselines and commitments into the forecast's own types."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, NamedTuple, Self
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Case, Q, QuerySet, TextField, When
from django.db.models.functions import Cast

from preferences import forecast
from preferences.base.queries import RepeatedQuery
from preferences.gate import ZERO
from preferences.models import Baseline, Closing, Commitment, Decision
from preferences.models.position import schedule_of

_STOPS = {Closing.SUPERSEDED.value: forecast.Stop.SUPERSEDED}


class CommitmentRow(NamedTuple):
    """What a position needs of a commitment, mostly as stored text. A check reads thousands."""

    decision_id: str
    venture_id: str
    decided_in: int
    decided_at: str | None  # Only on the first release's rows, which lack `agreed_on`.
    lines: str
    monthly_cost: str
    monthly_revenue: str
    one_off_cost: str
    agreed_on: date | None
    closed_as: str
    stopped_on: date | None
    stopped_in: int | None
    spent: bool

    @property
    def pk(self) -> UUID:
        return UUID(self.decision_id)

    def superseded(self, today: date) -> Self:
        """As it will be once a correction is recorded today."""
        if self.closed_as not in ("", Closing.ABSORBED):
            return self
        return self._replace(closed_as=Closing.SUPERSEDED, stopped_on=today)


def commitments_that_count(
    since: Mapping[UUID, date], also: Q | None = None
) -> Mapping[UUID, list[CommitmentRow]]:
    """Each venture's, without those that a baseline of its day or later holds whole for good."""
    grouped = defaultdict(list)
    if since:
        for row in map(CommitmentRow._make, _rows.tuples(tuple(since.items()), also or Q())):
            grouped[row.venture_id].append(row)
    return defaultdict(list, {UUID(venture_id): rows for venture_id, rows in grouped.items()})


@RepeatedQuery
def _rows(since: Iterable[tuple[UUID, date]], also: Q) -> QuerySet[Commitment, Any]:
    # By each venture's own day, so that one old baseline brings back no other's history.
    by_day = defaultdict(list)
    for venture_id, day in since:
        by_day[day].append(venture_id)
    counts = Q(closed_at=None) | also
    for day, ventures in by_day.items():
        counts |= Q(Q(stopped_on__gte=day) | Q(last_change_on__gte=day), venture__in=ventures)
    found = Commitment.objects.filter(counts, venture__in=[venture_id for venture_id, _ in since])
    return found.order_by("decision__entry_number").values_list(
        Cast("decision", TextField()),
        Cast("venture", TextField()),
        "decision__entry_number",
        Case(When(agreed_on=None, then=Cast("decision__created_at", TextField()))),
        Cast("lines", TextField()),
        *CommitmentRow._fields[5:],
    )


def books_of(
    baseline: Baseline | None, rows: Iterable[CommitmentRow], time_zone: str
) -> forecast.Books:
    read = (commitment_of(row, baseline, time_zone) for row in rows)
    return forecast.Books(baseline.books if baseline else None, tuple(filter(None, read)))


def commitment_of(
    row: CommitmentRow, baseline: Baseline | None, time_zone: str
) -> forecast.BookedCommitment | None:
    """None if nothing of it is left to count. The row is one of `commitments_that_count`."""
    if row.closed_as in (Closing.ENDED, Closing.SUPERSEDED) and row.stopped_on is None:
        return None  # Closed by the first release, which took all its money out.
    stopped_on = _stopped_before(row, baseline)
    if baseline and stopped_on and stopped_on <= baseline.as_of:
        return None
    return _read(row, baseline, time_zone)


def _stopped_before(row: CommitmentRow, baseline: Baseline | None) -> date | None:
    """The day on which it stopped, if that was on record when the baseline was set."""
    known = baseline and row.stopped_in and row.stopped_in < baseline.entry_number
    return row.stopped_on if known else None


def _read(
    row: CommitmentRow, baseline: Baseline | None, time_zone: str
) -> forecast.BookedCommitment:
    ended = forecast.Stop.SPENT if row.spent else forecast.Stop.UNSPENT
    amounts = map(Decimal, (row.monthly_cost, row.monthly_revenue, row.one_off_cost))
    carried_over = baseline.carried_over if baseline else []
    return forecast.BookedCommitment(
        lines=schedule_of(json.loads(row.lines), *amounts),
        agreed_on=row.agreed_on or _day_of(row.decided_at, time_zone),
        before_baseline=baseline is not None and row.decided_in < baseline.entry_number,
        carried_over=bool(carried_over) and str(row.pk) in carried_over,
        stopped_on=row.stopped_on,
        stop=_STOPS.get(row.closed_as, ended) if row.stopped_on else None,
    )


def _day_of(stored: str | None, time_zone: str) -> date:
    assert stored is not None
    return datetime.fromisoformat(stored).replace(tzinfo=UTC).astimezone(ZoneInfo(time_zone)).date()


def with_money_moved(
    outlook: forecast.Outlook,
    decision: Decision,
    row: CommitmentRow | None,
    baseline: Baseline | None,
    time_zone: str,
) -> forecast.Outlook:
    """With what the decision, and any that it corrected, paid and received for good."""
    earlier = decision.inputs.position.outlook
    paid: Decimal = earlier.paid if earlier else ZERO
    received: Decimal = earlier.received if earlier else ZERO
    if row and row.stopped_on and (row.spent or not _stopped_before(row, baseline)):
        commitment = _read(row, baseline, time_zone)
        for line in commitment.lines:
            if commitment.moves_cash(line, baseline.books if baseline else None):
                paid += line.one_off_cost
                received += line.cash_in
    return replace(outlook, paid=paid, received=received)
