"""`{% load limits %}`: amounts, verdicts and a decision's inputs, as a page shows them."""

from datetime import datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django import template
from django.utils import dateformat
from django.utils.html import format_html
from django.utils.safestring import SafeString

from preferences import gate
from preferences.accounts import access
from preferences.audit import past
from preferences.base.amounts import Notation, format_amount
from preferences.gate import exact
from preferences.ledger import verify
from preferences.models import Chairman, Decision, User, WaiverUse
from preferences.waivers import services as waivers

register = template.Library()

_LOOKS = {
    **{each.value: (each.health_score, each.label) for each in gate.Verdict},
    "ok": ("green", "Met"),
    "breach": ("red", "Breached"),
    "unknown": ("yellow", "Unknown"),
    "not_applicable": ("grey", "Not applicable"),
    "waived": ("yellow", "Waived"),
    "advisory": ("grey", "Advisory"),
}


@register.filter
def badge(verdict_or_status: str) -> SafeString:
    return format_html('<span class="status {}">{}</span>', *_LOOKS[verdict_or_status])


@register.filter
def money(amount: Decimal | None, notation: Notation) -> str:
    return "unknown" if amount is None else format_amount(amount, notation)


@register.filter
def moment(when: datetime, chairman: Chairman) -> str:
    return dateformat.format(when.astimezone(ZoneInfo(chairman.time_zone)), "j M Y, H:i T")


@register.filter
def decided_for(decision: Decision, user: User) -> bool:
    return access.is_decider(user, decision)


@register.filter
def limit_label(key: str) -> str:
    return gate.limit_label(key)


@register.filter
def then_and_now(decision: Decision) -> list[past.ThenAndNow]:
    return past.then_and_now(decision)


@register.filter
def seal(decision: Decision) -> verify.Seal:
    return verify.seal_of(decision)


@register.filter
def waivers_to_review(decision: Decision) -> list[WaiverUse]:
    return list(waivers.reviews_due(decision.chairman).filter(decision=decision))


@register.filter
def figures_then(decision: Decision) -> list[dict[str, Any]]:
    notation, rows = decision.inputs.notation, []
    for name in [*gate.FIGURES, *sorted(decision.figures.keys() - gate.FIGURES.keys())]:
        if name in decision.figures:
            formula = gate.FIGURES[name].formula if name in gate.FIGURES else ""
            text = gate.show_actual(name, exact(decision.figures[name]), notation)
            rows.append({"label": gate.figure_label(name), "text": text, "formula": formula})
    return rows
