import asyncio
import json
from dataclasses import dataclass, replace
from functools import cached_property

import aiohttp
import anthropic
import httpx2

from board.llm.claude import failures, pacing
from board.llm.claude.request import (
    OFFER_TAYLOR,
    SWITCH_MODE,
    Json,
    first_request,
    text_block,
    tool_result,
)
from board.llm.claude.response import Response, StreamError
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import (
    Conversation,
    Emit,
    ModelStatus,
    ModeSwitched,
    Question,
    Shape,
    TaylorOffered,
    Usage,
)
from board.llm.parser import SpeechParser
from board.llm.tokens import estimate_tokens
from board.llm.validation import read_reply, system_with_schema

DEFAULT_MODEL = "claude-sonnet-5-6"
MOST_REQUESTS = 6
# Thinking counts toward it, so it is well over the longest roundtable.
REPLY_TOKENS = 8000
_RETRY_SECONDS = (0.5, 1.5)
_BROKEN_LINK = (anthropic.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, TimeoutError)


@dataclass(frozen=True)
class _Facts:
    context_tokens: int
    reply_tokens: int = REPLY_TOKENS
    low_effort: bool = False
    schemas: bool = True


class ClaudeModel:
    def __init__(self, *, name: str, key: str, base_url: str, context_tokens: int) -> None:
        self._name, self._key, self._base_url = name or DEFAULT_MODEL, key, base_url
        self._assumed = _Facts(context_tokens or (32_000 if base_url else 200_000))
        self._known: _Facts | None = None
        self._streams = 0

    @cached_property
    def _client(self) -> anthropic.AsyncAnthropic:
        # Given no key or address, the SDK would look for others in the environment and on disk.
        return anthropic.AsyncAnthropic(
            api_key=self._key or "none",
            base_url=self._base_url or "https://api.anthropic.com",
            http_client=anthropic.DefaultAioHttpClient(),
            open_telemetry=False,
            # Pings would keep a read timeout from ever firing, so callers watch for progress.
            timeout=httpx2.Timeout(None, connect=10),
        )

    def status(self) -> ModelStatus:
        return ModelStatus(self._name, is_local=False)

    def prepare(self) -> None:
        """A hosted model is always ready."""

    async def ready(self, emit: Emit) -> ModelStatus:
        return self.status()

    async def close(self) -> None:
        if client := self.__dict__.pop("_client", None):
            await client.close()

    async def context_tokens(self) -> int:
        return (await self._facts()).context_tokens

    def measure(self, conversation: Conversation) -> int:
        return _size(first_request(conversation))

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        request: Json = first_request(conversation) | {"cache_control": {"type": "ephemeral"}}
        if (await self._facts()).low_effort:
            request["output_config"] = {"effort": "low"}
        parser = SpeechParser(conversation.cast, emit)
        for _ in range(MOST_REQUESTS):
            response = await self._ask(request, REPLY_TOKENS, emit, parser)
            results = [_obey(call, response, conversation, emit) for call in response.calls]
            paused = response.usage.stop_reason == "pause_turn" and response.blocks
            if not (parser.wants_more or paused or (results and not parser.count)):
                break
            request["messages"] += [
                {"role": "assistant", "content": response.blocks},
                {"role": "user", "content": results or [text_block("Go on.")]},
            ]
        if not parser.count:
            raise ModelError(ErrorKind.EMPTY)

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        facts = await self._facts()
        config: Json = {"effort": "low"} if facts.low_effort else {}
        if facts.schemas:
            schema = anthropic.transform_schema(question.shape)
            config["format"] = {"type": "json_schema", "schema": schema}
        request = {
            "system": system_with_schema(question),
            "messages": [{"role": "user", "content": [text_block(question.text)]}],
            **({"output_config": config} if config else {}),
        }
        response = await self._ask(request, question.max_tokens + REPLY_TOKENS, emit, None)
        return read_reply(question, response.text)

    async def _facts(self) -> _Facts:
        if self._known is None:
            try:
                client = self._client.with_options(max_retries=0, timeout=10)
                self._known = self._read_facts(await client.models.retrieve(self._name))
            except anthropic.APIStatusError as error:
                # Other servers of this API need not have the route. Any other failure may pass.
                if error.status_code in (400, 404, 405, 501):
                    self._known = self._assumed
            except (*_BROKEN_LINK, ValueError):
                pass
        return self._known or self._assumed

    def _read_facts(self, info: object) -> _Facts:
        facts = info.model_dump(warnings=False) if isinstance(info, anthropic.BaseModel) else {}
        able = facts.get("capabilities") or {}
        return replace(
            self._assumed,
            context_tokens=facts.get("max_input_tokens") or self._assumed.context_tokens,
            reply_tokens=facts.get("max_tokens") or REPLY_TOKENS,
            low_effort=bool((able.get("effort") or {}).get("supported")),
            schemas=(able.get("structured_outputs") or {}).get("supported", True),
        )

    async def _ask(
        self, request: Json, reply_tokens: int, emit: Emit, parser: SpeechParser | None
    ) -> Response:
        """One request, tried again if the stream fails before a word of it is shown."""
        facts, size = self._known or self._assumed, _size(request)
        room = min(reply_tokens, facts.reply_tokens, max(facts.context_tokens - size, 256))
        body = request | {"model": self._name, "max_tokens": room, "stream": True}
        pauses = list(_RETRY_SECONDS)
        while True:
            response = Response(Usage(self._name), emit, parser)
            try:
                await self._stream(body, response, parser)
                return response
            except StreamError as failure:
                error = self._explain(200, failure.args[0])
                passing = error.kind in (ErrorKind.OVERLOADED, ErrorKind.RATE_LIMIT)
                if not (passing and pauses and response.usage.first_word_ms is None):
                    raise error from None
            finally:
                # A stream that is cut never reports its output, though that is still paid for.
                if not response.ended:
                    response.usage.output_tokens += response.characters // 4
                emit(response.usage)
            await asyncio.sleep(pauses.pop(0))

    async def _stream(self, body: Json, response: Response, parser: SpeechParser | None) -> None:
        if parser:
            parser.begin_request(response.usage)
        whole = False
        try:
            await self._read_events(body, response)
            if not response.ended:
                raise ModelError(ErrorKind.NETWORK, "Its reply broke off.")
            failures.check_stop_reason(response.usage.stop_reason)
            whole = True
        except anthropic.APIStatusError as error:
            raise self._explain(error.status_code, error.body) from None
        except _BROKEN_LINK:
            raise ModelError(ErrorKind.NETWORK) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ModelError(ErrorKind.MODEL, "Its reply is not that of a Messages API.") from None
        finally:
            # After a failure, words that were waiting for their speaker are not shown.
            if response.ended:
                response.end_block()
            if parser:
                parser.end_speech(complete=whole)

    async def _read_events(self, body: Json, response: Response) -> None:
        # Raw bytes, and a body that the SDK does not walk, cost a fraction of typed events.
        reply = await self._client.post(
            "/v1/messages", body=body, cast_to=httpx2.Response, stream=True
        )
        self._streams += 1
        try:
            async for chunk in reply.aiter_bytes():
                response.feed(chunk)
                if response.usage.first_word_ms is not None and not response.ended:
                    await pacing.rest(reply, streams=self._streams, last_read=len(chunk))
        finally:
            self._streams -= 1
            await reply.aclose()

    def _explain(self, status: int, body: object) -> ModelError:
        return failures.explain(status, body, model=self._name, key=self._key)


def _size(request: Json) -> int:
    return estimate_tokens(json.dumps(request, ensure_ascii=False, separators=(",", ":")))


def _obey(call: Json, response: Response, conversation: Conversation, emit: Emit) -> Json:
    """Act on a call, and return its result."""
    if call["id"] in response.dropped:
        return tool_result(call["id"], "That member is not seated, so nobody heard this.")
    if call["name"] == OFFER_TAYLOR and conversation.may_offer_taylor:
        emit(TaylorOffered())
        return tool_result(call["id"], "The founder will be asked. Carry on meanwhile.")
    if call["name"] == SWITCH_MODE and call["input"].get("mode") in conversation.modes:
        emit(ModeSwitched(call["input"]["mode"]))
    return tool_result(call["id"])
