"""One request to the child process's server."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import aiohttp

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Heartbeat, Json, Usage
from board.llm.local import catalogue, grammar
from board.llm.local.engine import Engine

_SAMPLING = {"temperature": 0.5, "min_p": 0.1}
# A tiny model loops without these. They would make a larger one avoid the figures in its prompt.
_AGAINST_LOOPS = {"repeat_penalty": 1.1, "dry_multiplier": 0.6}


@dataclass(frozen=True)
class Client:
    engine: Engine
    emit: Emit

    @property
    def name(self) -> str:
        return self.engine.progress.name

    @property
    def is_tiny(self) -> bool:
        return catalogue.is_tiny(self.name)

    async def choose(self, messages: Sequence[Json], phrases: Sequence[str]) -> str:
        """The likeliest of `phrases` as a reply."""
        held = grammar.held_to(grammar.one_of(phrases))
        return (await self.complete(messages, held | {"temperature": 0}, 100)).strip()

    async def complete(
        self,
        messages: Sequence[Json],
        options: Json,
        max_tokens: int,
        *,
        usage: Usage | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> str:
        url = f"{await self.engine.address(self.emit)}/v1/chat/completions"
        usage = usage or Usage(self.name)
        body = {
            **_SAMPLING,
            **(_AGAINST_LOOPS if self.is_tiny else {}),
            "messages": messages,
            "max_tokens": max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
            "return_progress": True,
            "chat_template_kwargs": {"enable_thinking": False},
            **options,
        }
        headers = {"Authorization": f"Bearer {self.engine.key}"}
        text = ""
        try:
            # A new connection each time: the server may drop a kept one after a stream.
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as http,
                http.post(url, json=body, headers=headers) as reply,
            ):
                if reply.status != 200:
                    raise _explain(await reply.json(content_type=None))
                async for line in reply.content:
                    if line.startswith(b"data: {"):
                        piece = _read_chunk(json.loads(line[6:]), usage)
                        text += piece
                        if piece and on_text:
                            on_text(piece)
                        else:
                            self.emit(Heartbeat())
        except aiohttp.ClientError:
            usage.stop_reason = ""
        finally:
            self.emit(usage)
        if not usage.stop_reason:
            raise ModelError(ErrorKind.NETWORK, "Its process ended, and will be started again.")
        if usage.stop_reason == "max_tokens":
            raise ModelError(ErrorKind.CUT_OFF)
        return text


def _read_chunk(chunk: Json, usage: Usage) -> str:
    if "error" in chunk:
        raise _explain(chunk)
    if counts := chunk.get("usage"):
        usage.cache_read_tokens = counts.get("prompt_tokens_details", {}).get("cached_tokens", 0)
        usage.input_tokens = counts["prompt_tokens"] - usage.cache_read_tokens
        usage.output_tokens = counts["completion_tokens"]
    for choice in chunk.get("choices", []):
        if reason := choice.get("finish_reason"):
            usage.stop_reason = "max_tokens" if reason == "length" else "end_turn"
        return choice["delta"].get("content") or ""
    return ""


def _explain(reply: Json) -> ModelError:
    error = reply.get("error", {})
    if error.get("type") == "exceed_context_size_error":
        return ModelError(ErrorKind.TOO_LONG)
    return ModelError(ErrorKind.MODEL, f"It said: “{str(error.get('message'))[:200]}”")
