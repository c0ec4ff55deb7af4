"""`{% load state %}`: whether a venture or a decision still stands."""

from typing import Any

from django import template

from preferences.accounts import access
from preferences.models import Decision, Review, User, Venture
from preferences.outcomes.services import live_reviews
from preferences.state import decisions, ventures

register = template.Library()
register.filter("decision_state", decisions.state_of)
register.filter("name_with_state", ventures.name_with_state)
register.filter("venture_state", ventures.state_of)


@register.filter
def comes_back(review: Review | None) -> bool:
    """Not once its decision is superseded, or its venture is killed or archived."""
    return bool(review and review.due_on and live_reviews().filter(pk=review.pk).exists())


@register.inclusion_tag("preferences/state/venture_notice.html")
def venture_notice(venture: Venture, user: User) -> dict[str, Any]:
    """Says that a venture is killed or flagged. Only its chairman is told by which decision."""
    chairs = access.chairs(user, venture.chairman)
    return {
        "venture": venture,
        "chairs": chairs,
        "kill": ventures.killed_by(venture),
        "flags": ventures.open_flags().filter(venture=venture) if chairs else [],
    }


@register.inclusion_tag("preferences/outcomes/kill_flag.html")
def kill_flag(decision: Decision, own: bool) -> dict[str, Any]:
    return {
        "decision": decision,
        "own": own,
        "is_open": ventures.open_flags().filter(pk=decision.pk).exists(),
        "cleared": ventures.clearings().filter(subject_id=decision.pk).first(),
    }
