"""Opening a session, changing its settings and pins, and finding it again."""

from collections.abc import Collection, Sequence
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from board import access
from board.members import seating
from board.models import USER, EventKind, Message, MessageState, Mode, Session, TaylorState
from board.sessions import transcript
from board.streaming.events import SessionChanged
from board.streaming.hub import hub
from preferences.accounts.access import venture_for, ventures_of
from preferences.base.text import clean_line, required_line
from preferences.errors import Conflict, Missing, Refused
from preferences.models import Actor, ApiToken, TokenScope, User
from preferences.state.ventures import going_on


def open_session(
    *,
    by: Actor,
    venture_id: UUID | None = None,
    mary_alone: bool = False,
    seats: Sequence[str] | None = None,
) -> Session:
    owner = access.require_session_role(by.writer(TokenScope.AGENT))
    venture = venture_for(owner, venture_id) if venture_id else None
    if venture and venture.archived_at:
        raise Conflict(f"{venture} is archived, so it takes no new sessions.")
    return Session.objects.create(
        owner=owner,
        agent=by.agent,
        venture=venture,
        mode=Mode.INQUISITIVE if mary_alone else "",
        seats=seating.default_seats(venture)
        if seats is None
        else seating.checked_seats(owner, venture, seats),
    )


def advance(session_id: UUID, **fields: object) -> bool:
    """Write fields, if any, as a new revision. In a transaction it also locks the session."""
    return bool(Session.objects.filter(pk=session_id).update(revision=F("revision") + 1, **fields))


def advance_if_unchanged(session: Session, **fields: object) -> bool:
    """`advance`, only if the row is still as `session` read it. That saves reading it again."""
    changes = {"revision": session.revision + 1, **fields}
    unchanged = Session.objects.filter(pk=session.pk, revision=session.revision).update(**changes)
    if unchanged:
        for name, value in changes.items():
            setattr(session, name, value)
    return bool(unchanged)


def revise(session_id: UUID, **fields: object) -> None:
    """`advance`, and notify open pages on commit. Only for a write that is already authorised."""
    if not advance(session_id, **fields):
        raise Missing("There is no such session.")
    transaction.on_commit(partial(hub.publish_from_thread, session_id, SessionChanged()))


def revise_transcript(session_id: UUID) -> None:
    """Have open pages read again what changed among the messages that they already show."""
    revise(session_id, transcript_revision=F("transcript_revision") + 1)


def _add_event(session: Session, kind: EventKind) -> None:
    session.events.create(kind=kind, after=transcript.last_number(session))
    revise_transcript(session.pk)


def rename_session(*, session_id: UUID, title: str, by: Actor) -> Session:
    session = access.session_for(by.writer(), session_id)
    title = required_line(title, what="A title", most=120)
    revise(session.pk, title=title, search_title=title.casefold())
    return session


def set_archived(*, session_id: UUID, archived: bool, by: Actor) -> Session:
    session = access.session_for(by.writer(), session_id)
    revise(session.pk, archived_at=timezone.now() if archived else None)
    return session


@transaction.atomic
def seat_taylor(*, session_id: UUID, accept: bool, by: Actor) -> TaylorState:
    """Once declined or dismissed, she is not offered again."""
    session = access.locked_session(by.writer(TokenScope.AGENT), session_id, by.agent)
    state = TaylorState.IN if accept else TaylorState.DECLINED
    revise(session.pk, taylor=state, **({"taylor_joined": True} if accept else {}))
    if accept != (session.taylor == TaylorState.IN):
        _add_event(session, EventKind.TAYLOR_JOINED if accept else EventKind.TAYLOR_LEFT)
    return state


def offer_taylor(session_id: UUID) -> None:
    """Only for a write that is already authorised. What the user has chosen stands."""
    dormant = Session.objects.filter(pk=session_id, taylor=TaylorState.DORMANT)
    dormant.update(taylor=TaylorState.OFFERED, taylor_offered=True)


def approvable_messages(session: Session) -> QuerySet[Message]:
    """The user's own private messages. A speech may carry Taylor's words, so none is offered."""
    return session.messages.private().filter(speaker=USER).order_by("number")


@transaction.atomic
def approve_for_drafts(*, session_id: UUID, numbers: Collection[int], by: Actor) -> None:
    """Let drafts use exactly these private messages."""
    session = access.locked_session(by.writer(), session_id)
    messages = approvable_messages(session)
    if unknown := set(numbers) - set(messages.values_list("number", flat=True)):
        raise Refused(f"Message {min(unknown)} is not one of your own private messages.")
    messages.update(approved=False)
    messages.filter(number__in=numbers).update(approved=True)


def set_seats(*, session_id: UUID, seats: Sequence[str], by: Actor) -> None:
    session = access.session_for(by.writer(), session_id)
    revise(session.pk, seats=seating.checked_seats(by.user, session.venture, seats))


@transaction.atomic
def set_mode(*, session_id: UUID, mode: str, by: Actor) -> None:
    """One of Mary's modes, or `board`, which calls the other members in."""
    session = access.locked_session(by.writer(), session_id)
    if mode not in (*Mode.values, "board"):
        raise Refused(f"The mode must be one of: {', '.join(Mode.values)}.")
    if mode != "board" and not session.mode:
        raise Conflict("Mary has modes only in a session with her alone.")
    revise(session.pk, mode="" if mode == "board" else mode)
    if mode == "board" and session.mode:
        _add_event(session, EventKind.BOARD_CALLED)


@transaction.atomic
def pin_speech(*, session_id: UUID, number: int, pinned: bool, by: Actor) -> Message:
    session = access.session_for(by.writer(), session_id)
    speech = session.messages.exclude(speaker=USER).filter(number=number).first()
    if speech is None:
        raise Missing("There is no such speech.")
    if speech.state == MessageState.SPEAKING:
        raise Conflict("A speech can be pinned once it is over.")
    speech.pinned = pinned
    speech.save(update_fields=["pinned"])
    revise(session.pk, pins_revision=F("pins_revision") + 1)
    return speech


def find_sessions(
    user: User, *, search: str = "", archived: bool = False, agent: ApiToken | None = None
) -> QuerySet[Session]:
    """Newest first. Each word of `search` must be in the title or in some message."""
    found = access.sessions_of(user, agent).filter(archived_at__isnull=not archived)
    for word in clean_line(search).casefold().split()[:10]:
        said = Message.objects.filter(session=OuterRef("pk"), search_text__contains=word)
        found = found.filter(Q(search_title__contains=word) | Exists(said))
    return found.select_related("venture", "agent").order_by("-active_at")


def venture_last_used(user: User) -> UUID | None:
    """Of those that go on: that of the latest session, or else the first."""
    ventures = going_on() & ventures_of(user)
    sessions = (
        access.sessions_of(user).filter(venture__in=ventures, agent=None).order_by("-active_at")
    )
    last: UUID | None = sessions.values_list("venture", flat=True).first()
    return last or ventures.order_by("created_at").values_list("pk", flat=True).first()
