"""Turns a model's `switch_speaker` records and plain text into speeches. Both adapters use it."""

import time
from dataclasses import dataclass, field

from board.llm.interface import (
    FACILITATOR,
    Cast,
    Disposition,
    Emit,
    MemberPosition,
    SpeechFinished,
    SpeechStarted,
    TextDelta,
    Usage,
)
from board.llm.scanner import FieldScanner
from board.llm.scrubber import Scrubber, scrubbed

LONGEST_LINE = 300


@dataclass
class _Speech:
    #: None until the speaker is known. Words wait in `unsaid` meanwhile.
    speaker: str | None = None
    fell_back: bool = False
    fields: dict[str, str] = field(default_factory=dict)
    ended_fields: set[str] = field(default_factory=set)
    scrubber: Scrubber = field(default_factory=Scrubber)
    unsaid: str = ""
    begun: bool = False

    def line(self, key: str) -> str:
        text = " ".join(scrubbed(self.fields.get(key, "")).split())
        return text if len(text) <= LONGEST_LINE else f"{text[: LONGEST_LINE - 1]}…"


class SpeechParser:
    """Use one for a whole exchange, since the floor carries over from request to request."""

    def __init__(self, cast: Cast, emit: Emit) -> None:
        self._cast = cast
        self._emit = emit
        self._speech = _Speech(FACILITATOR, fell_back=True)
        self._scanner: FieldScanner | None = None
        self._usage = Usage("")
        self._asked_at = 0.0
        self._board_has_floor = self._call_was_silent = False
        #: How many speeches have begun.
        self.count = 0

    @property
    def wants_more(self) -> bool:
        """Whether the response's last call left the floor with the board."""
        return self._board_has_floor or self._call_was_silent

    def begin_request(self, usage: Usage) -> None:
        """`usage` is told the time to the first word, and whether attribution fell back."""
        self._usage = usage
        self._asked_at = time.monotonic()
        self._board_has_floor = self._call_was_silent = False
        if self._scanner or self._speech.speaker not in self._cast.seated:
            self._speech = _Speech(FACILITATOR, fell_back=True)
            self._scanner = None

    def text(self, piece: str) -> None:
        """Plain text, which belongs to whoever has the floor."""
        self._say(self._speech.scrubber.feed(piece))

    def begin_call(self) -> None:
        self.end_speech(complete=True)
        self._speech = _Speech()
        self._scanner = FieldScanner(self.field_text, self.field_end)

    def call_json(self, piece: str) -> None:
        if self._scanner:
            self._scanner.feed(piece)

    def end_call(self) -> dict[str, str]:
        """Returns the fields that could be read."""
        if self._scanner is None:
            return {}
        self._scanner.close()
        self._scanner = None
        speech = self._speech
        if speech.speaker is None:
            self._seat("")
        self.end_speech(complete="speech" in speech.ended_fields)
        self._board_has_floor = speech.line("floor").lower() == "board"
        # After a silent call the model is asked again, but not just to replace an unseated member.
        self._call_was_silent = not speech.begun and not (self.count and speech.unsaid)
        return speech.fields

    def end_speech(self, *, complete: bool) -> None:
        """A call with no words keeps its position for the plain text that may follow it."""
        speech = self._speech
        self._say(speech.scrubber.close())
        speech.scrubber = Scrubber()
        if not speech.begun:
            return
        disposition = speech.line("disposition").lower()
        position = MemberPosition(
            speech.line("stance"),
            speech.line("concern"),
            Disposition(disposition) if disposition in set(Disposition) else Disposition.NEUTRAL,
            speech.line("changed_because"),
        )
        reason = speech.line("handoff_reason")
        self._emit(SpeechFinished(complete, reason, position, speech.line("note")))
        self._speech = _Speech(speech.speaker, speech.fell_back)

    def field_text(self, key: str, piece: str) -> None:
        speech = self._speech
        if key not in speech.ended_fields:
            speech.fields[key] = speech.fields.get(key, "") + piece
            if key == "speech":
                self._say(speech.scrubber.feed(piece))

    def field_end(self, key: str) -> None:
        self._speech.ended_fields.add(key)
        if key == "speaker_key" and self._speech.speaker is None:
            self._seat(self._speech.fields.get(key, ""))

    def _seat(self, name: str) -> None:
        speech = self._speech
        key = self._cast.find(name)
        speech.speaker = key or FACILITATOR
        speech.fell_back = key is None
        self._say("")

    def _say(self, words: str) -> None:
        speech = self._speech
        speech.unsaid += words
        if not speech.unsaid or speech.speaker not in self._cast.seated:
            return
        if not speech.begun:
            speech.begun = True
            self._call_was_silent = False
            self.count += 1
            self._usage.fell_back |= speech.fell_back
            if self._usage.first_word_ms is None:
                self._usage.first_word_ms = round((time.monotonic() - self._asked_at) * 1000)
            reason = speech.line("handoff_reason")
            self._emit(SpeechStarted(speech.speaker, reason, speech.fell_back))
        self._emit(TextDelta(speech.unsaid))
        speech.unsaid = ""
