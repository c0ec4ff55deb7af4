"""Translates the Chat Completions stream. Fields that it does not know are skipped."""

import json
from collections.abc import Callable
from uuid import uuid4

from board.llm.chat.request import encode_call
from board.llm.errors import ModelError
from board.llm.events import DataLines
from board.llm.interface import Heartbeat, Json
from board.llm.reply import StreamedReply

_STOP_REASONS = {
    "stop": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "content_filter": "refusal",
}


class ChunkReader:
    def __init__(self, reply: StreamedReply, explain: Callable[[int, object], ModelError]) -> None:
        self._reply = reply
        self._explain = explain
        self._lines = DataLines()
        #: The first part of the call that is being written, if one is.
        self._open_call: Json | None = None
        #: Gemini's signatures by call id, and OpenRouter's. Both must go back as they came.
        self._signatures: dict[str, Json] = {}
        self._reasoning_details: list[Json] = []

    def feed(self, chunk: bytes) -> None:
        for data in self._lines.feed(chunk):
            if data.strip() == "[DONE]":
                self._finish("stop")
            elif data.strip():
                self._read(json.loads(data))

    def _read(self, chunk: Json) -> None:
        if not isinstance(chunk, dict) or chunk.get("error"):
            raise self._explain(200, chunk)
        if usage := chunk.get("usage"):
            self._count(usage)
        for choice in chunk.get("choices") or ():
            self._extend(choice.get("delta") or {})
            if choice.get("finish_reason") == "error":
                raise self._explain(200, choice)
            if reason := choice.get("finish_reason"):
                self._finish(reason)

    def _count(self, counts: Json) -> None:
        usage = self._reply.usage
        cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        usage.cache_read_tokens = cached
        usage.input_tokens = max((counts.get("prompt_tokens") or 0) - cached, 0)
        usage.output_tokens = counts.get("completion_tokens") or 0

    def _extend(self, delta: Json) -> None:
        if thought := delta.get("reasoning_content") or delta.get("reasoning"):
            self._reply.add_text(thought, thinking=True)
        self._reasoning_details += delta.get("reasoning_details") or ()
        if delta.get("refusal"):
            self._reply.usage.stop_reason = "refusal"
        text = delta.get("content") or ""
        if text.strip():
            self._end_call()
        if text and self._open_call is None:
            self._reply.add_text(text)
        for part in delta.get("tool_calls") or ():
            self._extend_call(part)

    def _extend_call(self, part: Json) -> None:
        function = part.get("function") or {}
        if function.get("name") and not self._continues(part):
            self._end_call()
            self._open_call = part
            self._reply.emit(Heartbeat())
            self._reply.begin_call(part.get("id") or f"call_{uuid4().hex[:12]}", function["name"])
        elif self._open_call is None or self._differs(part, "index"):
            raise ValueError("A part of a call that is not open")
        if signature := part.get("extra_content"):
            self._signatures[self._reply.calls[-1].id] = {"extra_content": signature}
        arguments = function.get("arguments") or ""
        self._reply.add_arguments(
            arguments if isinstance(arguments, str) else json.dumps(arguments)
        )

    def _continues(self, part: Json) -> bool:
        """Gemini may give no index, and Ollama the same one to every call, so the id counts too."""
        is_marked = part.get("id") or part.get("index") is not None
        differs = self._differs(part, "id") or self._differs(part, "index")
        return bool(self._open_call and is_marked and not differs)

    def _differs(self, part: Json, mark: str) -> bool:
        return part.get(mark) not in (None, "", (self._open_call or {}).get(mark))

    def _end_call(self) -> None:
        if self._open_call is not None:
            self._open_call = None
            self._reply.end_call()

    def _finish(self, reason: str) -> None:
        reply = self._reply
        self._end_call()
        reply.ended = True
        reply.usage.stop_reason = reply.usage.stop_reason or _STOP_REASONS.get(reason, reason)
        if reply.calls:
            calls = [encode_call(call) | self._signatures.get(call.id, {}) for call in reply.calls]
            message: Json = {
                "role": "assistant",
                "content": reply.text or None,
                "tool_calls": calls,
            }
            if self._reasoning_details:
                message["reasoning_details"] = self._reasoning_details
            reply.original = [message]
