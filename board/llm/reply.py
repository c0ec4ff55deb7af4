"""A hosted model's streamed reply, in no provider's form."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Heartbeat, Json, ToolCall, Usage
from board.llm.parser import SpeechParser
from board.llm.tools import SWITCH_SPEAKER

# For a server that ignores `max_tokens`. Thinking and fields that nobody sees count too.
MOST_CHARACTERS = 200_000
MOST_CALLS = 200
#: An adapter gives `Usage.stop_reason` in these words, which are the Messages API's.
_KIND_OF_STOP = {
    "max_tokens": ErrorKind.CUT_OFF,
    "refusal": ErrorKind.REFUSED,
    "model_context_window_exceeded": ErrorKind.TOO_LONG,
    "schema_enforcement_failed": ErrorKind.EMPTY,
}


@dataclass
class StreamedReply:
    """An adapter fills it in as the stream arrives. Speeches go on to `parser` at once."""

    usage: Usage
    emit: Emit
    parser: SpeechParser | None
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    original: list[Json] = field(default_factory=list)
    #: The JSON of the open call, so far.
    arguments: str = ""
    characters: int = 0
    #: Set by the adapter when the server accepts the request, and when it says that it is done.
    opened: bool = False
    ended: bool = False
    _unparsed: str = ""

    def add_text(self, piece: str, *, thinking: bool = False) -> None:
        self._count(piece)
        self.flush()
        self.text += "" if thinking else piece
        if self.parser and not thinking:
            self.parser.text(piece)
        else:
            self.emit(Heartbeat())

    def begin_call(self, call_id: str, name: str) -> None:
        if len(self.calls) >= MOST_CALLS:
            raise ModelError(ErrorKind.CUT_OFF)
        self.calls.append(ToolCall(name, {}, id=call_id))
        self.arguments = ""
        if self.parser and name.casefold() == SWITCH_SPEAKER:
            self.parser.begin_call()

    def add_arguments(self, piece: str) -> None:
        self._count(piece)
        self.arguments += piece
        self._unparsed += piece

    def flush(self) -> None:
        """Parse the arguments that have come: once for a whole read, not once a token."""
        piece, self._unparsed = self._unparsed, ""
        if piece and self.parser:
            self.parser.call_json(piece)

    def end_call(self) -> Json:
        """The arguments go back in the next request, so broken JSON yields what could be read."""
        self.flush()
        arguments: Json = self.parser.end_call() if self.parser else {}
        with suppress(ValueError):
            whole = json.loads(self.arguments)
            json.dumps(whole, ensure_ascii=False).encode()  # Refuses half a surrogate pair.
            arguments = whole if isinstance(whole, dict) else arguments
        self.calls[-1].arguments.update(arguments)
        return arguments

    def check_complete(self) -> None:
        if not self.ended:
            raise ModelError(ErrorKind.NETWORK, "Its reply broke off.")
        if kind := _KIND_OF_STOP.get(self.usage.stop_reason):
            raise ModelError(kind)

    def close(self) -> None:
        self.flush()
        if self.parser:
            complete = self.ended and self.usage.stop_reason not in _KIND_OF_STOP
            self.parser.end_speech(complete=complete)
        # A stream that is cut never reports its output, though that is still paid for.
        if not self.ended:
            self.usage.output_tokens += self.characters // 4
        self.emit(self.usage)

    def _count(self, piece: str) -> None:
        self.characters += len(piece)
        if self.characters > MOST_CHARACTERS:
            raise ModelError(ErrorKind.CUT_OFF)
