"""Reads a session: its messages a page at a time, its members' positions, and its insights."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet

from board.models import Message, PlanCheck, Session, SessionEvent
from board.streaming.events import TranscriptLine
from preferences.base.queries import RepeatedQuery

PAGE = 30
#: How many of a member's latest positions their card looks through.
RECENT_POSITIONS = 12

Entry = TranscriptLine | SessionEvent | PlanCheck


def page_before(
    session: Session, before: int | None = None, size: int = PAGE
) -> list[TranscriptLine]:
    messages = (
        session.messages.all() if before is None else session.messages.filter(number__lt=before)
    )
    return _lines(messages.order_by("-number")[:size])[::-1]


def all_lines(session: Session) -> list[TranscriptLine]:
    return _lines(session.messages.order_by("number"))


def last_number(session: Session) -> int:
    return max((number for (number,) in _last_number.tuples(session.pk)), default=0)


@RepeatedQuery
def _last_number(session_id: UUID) -> QuerySet[Message, Any]:
    return Message.objects.filter(session=session_id).order_by("-number").values_list("number")[:1]


def replaced_lines(session: Session) -> list[TranscriptLine]:
    return _lines(session.messages.filter(replaced=True).order_by("number"))


def events(session: Session) -> list[SessionEvent]:
    return list(session.events.order_by("pk")) if session.transcript_revision else []


def with_events(
    session: Session, lines: Sequence[TranscriptLine], *, to_end: bool = True
) -> list[Entry]:
    """A check or an event goes with the message that follows it, so that no two pages hold it."""
    start = lines[0].number - 1 if lines else 0
    waiting: list[SessionEvent | PlanCheck] = []
    if session.checks_revision:
        waiting += session.plan_checks.filter(after__gte=start)
    waiting += [event for event in events(session) if event.after >= start]
    waiting.sort(key=lambda entry: entry.after)
    entries: list[Entry] = []
    for line in lines:
        while waiting and waiting[0].after < line.number:
            entries.append(waiting.pop(0))
        entries.append(line)
    return [*entries, *waiting] if to_end else entries


def insights(session: Session) -> list[TranscriptLine]:
    return _lines(session.messages.filter(pinned=True).order_by("number"))


def positions_of(
    session: Session, speaker: str, most: int | None = RECENT_POSITIONS
) -> list[TranscriptLine]:
    """Newest first."""
    stated = session.messages.standing().filter(speaker=speaker, stance__gt="")
    return changes_in(_lines(stated.order_by("-number")[:most]))


def changes_in(newest_first: Iterable[TranscriptLine]) -> list[TranscriptLine]:
    """Of a run of speeches that hold one position, keep the one that first took it."""
    changes: list[TranscriptLine] = []
    for line in newest_first:
        if changes and _position(changes[-1]) == _position(line):
            changes.pop()
        changes.append(line)
    return changes


def overview(session: Session) -> list[TranscriptLine]:
    """The latest position of everyone who has taken one, in the order that they last spoke."""
    stated = session.messages.standing().filter(stance__gt="")
    latest = stated.values("speaker").annotate(last=Max("number")).values("last")
    return _lines(stated.filter(number__in=latest).order_by("number"))


def _lines(messages: Iterable[Message]) -> list[TranscriptLine]:
    return [TranscriptLine.of(message) for message in messages]


def _position(line: TranscriptLine) -> tuple[str, str, str]:
    return line.stance, line.concern, line.disposition
