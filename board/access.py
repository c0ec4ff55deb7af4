"""Who may reach what on the board. A conversation is its owner's alone, whatever another's role."""

from contextlib import suppress
from functools import cache
from typing import TypeVar
from uuid import UUID

from asgiref.sync import sync_to_async
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.http import HttpRequest

from board.models import CustomMember, Note, Session
from board.models.documents import Document
from preferences.accounts.access import actor_of, person, ventures_to_read, works_in
from preferences.base.queries import RepeatedQuery, row_of
from preferences.errors import Forbidden, Missing
from preferences.models import Actor, ApiToken, Chairman, TokenScope, User, Venture

_Model = TypeVar("_Model", bound=Model)


def get_or_missing(rows: QuerySet[_Model], pk: UUID, message: str) -> _Model:
    try:
        return rows.get(pk=pk)
    except ObjectDoesNotExist:
        raise Missing(message) from None


async def aperson(request: HttpRequest) -> User:
    """`person` for an async view, which cannot query. `auser` would load the user again."""
    return await sync_to_async(person)(request)


def can_hold_sessions(user: User) -> bool:
    return user.is_teammate or user.is_chairman


def require_session_role(user: User) -> User:
    if not can_hold_sessions(user):
        raise Forbidden("Only a chairman or a teammate can hold a session.")
    return user


def open_sessions() -> QuerySet[Session]:
    """The sessions that their own owners may still open. Leaving a venture closes its sessions."""
    return _open_sessions().all()


@cache
def _open_sessions() -> QuerySet[Session]:
    """Cached because building the query costs more than running it. Callers run a copy."""
    invited = Venture.teammates.through.objects.filter(
        venture=OuterRef("venture"), user=OuterRef("owner")
    )
    is_chairman = Q(owner__chairman__isnull=False, owner__is_former_chairman=False)
    return Session.objects.filter(
        Q(venture=None) | Q(is_chairman, venture__chairman__user=F("owner")) | Exists(invited),
        Q(owner__is_teammate=True) | is_chairman,
        owner__is_active=True,
    )


def sessions_of(user: User | UUID, agent: ApiToken | UUID | None = None) -> QuerySet[Session]:
    """A person reaches their agents' sessions too. An agent reaches only its own."""
    owned = open_sessions().filter(owner=user)
    return owned.filter(agent=agent) if agent else owned


def session_for(user: User, session_id: UUID, agent: ApiToken | None = None) -> Session:
    # A sample company can be removed between these queries.
    with suppress(ObjectDoesNotExist):
        if session := _own_session.first(user.pk, session_id, agent and agent.pk):
            session.owner = row_of(User, session.owner_id)
            if session.venture_id:
                session.venture = row_of(Venture, session.venture_id)
                session.venture.chairman = row_of(Chairman, session.venture.chairman_id)
            return session
    raise Missing("There is no such session.")


@RepeatedQuery
def _own_session(user_id: UUID, session_id: UUID, agent_id: UUID | None) -> QuerySet[Session]:
    return sessions_of(user_id, agent_id).filter(pk=session_id)


def held_session(by: Actor, session_id: UUID) -> Session:
    """For the writes that holding a session takes, which an agent may make too."""
    return session_for(by.writer(TokenScope.AGENT), session_id, by.agent)


def locked_session(user: User, session_id: UUID, agent: ApiToken | None = None) -> Session:
    """Inside a transaction: the session as it stands, with other writers and deletion held off."""
    row = Session.objects.filter(pk=session_id, owner=user)
    list(row.select_for_update(no_key=True).values_list("pk"))
    return session_for(user, session_id, agent)


def own_session(request: HttpRequest, session_id: UUID) -> Session:
    by = actor_of(request)
    return session_for(by.user, session_id, by.agent)


def notes_of(user: User) -> QuerySet[Note]:
    return Note.objects.filter(message__session__in=sessions_of(user)).order_by("-created_at")


def note_for(user: User, note_id: UUID) -> Note:
    notes = notes_of(user).select_related("message__session")
    return get_or_missing(notes, note_id, "There is no such note.")


def custom_member_for(user: User, member_id: UUID) -> CustomMember:
    members = CustomMember.objects.filter(owner=user, removed_at=None)
    return get_or_missing(members, member_id, "There is no such member.")


def document_for(user: User, document_id: UUID) -> Document:
    """A board pack is for the venture's chairman, teammates and directors."""
    documents = Document.objects.filter(venture__in=ventures_to_read(user))
    missing = "There is no such document. It may have been removed from the board pack."
    related = documents.select_related("venture__chairman", "uploaded_by")
    return get_or_missing(related, document_id, missing)


def may_remove(user: User, document: Document) -> bool:
    is_theirs = user.pk in (document.uploaded_by_id, document.venture.chairman.user_id)
    return is_theirs and works_in(user, document.venture)
