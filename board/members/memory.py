"""Members' notes, which carry from one session to the same user's next on that venture."""

from collections.abc import Mapping
from uuid import UUID

from django.db import transaction

from board import access
from board.members.roster import TAYLOR
from board.models import MemorySetting, Message, MessageState, Note, Session
from preferences.base.text import required_line
from preferences.models import Actor, User

LONGEST_NOTE = 700


def is_enabled(user: User) -> bool:
    return not MemorySetting.objects.filter(user=user, enabled=False).exists()


def set_enabled(*, enabled: bool, by: Actor) -> None:
    """While it is off, no note is written and none is read. Those already kept stay."""
    user = access.require_session_role(by.writer())
    MemorySetting.objects.update_or_create(user=user, defaults={"enabled": enabled})


@transaction.atomic
def take_notes(*, session: Session, exchange_id: int, facts: Mapping[int, str]) -> None:
    """Keep each member's latest position, and `facts`: what they chose to note, by message."""
    if not session.venture_id or not is_enabled(session.owner):
        return
    speeches = list(
        Message.objects.filter(exchange_id=exchange_id, state=MessageState.COMPLETE)
        .exclude(speaker=TAYLOR)
        .order_by("number")
    )
    latest = {speech.speaker: speech for speech in speeches if speech.stance}
    Note.objects.filter(
        message__session=session, message__speaker__in=latest, follows_position=True
    ).delete()
    notes = [
        Note(message=speech, text=facts[speech.number])
        for speech in speeches
        if speech.number in facts
    ]
    for speech in latest.values():
        text = speech.stance
        if speech.concern:
            text += f"{'' if text[-1] in '.!?' else '.'} Concern: {speech.concern}"
        notes.append(Note(message=speech, text=text, follows_position=True))
    Note.objects.bulk_create(notes)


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
