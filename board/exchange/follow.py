"""Joins the stored transcript to the live tail, with no word missing or doubled."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from copy import copy
from dataclasses import dataclass
from uuid import UUID

from board.jobs.background import DATABASE_DOWN, in_pool
from board.models import Exchange, Message, Session
from board.sessions import recovery
from board.streaming import events
from board.streaming.events import ExchangeChanged, MessageStored, TextAppended, TranscriptLine
from board.streaming.hub import hub

_CATCH_UP_SECONDS = 0.2


@dataclass(frozen=True)
class WholeMessage:
    """A message to show whole. `seen` characters of it came before, or None if it is new."""

    line: TranscriptLine
    seen: int | None


@dataclass(frozen=True)
class SessionState:
    """The session and its last exchange, as they were just read."""

    session: Session
    exchange: Exchange | None

    def after(self, change: ExchangeChanged) -> "SessionState":
        """The state once `change` is applied. Itself, if it was read after the change."""
        if change.session and change.session.revision > self.session.revision:
            return SessionState(change.session, change.exchange)
        if not change.session and self.exchange and self.exchange.still_runs(change.exchange):
            session = copy(self.session)
            session.revision += 1
            return SessionState(session, change.exchange)
        return self


Update = WholeMessage | TextAppended | SessionState


class Cursor:
    """How far one watcher has got: every message up to `done`, and part of the next."""

    def __init__(self, done: int) -> None:
        self.done = done
        self._seen: int | None = None

    def is_ahead(self, hint: events.Hint) -> bool:
        """Whether something that this watcher lacks comes before the hint."""
        if isinstance(hint, MessageStored):
            return hint.line.number > self.done + 1
        if isinstance(hint, ExchangeChanged):
            return hint.after > self.done
        if isinstance(hint, TextAppended) and hint.number == self.done + 1:
            return self._seen is None or hint.offset > self._seen
        return isinstance(hint, TextAppended) and hint.number > self.done

    def take(self, hint: events.Hint) -> Iterator[WholeMessage | TextAppended]:
        """Yield what is new in a hint that is not ahead."""
        seen = self._seen
        if isinstance(hint, TextAppended):
            if hint.number > self.done and seen is not None:
                yield from self._append(hint.text[seen - hint.offset :], seen)
        elif isinstance(hint, MessageStored) and (line := hint.line).number > self.done:
            if not line.speaking:
                self.done = line.number
                self._seen = None
                yield WholeMessage(line, seen)
            elif seen is None:
                self._seen = len(line.text)
                yield WholeMessage(line, None)
            else:
                yield from self._append(line.text[seen:], seen)

    def _append(self, text: str, seen: int) -> Iterator[TextAppended]:
        if text:
            self._seen = seen + len(text)
            yield TextAppended(self.done + 1, seen, text)


async def follow(session_id: UUID, *, after: int) -> AsyncGenerator[Update]:
    """Everything after message number `after`, until the session is deleted."""
    cursor = Cursor(after)
    with hub.listen(session_id) as listener:
        hints = listener.hints
        must_read = True
        while True:
            if must_read:
                try:
                    stored = await in_pool(_read, session_id, cursor.done)
                except DATABASE_DOWN:
                    await asyncio.sleep(1)
                    continue
                if stored is None:
                    return
                state, lines = stored
                listener.revision = state.session.revision
                must_read = False
                for line in lines:
                    for update in cursor.take(MessageStored(line)):
                        yield update
                yield state

            while hints and not cursor.is_ahead(hints[0]):
                hint = hints.popleft()
                must_read |= isinstance(hint, events.SessionChanged)
                for update in cursor.take(hint):
                    yield update
                if isinstance(hint, ExchangeChanged) and (new := state.after(hint)) is not state:
                    state = new
                    listener.revision = state.session.revision
                    yield state

            if hints:
                # The tail is held back until the stored words reach it.
                await asyncio.sleep(_CATCH_UP_SECONDS)
                must_read = True
            elif not must_read:
                listener.woken.clear()
                await listener.woken.wait()


def _read(session_id: UUID, after: int) -> tuple[SessionState, list[TranscriptLine]] | None:
    """The exchange is read first: if it is over, the messages read next are its final ones."""
    related = Session.objects.select_related("owner__chairman", "venture__chairman")
    session = related.filter(pk=session_id).first()
    if session is None:
        return None
    exchange = recovery.last_exchange(session_id)
    messages = Message.objects.filter(session_id=session_id, number__gt=after).order_by("number")
    return SessionState(session, exchange), [TranscriptLine.of(message) for message in messages]
