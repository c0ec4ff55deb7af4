from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.utils.text import Truncator

from board.models import Session
from preferences import gate
from preferences.base.amounts import Notation
from preferences.base.queries import RepeatedQuery
from preferences.models import Decision, Outcome

MOST_DECISIONS = 8
_MONEY = ("monthly_cost", "monthly_revenue", "one_off_cost")


def record_for(session: Session) -> str:
    """The venture's decisions and outcomes from before the session began, for its prompt.

    It does not change during the session, so the prompt stays a stable prefix. A teammate's board
    hears only what that teammate may read: the decisions on their own proposals, with no outcome.
    """
    venture = session.venture
    began = session.created_at
    if venture is None:
        return ""
    is_chairmans = venture.chairman.user_id == session.owner_id
    decisions = _decided.objects(venture.pk, began, None if is_chairmans else session.owner_id)
    if not decisions:
        return ""
    outcomes = Outcome.objects.filter(created_at__lt=began)
    readable = Prefetch("outcomes", outcomes if is_chairmans else outcomes.none())
    prefetch_related_objects(decisions, "chairman", readable)
    return "\n".join(_line(decision, venture.chairman.notation) for decision in decisions)


@RepeatedQuery
def _decided(venture_id: UUID, before: datetime, author_id: UUID | None) -> QuerySet[Decision]:
    decisions = Decision.objects.filter(venture=venture_id, created_at__lt=before).exclude(
        superseded_by__created_at__lt=before
    )
    if author_id:
        decisions = decisions.filter(proposal__author=author_id)
    return decisions.order_by("-entry_number")[:MOST_DECISIONS]


def _line(decision: Decision, notation: Notation) -> str:
    figures = decision.inputs.figures
    day = decision.chairman.day_of(decision.created_at)
    parts = [f"{day}: {decision.title}. Decided: {decision.decision}."]
    if planned := {name: figures[name] for name in _MONEY if name in figures}:
        parts.append(f"Planned: {_listed(planned, notation)}.")
    if decision.overridden:
        limits = ", ".join(map(gate.limit_label, decision.risks_acknowledged))
        parts.append(f"It overrode: {limits}.")
    if decision.override_reason:
        parts.append(f"Reason: {_short(decision.override_reason)}")
    if outcome := next(iter(decision.outcomes.all()), None):
        parts.append(f"Outcome: {outcome.get_result_display().lower()}.")
        if outcome.actuals:
            parts.append(f"Actual: {_listed(dict(list(outcome.actuals.items())[:6]), notation)}.")
        parts += [f"Crossed: {crossing['sentence']}" for crossing in outcome.crossed[:2]]
        parts.append(_short(outcome.note))
    return f"- {' '.join(parts)}".strip()


def _listed(figures: Mapping[str, object], notation: Notation) -> str:
    return ", ".join(
        f"{gate.figure_label(name).lower()} {gate.show(name, value, notation)}"
        for name, value in figures.items()
    )


def _short(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(200)
