"""Exporting all of a person's conversations, and deleting one or all of them."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from board import access
from board.models import USER, Exchange, ExchangeStatus, Note, Session
from board.sessions import exports, services
from preferences.models import Actor, User

FORMAT = "boardroom-conversations"
VERSION = 1


def held_by(user: User) -> QuerySet[Session]:
    """Archived ones too, those in their sample company, and those in ventures that they left."""
    return Session.objects.filter(Q(owner=user) | Q(owner__sample_of=user))


def export_conversations(user: User) -> dict[str, Any]:
    still_open = set(
        access.open_sessions().filter(pk__in=held_by(user)).values_list("pk", flat=True)
    )
    return {
        "format": FORMAT,
        "version": VERSION,
        "account": user.username,
        "exported_at": timezone.now().isoformat(),
        "sessions": [
            _in_full(session) if session.pk in still_open else _own_words(session)
            for session in held_by(user).select_related("venture").order_by("created_at")
        ],
    }


def erase_conversations(*, by: Actor) -> int:
    """Returns how many sessions were deleted."""
    return _delete(held_by(by.writer()))


def delete_session(*, session_id: UUID, by: Actor) -> None:
    _delete(Session.objects.filter(pk=access.session_for(by.writer(), session_id).pk))


@transaction.atomic
def _delete(sessions: QuerySet[Session]) -> int:
    """Their notes go with them. An exchange that is running finds its row gone, and ends."""
    # An exchange that stores words takes these locks in the same order, so neither deadlocks.
    locked = list(sessions.select_for_update(of=["self"], no_key=True).order_by("pk"))
    running = Exchange.objects.filter(session__in=locked, status=ExchangeStatus.RUNNING)
    list(running.select_for_update().order_by("pk").values_list("pk"))
    for session in locked:
        services.revise(session.pk)
        session.delete()
    return len(locked)


def _in_full(session: Session) -> dict[str, Any]:
    notes = Note.objects.filter(message__session=session).order_by("created_at")
    return exports.as_json(session) | {
        "closed": False,
        "summary": session.summary,
        "notes": [
            {"speaker": speaker, "text": text}
            for speaker, text in notes.values_list("message__speaker", "text")
        ],
    }


def _own_words(session: Session) -> dict[str, Any]:
    """The board's replies can quote a venture's papers, which a person who left may not read."""
    whole = exports.as_json(session)
    own = [message for message in whole["messages"] if message["speaker"] == USER]
    withheld: dict[str, Any] = {"positions": [], "insights": [], "summary": "", "notes": []}
    return whole | withheld | {"closed": True, "messages": own}
