"""A session's own life: opening, settings, pins, and keeping the library."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from board import access
from board.members import seating
from board.models import (
    USER,
    Exchange,
    ExchangeStatus,
    Message,
    MessageState,
    Mode,
    Session,
    TaylorState,
)
from board.streaming.events import SessionChanged
from board.streaming.hub import hub
from preferences.base.text import clean_line, required_line
from preferences.errors import Conflict, Missing
from preferences.models import User, Venture


def open_session(
    *,
    owner: User,
    venture: Venture | None = None,
    mary_alone: bool = False,
    seats: Sequence[str] | None = None,
) -> Session:
    access.require_session_role(owner)
    if venture and venture.archived_at:
        raise Conflict(f"{venture} is archived, so it takes no new sessions.")
    return Session.objects.create(
        owner=owner,
        venture=venture,
        mode=Mode.INQUISITIVE if mary_alone else "",
        seats=seating.default_seats(venture)
        if seats is None
        else seating.checked_seats(owner, venture, seats),
    )


def advance(session_id: UUID, **fields: object) -> bool:
    """Write fields, if any, as a new revision. In a transaction it also locks the session."""
    return bool(Session.objects.filter(pk=session_id).update(revision=F("revision") + 1, **fields))


def revise(session_id: UUID, **fields: object) -> None:
    """The same, and tell open pages at once."""
    if not advance(session_id, **fields):
        raise Missing("There is no such session.")
    transaction.on_commit(partial(hub.publish_from_thread, session_id, SessionChanged()))


def rename_session(*, session: Session, title: str) -> None:
    title = required_line(title, what="A title", most=120)
    revise(session.pk, title=title, search_title=title.casefold())


def set_archived(*, session: Session, archived: bool) -> None:
    revise(session.pk, archived_at=timezone.now() if archived else None)


@transaction.atomic
def delete_session(*, session: Session) -> None:
    """Its notes go with it. An exchange that is running finds its row gone, and ends."""
    revise(session.pk)
    hold_exchanges([session])
    session.delete()


def hold_exchanges(sessions: Sequence[Session]) -> None:
    """Wait for words that are being stored, and hold off more. Stores lock in this same order."""
    running = Exchange.objects.filter(session__in=sessions, status=ExchangeStatus.RUNNING)
    list(running.select_for_update().order_by("pk").values_list("pk"))


def seat_taylor(*, session: Session, accept: bool) -> TaylorState:
    """The user's own word. Once declined or dismissed she is not offered again."""
    session.taylor = state = TaylorState.IN if accept else TaylorState.DECLINED
    revise(session.pk, taylor=state, **({"taylor_joined": True} if accept else {}))
    return state


def set_seats(*, session: Session, seats: Sequence[str]) -> None:
    revise(session.pk, seats=seating.checked_seats(session.owner, session.venture, seats))


def set_mode(*, session: Session, mode: Mode) -> None:
    if not session.mode:
        raise Conflict("Mary has modes only in a session with her alone.")
    revise(session.pk, mode=mode)


def call_in_board(*, session: Session) -> None:
    revise(session.pk, mode="")


@transaction.atomic
def pin_speech(*, session: Session, number: int, pinned: bool) -> Message:
    speech = session.messages.exclude(speaker=USER).filter(number=number).first()
    if speech is None:
        raise Missing("There is no such speech.")
    if speech.state == MessageState.SPEAKING:
        raise Conflict("A speech can be pinned once it is over.")
    speech.pinned = pinned
    speech.save(update_fields=["pinned"])
    revise(session.pk, pins_revision=F("pins_revision") + 1)
    return speech


def find_sessions(user: User, *, search: str = "", archived: bool = False) -> QuerySet[Session]:
    """Newest first. Each word of `search` must be in the title or in some message."""
    found = access.sessions_of(user).filter(archived_at__isnull=not archived)
    for word in clean_line(search).casefold().split()[:10]:
        said = Message.objects.filter(session=OuterRef("pk"), search_text__contains=word)
        found = found.filter(Q(search_title__contains=word) | Exists(said))
    return found.select_related("venture").order_by("-active_at")
