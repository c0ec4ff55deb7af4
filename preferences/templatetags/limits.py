"""`{% load limits %}`: amounts, verdicts and a decision's inputs, as a page shows them."""

from decimal import Decimal
from typing import Any

from django import template

from preferences import gate
from preferences.accounts import access
from preferences.audit import past
from preferences.audit.exceptions import Flagged, exception_for
from preferences.base.amounts import Notation, format_amount
from preferences.decisions.display import TONES_AND_LABELS, badge, describe_line, moment
from preferences.gate import exact
from preferences.ledger import verify
from preferences.models import Commitment, Decision, User, WaiverUse
from preferences.models.outcome import owner_of
from preferences.ventures import confidential
from preferences.waivers import services as waivers

register = template.Library()
register.filter("badge", badge)
register.filter("owner_of", owner_of)
register.filter("moment", moment)
register.filter("in_words", describe_line)
register.filter("limit_label", gate.limit_label)
register.filter("then_and_now", past.then_and_now)
register.filter("seal", verify.seal_of)
register.filter("as_seen_by", confidential.as_seen_by)


@register.filter
def tone(verdict_or_status: str) -> str:
    return TONES_AND_LABELS[verdict_or_status][0]


@register.filter
def money(amount: Decimal | None, notation: Notation) -> str:
    return "unknown" if amount is None else format_amount(amount, notation)


@register.filter
def has_one_off_money(commitment: Commitment) -> bool:
    """Whether ending it could bring money back. What a baseline has absorbed is spent."""
    once = any(line.one_off_cost or line.cash_in for line in commitment.schedule)
    return once and not commitment.closed_as


@register.filter
def decided_for(decision: Decision, user: User) -> bool:
    return access.is_decider(user, decision)


@register.filter
def audited(decision: Decision, user: User) -> Flagged | None:
    """The exception that it is, once someone has accepted or queried it."""
    return exception_for(user, decision.pk) if decision.audit_notes.exists() else None


@register.filter
def waivers_to_review(decision: Decision) -> list[WaiverUse]:
    return list(waivers.reviews_due(decision.chairman).filter(decision=decision))


@register.filter
def figures_then(decision: Decision) -> list[dict[str, Any]]:
    notation = decision.inputs.notation
    rows = []
    for name in [*gate.FIGURES, *sorted(decision.figures.keys() - gate.FIGURES.keys())]:
        if name in decision.figures:
            formula = decision.inputs.formula(name)
            unit = decision.inputs.units.get(name)
            text = gate.show_actual(name, exact(decision.figures[name]), notation, unit)
            rows.append({"label": gate.figure_label(name), "text": text, "formula": formula})
    return rows
