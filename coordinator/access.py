"""Only a chairman uses the coordinator, and only on their own profile."""

from uuid import UUID

from coordinator.models import Evidence
from preferences import access
from preferences.errors import Missing
from preferences.models import Chairman, User, Venture


def scope_for(user: User, venture_id: UUID | None) -> tuple[Chairman, Venture | None]:
    access.chairman_of(user)
    return access.own_scope(user, venture_id)


def evidence_for(user: User, evidence_id: UUID) -> Evidence:
    found = access.chairman_of(user).evidence.filter(pk=evidence_id).first()
    if found is None:
        raise Missing("There is no such evidence.")
    return found
