"""Who may reach what on the board. A conversation is its owner's alone, whatever another's role."""

from functools import cache
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest

from board.models import CustomMember, Note, Session
from preferences.accounts.access import person
from preferences.errors import Forbidden, Missing
from preferences.models import User, Venture


async def aperson(request: HttpRequest) -> User:
    """`person` for an async view, which cannot load the user lazily."""
    request.user = await request.auser()
    return person(request)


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
    """Never evaluated itself. It is built once, which costs more than running it."""
    invited = Venture.teammates.through.objects.filter(
        venture=OuterRef("venture"), user=OuterRef("owner")
    )
    return Session.objects.filter(
        Q(venture=None) | Q(venture__chairman__user=F("owner")) | Exists(invited),
        Q(owner__is_teammate=True) | Q(owner__chairman__isnull=False),
        owner__is_active=True,
    )


def sessions_of(user: User) -> QuerySet[Session]:
    return open_sessions().filter(owner=user)


def session_for(user: User, session_id: UUID) -> Session:
    related = sessions_of(user).select_related("owner__chairman", "venture__chairman")
    try:
        return related.get(pk=session_id)
    except Session.DoesNotExist:
        raise Missing("There is no such session.") from None


def own_session(request: HttpRequest, session_id: UUID) -> Session:
    return session_for(person(request), session_id)


def notes_of(user: User) -> QuerySet[Note]:
    return Note.objects.filter(message__session__in=sessions_of(user))


def note_for(user: User, note_id: UUID) -> Note:
    note = notes_of(user).select_related("message__session").filter(pk=note_id).first()
    if note is None:
        raise Missing("There is no such note.")
    return note


def custom_member_for(user: User, member_id: UUID) -> CustomMember:
    member = CustomMember.objects.filter(owner=user, pk=member_id, removed_at=None).first()
    if member is None:
        raise Missing("There is no such member.")
    return member
