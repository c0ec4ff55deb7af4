"""Waivers, and the review of the decisions that relied on one once it has ended."""

from collections.abc import Collection
from datetime import date
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from preferences import gate, ledger
from preferences.accounts import access
from preferences.base.queries import RepeatedQuery
from preferences.base.text import required_text
from preferences.errors import Conflict, Refused
from preferences.limits import limits_in_force
from preferences.models import (
    Actor,
    Chairman,
    Closing,
    Decision,
    Ruling,
    Venture,
    Waiver,
    WaiverEnding,
    WaiverReview,
    WaiverUse,
)
from preferences.state.ventures import is_killed
from preferences.validation import check_key, named


def in_force(venture: Venture) -> QuerySet[Waiver]:
    return venture.waivers.filter(_in_force_on(venture.chairman.today()))


def _in_force_on(day: date) -> Q:
    return Q(ending=None, ends_on__gte=day)


@RepeatedQuery
def _in_force_under(chairman_id: UUID, day: date) -> QuerySet[Waiver]:
    return Waiver.objects.filter(_in_force_on(day), venture__chairman=chairman_id)


def for_gate(venture: Venture | None) -> tuple[gate.Waiver, ...]:
    return for_gate_of_each(venture.chairman, [venture])[venture.pk] if venture else ()


def for_gate_of_each(
    chairman: Chairman, ventures: Collection[Venture]
) -> dict[UUID, tuple[gate.Waiver, ...]]:
    found: dict[UUID, tuple[gate.Waiver, ...]] = {venture.pk: () for venture in ventures}
    for row in _in_force_under.objects(chairman.pk, chairman.today()):
        if row.venture_id in found:
            found[row.venture_id] += (gate.Waiver(row.key, str(row.pk), row.reason, row.ends_on),)
    return found


@transaction.atomic
def grant_waiver(*, venture: Venture, key: str, reason: str, ends_on: date, by: Actor) -> Waiver:
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    check_key(key)
    if key not in {limit.key for limit in limits_in_force(chairman=chairman, venture=venture)}:
        raise Refused(
            f"{named(key)} is not a limit in force for {venture}, so it cannot be waived."
        )
    reason = required_text(reason, what="A waiver's reason", most=2000)
    if ends_on < chairman.today():
        raise Refused("A waiver's last day cannot be in the past.")
    if earlier := in_force(venture).filter(key=key).first():
        raise Conflict(f"{named(key)} is already waived until {earlier.ends_on}. End that first.")
    waiver = Waiver(id=uuid4(), venture=venture, key=key, reason=reason, ends_on=ends_on)
    waiver.entry_number = ledger.append(
        chairman=chairman,
        kind="waiver",
        subject_id=waiver.pk,
        content={"venture_id": venture.pk, "key": key, "reason": reason, "ends_on": ends_on},
        by=by,
    ).number
    waiver.save()
    return waiver


@transaction.atomic
def end_waiver(*, waiver: Waiver, by: Actor) -> None:
    """End it now, before its date."""
    venture = access.owned_venture(by.writer(), waiver.venture_id)
    chairman = venture.chairman.lock()
    if not in_force(venture).filter(pk=waiver.pk).exists():
        raise Conflict("This waiver has already ended.")
    entry = ledger.append(
        chairman=chairman,
        kind="waiver_ended",
        subject_id=waiver.pk,
        content={"venture_id": venture.pk, "key": waiver.key},
        by=by,
    )
    waiver.ending = WaiverEnding.objects.create(waiver=waiver, entry_number=entry.number)


def note_uses(*, decision: Decision, result: gate.GateResult) -> None:
    """Call it in the transaction that records the decision."""
    waived = {finding.key for finding in result.findings if finding.status is gate.Status.WAIVED}
    for waiver in result.inputs.waivers:
        if waiver.key in waived and decision.decision == Ruling.PROCEED:
            WaiverUse.objects.create(waiver_id=waiver.id, decision=decision)


def reviews_due(chairman: Chairman) -> QuerySet[WaiverUse]:
    """Decisions whose waiver has ended, until each is kept, superseded or has its money ended.

    A killed venture has none.
    """
    ended = Q(waiver__ending__isnull=False) | Q(waiver__ends_on__lt=chairman.today())
    kept = WaiverReview.objects.filter(waiver=OuterRef("waiver"), decision=OuterRef("decision"))
    return (
        WaiverUse.objects.filter(ended, ~Exists(kept), waiver__venture__chairman=chairman)
        .filter(~is_killed("decision__venture"), decision__superseded_by=None)
        .exclude(decision__commitment__closed_as=Closing.ENDED)
        .select_related("decision", "waiver__venture")
        .order_by("pk")
    )


@transaction.atomic
def keep_decision(*, decision: Decision, reason: str, by: Actor) -> None:
    """Let a decision stand although the waivers that it relied on have ended."""
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    due = list(reviews_due(chairman).filter(decision=decision))
    if not due:
        raise Conflict("This decision is not waiting for a review.")
    reason = required_text(reason, what="The reason to let it stand", most=2000)
    for use in due:
        review = WaiverReview(id=uuid4(), waiver=use.waiver, decision=decision, reason=reason)
        review.entry_number = ledger.append(
            chairman=chairman,
            kind="waiver_reviewed",
            subject_id=review.pk,
            content={"waiver_id": use.waiver_id, "decision_id": decision.pk, "reason": reason},
            by=by,
        ).number
        review.save()
