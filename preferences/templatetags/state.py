"""`{% load state %}`: whether a venture or a decision still stands."""

from typing import Any

from django import template

from preferences.models import User, Venture
from preferences.state import decisions, ventures

register = template.Library()
register.filter("decision_state", decisions.state_of)
register.filter("venture_state", ventures.state_of)


@register.inclusion_tag("preferences/state/venture_notice.html")
def venture_notice(venture: Venture, user: User) -> dict[str, Any]:
    """Says that a venture is killed or flagged. Only its chairman is told by which decision."""
    chairs = venture.chairman.user_id == user.pk
    return {
        "venture": venture,
        "chairs": chairs,
        "kill": ventures.killed_by(venture),
        "flags": ventures.open_flags().filter(venture=venture) if chairs else [],
    }
