"""Reads one streamed response. Event and block types that it does not know are passed over."""

import json
from collections.abc import Callable
from itertools import groupby

from board.llm.claude.request import SWITCH_SPEAKER, Json
from board.llm.interface import Emit, Heartbeat, Usage
from board.llm.parser import SpeechParser

_USAGE_FIELDS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
}


def _is_json_delta(event: Json) -> bool:
    return "delta" in event and event["delta"].get("type") == "input_json_delta"


class StreamError(Exception):
    """An error event inside a 200 response, which the SDK does not retry."""


class Response:
    """Keeps the blocks to send back, and hands text and speakers' calls to `parser`, if any."""

    def __init__(self, usage: Usage, emit: Emit, parser: SpeechParser | None) -> None:
        self.usage, self._emit, self._parser = usage, emit, parser
        self.blocks: list[Json] = []
        #: The ids of calls that gave the floor to someone who is not seated.
        self.dropped: set[str] = set()
        self.characters = 0
        self.ended = False
        self._unread = b""
        self._open: Json = {}
        self._json: list[str] = []
        self._on_json: Callable[[str], None] | None = None

    @property
    def calls(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_use"]

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    def feed(self, chunk: bytes) -> None:
        """An event's data is one line of JSON that names its own type, and only it counts."""
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        data = b",".join(line[5:] for line in lines if line.startswith(b"data:") and b"{" in line)
        events = json.loads(f"[{data.decode(errors='replace')}]")
        for is_json, run in groupby(events, key=_is_json_delta):
            if is_json:
                self._grow_json("".join(event["delta"]["partial_json"] for event in run))
            else:
                for event in run:
                    self._read(event)

    def _read(self, event: Json) -> None:
        match event.get("type", "error" if "error" in event else ""):
            case "content_block_delta":
                self._grow(event["delta"])
            case "content_block_start":
                self._begin(event["content_block"])
            case "content_block_stop":
                self.end_block()
            case "message_start":
                self._count(event["message"])
            case "message_delta":
                self.usage.stop_reason = event["delta"].get("stop_reason") or ""
                self._count(event)
            case "message_stop":
                self.ended = True
            case "error":
                raise StreamError(event)

    def _count(self, holder: Json) -> None:
        for theirs, ours in _USAGE_FIELDS.items():
            if count := (holder.get("usage") or {}).get(theirs):
                setattr(self.usage, ours, count)

    def _begin(self, block: Json) -> None:
        self.end_block()
        self._emit(Heartbeat())
        self._open, self._json = block, []
        if self._parser and block["type"] == "text":
            self._parser.text(block.setdefault("text", ""))
        elif self._parser and block["type"] == "tool_use" and block["name"] == SWITCH_SPEAKER:
            self._parser.begin_call()
            self._on_json = self._parser.call_json

    def _grow_json(self, piece: str) -> None:
        self._json.append(piece)
        self.characters += len(piece)
        if self._on_json:
            self._on_json(piece)

    def _grow(self, delta: Json) -> None:
        kind = delta.get("type")
        if kind in ("text_delta", "thinking_delta", "signature_delta"):
            field = kind.removesuffix("_delta")
            self._open[field] = self._open.get(field, "") + delta[field]
            self.characters += len(delta[field])
            if self._parser and field == "text":
                self._parser.text(delta[field])
            else:
                self._emit(Heartbeat())

    def end_block(self) -> None:
        block, self._open = self._open, {}
        if block.get("type") == "tool_use":
            self._end_call(block)
        # The API refuses a blank text block, even one of its own.
        if block and (block.get("type", "text") != "text" or block.get("text", "").strip()):
            self.blocks.append({"type": "text"} | block)

    def _end_call(self, block: Json) -> None:
        source = "".join(self._json)
        readable: Json = {}
        if self._parser and self._on_json:
            if not source:
                # Some servers send the whole input with the start of the block.
                self._on_json(json.dumps(block.get("input") or {}))
            readable, self._on_json = self._parser.end_call(), None
            if not self._parser.speaker_is_seated:
                self.dropped.add(block["id"])
        try:
            whole = json.loads(source) if source else block.get("input")
            json.dumps(whole, ensure_ascii=False).encode()
        except ValueError:
            whole = None
        block["input"] = whole if isinstance(whole, dict) else readable
