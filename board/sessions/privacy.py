"""All of one person's conversations, to take away or to erase."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from board import access
from board.models import USER, Note, Session
from board.sessions import exports, services
from preferences.models import User

FORMAT, VERSION = "boardroom-conversations", 1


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
            _whole(session) if session.pk in still_open else _own_words(session)
            for session in held_by(user).select_related("venture").order_by("created_at")
        ],
    }


@transaction.atomic
def erase_conversations(*, user: User) -> int:
    """Returns how many sessions went."""
    held = list(held_by(user).select_for_update(of=["self"], no_key=True).order_by("pk"))
    services.hold_exchanges(held)
    for session in held:
        services.delete_session(session=session)
    return len(held)


def _whole(session: Session) -> dict[str, Any]:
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
