"""Members' notes, which carry from one session to the same user's next on that venture."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from board import access
from board.models import MemorySetting, Message, MessageState, Note, Session
from preferences.base.prepared import PreparedRows
from preferences.base.queries import RepeatedQuery
from preferences.base.text import required_line
from preferences.models import Actor, User

LONGEST_NOTE = 700
MOST_RECALLED = 15


def is_enabled(user: User) -> bool:
    return not _switched_off.tuples(user.pk)


@RepeatedQuery
def _switched_off(user_id: UUID) -> QuerySet[MemorySetting, Any]:
    return MemorySetting.objects.filter(user=user_id, enabled=False).values_list("pk")


def set_enabled(*, enabled: bool, by: Actor) -> None:
    """While it is off, no note is written and none is read. Those already kept stay."""
    user = access.require_session_role(by.writer())
    MemorySetting.objects.update_or_create(user=user, defaults={"enabled": enabled})


@transaction.atomic(savepoint=False)
def take_notes(*, session: Session, exchange_number: int, facts: Mapping[int, str]) -> None:
    """Keep each member's latest position, and `facts`: what they chose to note, by message."""
    if not _has_memory(session):
        return
    speeches = _spoken_in.objects(session.pk, exchange_number)
    latest = {speech.speaker: speech for speech in speeches if speech.stance}
    if old := [note.pk for note in _position_notes.objects(session.pk) if note.writer in latest]:
        Note.objects.filter(pk__in=old, follows_position=True).delete()
    notes = [
        Note(message=speech, text=facts[speech.number])
        for speech in speeches
        if speech.number in facts
    ]
    notes += [_position_note(speech) for speech in latest.values() if speech.position_traced]
    PreparedRows(Note, notes).insert()


@RepeatedQuery
def _position_notes(session_id: UUID) -> QuerySet[Any]:
    notes = Note.objects.filter(message__session=session_id, follows_position=True)
    return notes.only("pk").annotate(writer=F("message__speaker"))


def forget_replaced(*, session: Session, exchange_id: int) -> None:
    """Drop a replaced attempt's notes, and go back to the positions that it had displaced."""
    notes = Note.objects.filter(message__exchange_id=exchange_id)
    speakers = set(notes.filter(follows_position=True).values_list("message__speaker", flat=True))
    notes.delete()
    for speaker in speakers:
        stated = _notable(session.pk).filter(speaker=speaker, stance__gt="")
        earlier = stated.order_by("-number").first()
        if earlier and earlier.position_traced:
            _position_note(earlier).save()


def recalled_in(session: Session) -> list[str]:
    """Only notes older than the session count, so that its prompt stays the same throughout."""
    if not _has_memory(session):
        return []
    notes = _recallable.objects(session.owner_id, session.venture_id, session.created_at)
    return [f"{note.writer}, {session.day_of(note.created_at)}: {note.text}" for note in notes]


@RepeatedQuery
def _recallable(owner_id: UUID, venture_id: UUID, before: datetime) -> QuerySet[Any]:
    notes = Note.objects.filter(
        Exists(Message.objects.for_notes().filter(pk=OuterRef("message"))),
        message__session__owner=owner_id,
        message__session__venture=venture_id,
        created_at__lt=before,
    )
    # Every session leaves positions, which would soon crowd out facts and edited notes.
    ranked = notes.order_by("follows_position", "-created_at", "-message__number", "text")
    return ranked.only("text", "created_at").annotate(writer=F("message__name"))[:MOST_RECALLED]


def _has_memory(session: Session) -> bool:
    """Notes would carry a person's words to their agent, and an agent's into their sessions."""
    return bool(session.venture_id) and not session.agent_id and is_enabled(session.owner)


def _notable(session_id: UUID) -> QuerySet[Message]:
    return Message.objects.for_notes().filter(session=session_id, state=MessageState.COMPLETE)


@RepeatedQuery
def _spoken_in(session_id: UUID, exchange_number: int) -> QuerySet[Message]:
    return _notable(session_id).filter(exchange__number=exchange_number).order_by("number")


def _position_note(speech: Message) -> Note:
    text = speech.stance
    if speech.concern:
        text += f"{'' if text[-1] in '.!?' else '.'} Concern: {speech.concern}"
    return Note(message=speech, text=text, follows_position=True)


def edit_note(*, note_id: UUID, text: str, by: Actor) -> Note:
    note = access.note_for(by.writer(), note_id)
    note.text = required_line(text, what="A note", most=LONGEST_NOTE)
    note.follows_position = False
    note.save(update_fields=["text", "follows_position"])
    return note


def delete_note(*, note_id: UUID, by: Actor) -> None:
    access.note_for(by.writer(), note_id).delete()


def erase_notes(*, by: Actor) -> None:
    access.notes_of(access.require_session_role(by.writer())).delete()
