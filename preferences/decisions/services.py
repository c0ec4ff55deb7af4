"""Recording decisions, each with everything that gave its verdict."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction

from preferences import checks, ledger, store
from preferences.accounts import access
from preferences.base import clock
from preferences.base.text import bounded_text, required_line
from preferences.decisions import commitments
from preferences.errors import Conflict, Refused
from preferences.gate import GateResult, Schedule, Verdict, evaluate, limit_label
from preferences.keys import AUTO_PROCEED
from preferences.ledger.mirrors import frozen_columns, search_text
from preferences.models import (
    Actor,
    ApiToken,
    Author,
    Decision,
    Ruling,
    User,
    Venture,
)
from preferences.outcomes import services as outcomes
from preferences.state.ventures import killed_by
from preferences.waivers import services as waivers

MOST_FIXES = 50

Attachment = Mapping[str, Any]


class StaleVerdict(Conflict):
    """An input changed after the verdict was shown. `result` is the verdict as it stands now."""

    def __init__(self, result: GateResult) -> None:
        self.result = result
        super().__init__(
            "The limits, the position or the figures changed after that verdict was shown. "
            f"The verdict is now {result.verdict}. Look at it, then decide again."
        )


class ReasonNeeded(Refused):
    def __init__(self, keys: Sequence[str]) -> None:
        self.labels = ", ".join(map(limit_label, keys))
        super().__init__(
            "Proceeding needs a reason (override_reason), because these limits are breached or "
            f"not checked: {', '.join(keys)}."
        )


@transaction.atomic
def record_decision(
    *,
    venture: Venture,
    title: str,
    figures: Mapping[str, object],
    decision: str,
    by: Actor | User | None,
    override_reason: str = "",
    not_applicable: Collection[str] = (),
    quick_fixes_applied: Sequence[str] = (),
    supersedes: Decision | None = None,
    gate_version: str | None = None,
    token: ApiToken | None = None,
    attachment: Attachment | Callable[[GateResult], Attachment] | None = None,
    decision_id: UUID | None = None,
    schedule: Schedule = (),
    no_money: bool = False,
) -> Decision:
    """Check the figures and record the decision, under one lock on the chairman.

    `by=None` is the system, which may only proceed on a pass, and only under `gate.auto_proceed`.
    An `Actor` brings its own `token`, and that token's scope must allow the write.
    `attachment`, or what it makes of the check, is frozen into the ledger entry.
    A `decision_id` is recorded at most once.
    """
    if isinstance(by, Actor):
        token = by.token
        by = by.writer()
    if by is not None:
        access.owned_venture(by, venture.pk)
    if decision not in Ruling.values:
        raise Refused(f"A decision must be one of {', '.join(Ruling.values)}.")
    if len(quick_fixes_applied) > MOST_FIXES:
        raise Refused(f"A decision can list at most {MOST_FIXES} quick fixes.")
    chairman = venture.chairman.lock()
    venture = chairman.ventures.get(pk=venture.pk)
    _check_still_possible(venture, supersedes, decision_id)

    standing = checks.standing(chairman=chairman, venture=venture, supersedes=supersedes)
    result = standing.check(figures, not_applicable, schedule=schedule, no_money=no_money)
    shown = result.as_json()
    if gate_version is not None and gate_version != shown["gate_version"]:
        raise StaleVerdict(result)
    if by is None:
        _check_system_may(venture, decision, result)

    row = Decision(
        id=decision_id or uuid4(),
        chairman=chairman,
        venture=venture,
        title=required_line(title, what="A decision's title", most=200),
        lifecycle_stage=venture.stage,
        decision=Ruling(decision).value,
        override_reason=bounded_text(override_reason, what="The reason", most=5000),
        risks_acknowledged=result.risks if decision == Ruling.PROCEED else [],
        quick_fixes_applied=[
            required_line(fix, what="A quick fix", most=500) for fix in quick_fixes_applied
        ],
        supersedes=supersedes,
        verdict=shown["verdict"],
        health_score=shown["health_score"],
        recommendation=shown["recommendation"],
        findings=shown["findings"],
        figures=shown["figures"],
        gate_version=shown["gate_version"],
        gate_inputs=result.inputs.stored(),
        currency=chairman.currency,
        decided_by=by,
        decided_by_name=by.username if by else "",
        token=token,
        created_at=clock.now(),
    )
    if row.risks_acknowledged and not row.override_reason:
        raise ReasonNeeded(row.risks_acknowledged)
    link_decision_to_preferences(decision=row, result=result, preferences=standing.limits).unwrap()
    committed = commitments.columns_for(result) if decision == Ruling.PROCEED else None
    _write(row, attachment(result) if callable(attachment) else attachment, committed)
    commitments.move_money(row, committed)
    waivers.note_uses(decision=row, result=result)
    if supersedes:
        outcomes.carry_plan_over(correction=row, by=Author(by, token))
    return row


def link_decision_to_preferences(
    *, decision: Decision, result: GateResult, preferences: Mapping[str, store.Resolved]
) -> store.Result[Decision]:
    """Fill the key, the reference and the snapshot, from the values that gave `result`."""
    if Decision.objects.filter(pk=decision.pk).exists():
        return store.Result(refusal=Conflict("This decision is recorded, and never changes."))
    decision.preference_key = key = result.primary_key
    decision.preference_ref_id = preferences[key].id if key and key in preferences else None
    decision.preference_snapshot = result.inputs.snapshot()
    return store.Result(decision)


def derive_again(decision: Decision) -> GateResult:
    """Run the gate on the row alone."""
    return evaluate(decision.inputs)


def _check_still_possible(
    venture: Venture, supersedes: Decision | None, decision_id: UUID | None
) -> None:
    if decision_id and Decision.objects.filter(pk=decision_id).exists():
        raise Conflict("This decision is already recorded.")
    if venture.archived_at:
        raise Conflict(f"{venture} is archived. Restore it before deciding on it.")
    if supersedes and venture.decisions.filter(supersedes=supersedes).exists():
        raise Conflict(f"“{supersedes}” is already superseded. Correct the newer decision.")


def _check_system_may(venture: Venture, decision: str, result: GateResult) -> None:
    allowed = store.get_preference(chairman=venture.chairman, venture=venture, key=AUTO_PROCEED)
    if not allowed or allowed.inferred or not allowed.value:
        raise Conflict(f"The system decides only when {AUTO_PROCEED} is on.")
    if decision != Ruling.PROCEED or result.verdict is not Verdict.PASS:
        raise Conflict("The system can only proceed, and only with an option that passes.")
    if killed_by(venture):
        raise Conflict(f"{venture} is killed, and only its chairman can revive it.")


def _write(
    row: Decision, attachment: Attachment | None, committed: Mapping[str, Any] | None
) -> None:
    row.entry = ledger.append(
        chairman=row.chairman,
        kind="decision",
        subject_id=row.pk,
        content={
            "decision": frozen_columns(row),
            "venture_name": row.venture.name,
            "attachment": attachment,
            "commitment": committed,
        },
        by=Author(row.decided_by, row.token),
    )
    row.entry_number = row.entry.number
    row.search_text = search_text(row)
    row.save()
