"""A venture's position: its baseline, plus what has been committed since."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from preferences import ledger
from preferences.accounts import access
from preferences.base.text import bounded_text
from preferences.errors import Conflict, Refused
from preferences.gate import LARGEST, ZERO, Position, to_decimal
from preferences.models import (
    Actor,
    Baseline,
    Chairman,
    Closing,
    Commitment,
    Decision,
    Venture,
)
from preferences.state.ventures import is_killed


@dataclass(frozen=True)
class Portfolio:
    positions: dict[UUID, Position]
    killed: frozenset[UUID]

    @property
    def monthly_cost(self) -> Decimal:
        alive = self.positions.keys() - self.killed
        return sum((self.positions[venture_id].monthly_cost for venture_id in alive), ZERO)

    def position(self, venture: Venture | None) -> Position:
        """With no venture, the position of one that does not exist yet."""
        own = self.positions[venture.pk] if venture else Position()
        counted = ZERO if venture and venture.pk in self.killed else own.monthly_cost
        return replace(own, other_ventures_monthly_cost=self.monthly_cost - counted)


def portfolio_of(chairman: Chairman, *, without: Decision | None = None) -> Portfolio:
    """Every venture's position, in two queries. `without` is a decision about to be superseded."""
    baseline = Baseline.objects.filter(venture=OuterRef("pk")).order_by("-entry_number")
    amounts = ("cash", "monthly_cost", "monthly_revenue")
    rows = chairman.ventures.values_list(
        "pk",
        is_killed(),
        *(Subquery(baseline.values(name)[:1]) for name in amounts),
    )
    positions = {}
    killed = set()
    for venture_id, was_killed, cash, cost, revenue in rows:
        positions[venture_id] = Position(cash, cost or ZERO, revenue or ZERO)
        if was_killed:
            killed.add(venture_id)
    for commitment in Commitment.objects.filter(venture__in=positions, closed_at=None):
        if without is None or commitment.pk != without.pk:
            was = positions[commitment.venture_id]
            positions[commitment.venture_id] = Position(
                None if was.cash is None else was.cash - commitment.one_off_cost,
                was.monthly_cost + commitment.monthly_cost,
                was.monthly_revenue + commitment.monthly_revenue,
            )
    return Portfolio(positions, frozenset(killed))


def position_of(venture: Venture) -> Position:
    return portfolio_of(venture.chairman).position(venture)


def open_commitments(venture: Venture) -> QuerySet[Commitment]:
    commitments = venture.commitments.filter(closed_at=None)
    return commitments.select_related("decision").order_by("decision__entry_number")


@transaction.atomic
def set_baseline(
    *,
    venture: Venture,
    cash: object,
    monthly_cost: object = 0,
    monthly_revenue: object = 0,
    as_of: date | None = None,
    carry_over: Collection[UUID] = (),
    by: Actor,
) -> Baseline:
    """Start again from the books. It absorbs each open commitment that is not carried over."""
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    amounts = {
        "cash": _amount("cash", cash, signed=True),
        "monthly_cost": _amount("monthly_cost", monthly_cost),
        "monthly_revenue": _amount("monthly_revenue", monthly_revenue),
    }
    as_of = as_of or chairman.today()
    if as_of > chairman.today():
        raise Refused("A baseline cannot be dated in the future.")
    still_open = list(open_commitments(venture).values_list("pk", flat=True))
    if strays := set(carry_over) - set(still_open):
        raise Refused(f"{min(strays)} is not an open commitment of {venture}.")
    absorbed = [pk for pk in still_open if pk not in carry_over]
    baseline = Baseline(id=uuid4(), venture=venture, as_of=as_of, **amounts)
    content = {
        "venture_id": venture.pk,
        "currency": chairman.currency,
        "as_of": as_of,
        "absorbed": absorbed,
        "carried_over": [pk for pk in still_open if pk in carry_over],
        **amounts,
    }
    entry = ledger.append(
        chairman=chairman, kind="baseline", subject_id=baseline.pk, content=content, by=by
    )
    baseline.entry_number = entry.number
    baseline.save()
    venture.commitments.filter(closed_at=None).exclude(pk__in=carry_over).update(
        closed_as=Closing.ABSORBED, closed_at=entry.created_at
    )
    return baseline


@transaction.atomic
def end_commitment(*, decision: Decision, reason: str = "", by: Actor) -> Commitment:
    """Take a decision's money out of the position. The decision itself stays as it is."""
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    commitment = Commitment.objects.filter(decision=decision).first()
    if commitment is None:
        raise Conflict("This decision committed no money.")
    if commitment.closed_at:
        raise Conflict(f"This commitment was already {commitment.get_closed_as_display().lower()}.")
    commitment.closed_as = Closing.ENDED
    commitment.closed_at = timezone.now()
    commitment.closing_reason = bounded_text(reason, what="A reason", most=2000)
    commitment.save()
    ledger.append(
        chairman=chairman,
        kind="commitment_ended",
        subject_id=decision.pk,
        content={"venture_id": decision.venture_id, "reason": commitment.closing_reason},
        by=by,
    )
    return commitment


def _amount(name: str, value: object, *, signed: bool = False) -> Decimal:
    amount = to_decimal(value)
    if amount is None:
        raise Refused(f"A baseline's {name} must be a number, no larger than {LARGEST:,}.")
    if amount < 0 and not signed:
        raise Refused(f"A baseline's {name} must be 0 or more.")
    return amount
