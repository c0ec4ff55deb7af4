"""Only a chairman uses the coordinator, and only on their own profile."""

from typing import TypedDict
from uuid import UUID

from coordinator.models import Evidence
from preferences.accounts import access
from preferences.errors import Missing
from preferences.models import Chairman, User, Venture


class Whose(TypedDict):
    """The arguments that say which profile is meant."""

    chairman: Chairman
    venture: Venture | None


def profile_for(user: User, venture_id: UUID | None) -> Whose:
    access.chairman_of(user)
    chairman, venture = access.own_scope(user, venture_id)
    return {"chairman": chairman, "venture": venture}


def evidence_for(user: User, evidence_id: UUID) -> Evidence:
    found = access.chairman_of(user).evidence.filter(pk=evidence_id).first()
    if found is None:
        raise Missing("There is no such evidence.")
    return found
