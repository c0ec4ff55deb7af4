"""Translates the Messages API's stream. Event and block types that it does not know are skipped."""

import json
from collections.abc import Callable

from board.llm.errors import ModelError
from board.llm.events import DataLines
from board.llm.interface import Heartbeat, Json
from board.llm.reply import StreamedReply

_USAGE_FIELDS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
}


class EventReader:
    def __init__(self, reply: StreamedReply, explain: Callable[[int, object], ModelError]) -> None:
        self._reply = reply
        self._explain = explain
        self._lines = DataLines()
        self._block: Json = {}

    def feed(self, chunk: bytes) -> None:
        for data in self._lines.feed(chunk):
            if "{" in data:
                self._read(json.loads(data))

    def _read(self, event: Json) -> None:
        match event.get("type", "error" if "error" in event else ""):
            case "content_block_delta":
                self._extend_block(event["delta"])
            case "content_block_start":
                self._begin_block(event["content_block"])
            case "content_block_stop":
                self._end_block()
            case "message_start":
                self._count(event["message"].get("usage") or {})
            case "message_delta":
                self._reply.usage.stop_reason = event["delta"].get("stop_reason") or ""
                self._count(event.get("usage") or {})
            case "message_stop":
                self._end_block()
                self._reply.ended = True
            case "error":
                raise self._explain(200, event)

    def _count(self, usage: Json) -> None:
        for theirs, ours in _USAGE_FIELDS.items():
            if count := usage.get(theirs):
                setattr(self._reply.usage, ours, count)

    def _begin_block(self, block: Json) -> None:
        self._end_block()
        self._reply.emit(Heartbeat())
        self._block = block
        if block["type"] == "text":
            self._reply.add_text(block.get("text", ""))
        elif block["type"] == "tool_use":
            self._reply.begin_call(block["id"], block["name"])

    def _extend_block(self, delta: Json) -> None:
        field = delta.get("type", "").removesuffix("_delta")
        if field == "input_json":
            self._reply.add_arguments(delta["partial_json"])
        elif field in ("text", "thinking", "signature"):
            self._block[field] = self._block.get(field, "") + delta[field]
            self._reply.add_text(delta[field], thinking=field != "text")

    def _end_block(self) -> None:
        block: Json = {"type": "text"} | self._block
        self._block = {}
        if block["type"] == "tool_use":
            if not self._reply.arguments:
                # Some servers send the whole input with the start of the block.
                self._reply.add_arguments(json.dumps(block.get("input") or {}))
            block["input"] = self._reply.end_call()
        # The API refuses a blank text block, even one of its own.
        if block["type"] != "text" or block.get("text", "").strip():
            self._reply.original.append(block)
