"""A venture's position: its baseline rolled forward to today, with what has been committed."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from preferences import gate, ledger
from preferences.accounts import access
from preferences.base.queries import RepeatedQuery
from preferences.base.text import bounded_text
from preferences.errors import Conflict
from preferences.forecast import Change, Forecast, Outlook, by_day
from preferences.gate import ZERO, Position
from preferences.models import Actor, Baseline, Chairman, Closing, Commitment, Decision, Venture
from preferences.state.ventures import is_killed
from preferences.ventures import books
from preferences.ventures.baselines import set_baseline as set_baseline


@dataclass(frozen=True)
class Portfolio:
    positions: dict[UUID, Position]
    killed: frozenset[UUID]
    today: date

    @property
    def monthly_cost(self) -> Decimal:
        alive = self.positions.keys() - self.killed
        return sum((self.positions[venture_id].monthly_cost for venture_id in alive), ZERO)

    @property
    def highest_monthly_cost(self) -> Decimal:
        """With what is committed and has yet to start, as the portfolio cap reads it."""
        cap = {gate.PORTFOLIO: gate.Limit(gate.LARGEST)}
        [finding] = gate.evaluate_position(gate.GateInput({}, cap, self.position(None))).findings
        assert isinstance(finding.actual, Decimal)
        return finding.actual

    def position(self, venture: Venture | None) -> Position:
        """With no venture, the position of one that does not exist yet."""
        own = self.positions[venture.pk] if venture else Position()
        left_out = self.killed | {venture.pk} if venture else self.killed
        others = [self.positions[pk] for pk in self.positions.keys() - left_out]
        coming = by_day(
            Change(change.at, change.cost)
            for other in others
            if other.outlook
            for change in other.outlook.changes
        )
        return replace(
            own,
            other_ventures_monthly_cost=sum((other.monthly_cost for other in others), ZERO),
            outlook=replace(own.outlook or Outlook(self.today), other_ventures=coming),
        )

    def forecast(self, venture: Venture) -> Forecast | None:
        """None with no baseline. It needs no query."""
        return gate.forecast_for(gate.GateInput({}, {}, self.positions[venture.pk]))


def portfolio_of(chairman: Chairman, *, without: Decision | None = None) -> Portfolio:
    """Every venture's position, in three queries. `without` is about to be superseded."""
    today = chairman.today()
    zone = chairman.time_zone
    states = {UUID(pk): killed for pk, killed in _whether_killed.tuples(chairman.pk)}
    baselines = {baseline.venture_id: baseline for baseline in _in_force.objects(chairman.pk)}
    # Taking the month's first day keeps the condition short.
    since = {
        pk: (baselines[pk].as_of if pk in baselines else today).replace(day=1) for pk in states
    }
    commitments = books.commitments_that_count(since, Q(pk=without.pk) if without else None)

    positions = {}
    for pk in states:
        baseline = baselines.get(pk)
        rows = commitments[pk]
        if without and without.venture_id == pk:
            rows = [row.superseded(today) if row.pk == without.pk else row for row in rows]
            corrected = next((row for row in rows if row.pk == without.pk), None)
            position = _position(baseline, tuple(rows), today, zone)
            assert position.outlook is not None
            outlook = books.with_money_moved(position.outlook, without, corrected, baseline, zone)
            positions[pk] = replace(position, outlook=outlook)
        else:
            positions[pk] = _position(baseline, tuple(rows), today, zone)
    return Portfolio(positions, frozenset(pk for pk, killed in states.items() if killed), today)


@RepeatedQuery
def _whether_killed(chairman_id: UUID) -> QuerySet[Venture, Any]:
    ventures = Venture.objects.filter(chairman=chairman_id)
    return ventures.values_list(Cast("pk", TextField()), is_killed())


@RepeatedQuery
def _in_force(chairman_id: UUID) -> QuerySet[Baseline]:
    latest = Baseline.objects.filter(venture=OuterRef("pk")).order_by("-entry_number")
    ventures = Venture.objects.filter(chairman=chairman_id)
    return Baseline.objects.filter(pk__in=ventures.values_list(Subquery(latest.values("pk")[:1])))


@lru_cache(maxsize=256)
def _position(
    baseline: Baseline | None, rows: tuple[books.CommitmentRow, ...], today: date, time_zone: str
) -> Position:
    """What is remembered cannot be stale: the rows are just read, and a baseline never changes."""
    cash, cost, revenue, outlook = books.books_of(baseline, rows, time_zone).on(today)
    return Position(cash, cost, revenue, outlook=outlook)


def position_of(venture: Venture) -> Position:
    return portfolio_of(venture.chairman).position(venture)


def forecast_of(venture: Venture) -> Forecast | None:
    return portfolio_of(venture.chairman).forecast(venture)


def open_commitments(venture: Venture) -> QuerySet[Commitment]:
    commitments = venture.commitments.filter(closed_at=None)
    return commitments.select_related("decision").order_by("decision__entry_number")


@transaction.atomic
def end_commitment(
    *, decision: Decision, reason: str = "", spent: bool = False, by: Actor
) -> Commitment:
    """Stop a decision's monthly amounts. Its one-off money comes back unless it was `spent`."""
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    commitment = Commitment.objects.filter(decision=decision).first()
    if commitment is None:
        raise Conflict("This decision committed no money.")
    if commitment.closed_as == Closing.ABSORBED and not spent:
        raise Conflict(
            "This commitment was already absorbed by a newer baseline, so it can only be ended "
            "with its one-off money spent."
        )
    if commitment.closed_as in (Closing.ENDED, Closing.SUPERSEDED):
        raise Conflict(f"This commitment was already {commitment.closed_as}.")
    commitment.closing_reason = bounded_text(reason, what="A reason", most=2000)
    commitment.stopped_on = chairman.today()
    commitment.spent = spent
    entry = ledger.append(
        chairman=chairman,
        kind="commitment_ended",
        subject_id=decision.pk,
        content={
            "venture_id": decision.venture_id,
            "reason": commitment.closing_reason,
            "stopped_on": commitment.stopped_on,
            "spent": spent,
        },
        by=by,
    )
    commitment.closed_as = Closing.ENDED
    commitment.closed_at = entry.created_at
    commitment.stopped_in = entry.number
    commitment.save()
    return commitment
