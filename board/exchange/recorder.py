"""Takes a model's events, keeps the speeches that they make, and feeds them to watchers."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from board.exchange.store import Claim, Ending, PendingWrite
from board.llm import interface as llm
from board.members.roster import Member
from board.models import MessageState
from board.streaming.events import MessageStored, TextAppended, TranscriptLine
from board.streaming.hub import hub

_QUIET_SECONDS = 0.5
# In characters. A server that keeps to the tokens that it is allowed stays within them.
LONGEST_SPEECH = 40_000
LONGEST_EXCHANGE = 120_000
MOST_SPEECHES = 60


class Recorder:
    """A speech's start and end are announced only once stored, so a crash cannot undo them."""

    def __init__(
        self,
        claim: Claim,
        members: Iterable[Member],
        ending: Ending,
        *,
        on_overrun: Callable[[], None],
    ) -> None:
        self._claim = claim
        self._members = {member.key: member for member in members}
        self._ending = ending
        self._on_overrun = on_overrun
        self._characters_left = LONGEST_EXCHANGE
        self._overran = False
        #: What the model's requests are counted as. Any summary comes before the reply.
        self.purpose = "summary"
        #: Set when a speech begins or ends, which should be stored at once.
        self.urgent = asyncio.Event()
        self._finished: list[TranscriptLine] = []
        self._open: TranscriptLine | None = None
        self._text = ""
        self.last_number = claim.after
        #: How much of the open speech watchers have, or None before it is announced.
        self._sent: int | None = None
        self._sent_at = 0.0
        self._frame: asyncio.Handle | None = None

    @property
    def has_spoken(self) -> bool:
        return self.last_number > self._claim.after

    def record(self, event: llm.Event) -> None:
        match event:
            case llm.TextDelta() | llm.SpeechStarted() | llm.SpeechFinished() if self._overran:
                pass  # The rest of what was read before the model could be stopped.
            case llm.TextDelta():
                self._append(event.text)
            case llm.SpeechStarted() if self.last_number - self._claim.after >= MOST_SPEECHES:
                self._overrun()
            case llm.SpeechStarted():
                self._begin(event)
            case llm.SpeechFinished():
                self._end(event)
            case llm.Usage():
                self._ending.requests.setdefault(self.purpose, []).append(event)
            case llm.TaylorOffered():
                self._ending.offers_taylor = True
            case llm.ModeSwitched():
                self._ending.mode = event.mode

    def unstored(self) -> list[TranscriptLine]:
        return self._finished + ([replace(self._open, text=self._text)] if self._open else [])

    def cut_short(self) -> None:
        if self._open:
            self._close(replace(self._open, state=MessageState.CUT_SHORT))

    def pending_write(self) -> PendingWrite:
        lines = self.unstored()
        grown = None if self._sent is None else lines.pop()
        return PendingWrite(self._claim, lines, grown)

    def announce(self, stored: list[TranscriptLine]) -> None:
        if self._sent is not None and time.monotonic() - self._sent_at > _QUIET_SECONDS:
            # While the model pauses, this alone shows a newcomer that it has missed words.
            hub.publish(self._claim.session.pk, TextAppended(self.last_number, self._sent, ""))
        for line in stored:
            if not line.speaking:
                del self._finished[0]
                hub.publish(self._claim.session.pk, MessageStored(line))
            elif self._open and self._open.number == line.number:
                self._sent = len(line.text)
                hub.publish(self._claim.session.pk, MessageStored(line))
                self._schedule_frame()

    def _append(self, words: str) -> None:
        kept = words[: min(LONGEST_SPEECH - len(self._text), self._characters_left)]
        self._text += kept
        self._characters_left -= len(kept)
        self._schedule_frame()
        if len(kept) < len(words):
            self._overrun()

    def _overrun(self) -> None:
        self._overran = True
        self._on_overrun()

    def _begin(self, start: llm.SpeechStarted) -> None:
        member = self._members[start.speaker]
        self.last_number += 1
        self._open = TranscriptLine(
            self.last_number,
            member.key,
            member.name,
            member.role,
            member.colour,
            text="",
            state=MessageState.SPEAKING,
            handoff_reason=start.handoff_reason,
            fell_back=start.fell_back,
        )
        self.urgent.set()

    def _end(self, end: llm.SpeechFinished) -> None:
        assert self._open is not None
        if end.note:
            self._ending.facts[self.last_number] = end.note
        state = MessageState.COMPLETE if end.complete else MessageState.CUT_SHORT
        position = vars(end.position)
        self._close(replace(self._open, state=state, handoff_reason=end.handoff_reason, **position))

    def _close(self, line: TranscriptLine) -> None:
        self._send_frame()
        self._finished.append(replace(line, text=self._text))
        self._open = self._sent = None
        self._text = ""
        self.urgent.set()

    def _schedule_frame(self) -> None:
        if self._frame is None:
            # This lets the rest of what was just read join the frame.
            self._frame = asyncio.get_running_loop().call_soon(self._send_frame)

    def _send_frame(self) -> None:
        if self._frame:
            self._frame.cancel()
            self._frame = None
        if self._sent is not None and self._sent < len(self._text):
            words = TextAppended(self.last_number, self._sent, self._text[self._sent :])
            self._sent = len(self._text)
            self._sent_at = time.monotonic()
            hub.publish(self._claim.session.pk, words)
