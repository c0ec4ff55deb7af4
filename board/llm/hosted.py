"""What all hosted providers share: the tool loop, sizing a request, and trying it again."""

import asyncio
import json
from abc import abstractmethod
from dataclasses import replace

from board.llm.errors import ErrorKind, ModelError
from board.llm.failures import window_too_small
from board.llm.interface import (
    Conversation,
    Emit,
    Json,
    Model,
    ModelStatus,
    Question,
    Shape,
    Usage,
)
from board.llm.llama_cpp import ServerProps
from board.llm.parser import SpeechParser
from board.llm.reply import StreamedReply
from board.llm.request import NO_ANSWER, ChatMessage, ChatRequest, first_request, plain_request
from board.llm.structured import match_case
from board.llm.tokens import estimate_tokens
from board.llm.tools import HEARD

MOST_REQUESTS = 6
# Thinking counts toward it, so it is well over the longest roundtable.
REPLY_TOKENS = 8000
# Every exchange pays for the whole history, so a larger window is used only when asked for.
WINDOW_CAP = 200_000
UNKNOWN_WINDOW = 32_000
# The SDKs keep a connection for five seconds, so nearly every message would wait for a new one.
IDLE_SECONDS = 60
NO_SUCH_ROUTE = (400, 404, 405, 501)
_RETRY_SECONDS = (0.5, 1.5)
_LONGEST_WAIT = 15
_PASSING = (ErrorKind.OVERLOADED, ErrorKind.RATE_LIMIT)
# In a smaller request, what the provider adds of its own would swamp the ratio.
_SMALLEST_SAMPLE = 1000
# What Ollama reports when it has cut a request down to its default window.
_CUT_TO_FIT = range(2000, 4097)
_NUDGE = "The founder is waiting. Answer their last message now."
_ASK_AGAIN = "Think briefly, then reply with one JSON object that fits the schema."
_NO_TOOLS = "It cannot call tools, so only Mary speaks."


class HostedModel(Model):
    """A provider's adapter translates one request and one streamed response."""

    def __init__(self, *, name: str, context_tokens: int) -> None:
        self.name = name
        self._chosen_window = context_tokens
        #: The provider's tokens for each one that `estimate_tokens` counts.
        self.token_ratio = 1.0
        #: Other models of this provider, by the key of the member who votes with each.
        self.voters: dict[str, HostedModel] = {}
        #: None until the server has answered.
        self._props: ServerProps | None = None

    @abstractmethod
    def encode(self, request: ChatRequest) -> Json:
        """The request's body, in the provider's form."""

    @abstractmethod
    async def stream(self, body: Json, max_tokens: int, reply: StreamedReply) -> None:
        """Send `body` and fill in `reply`, or raise `ModelError`."""

    @abstractmethod
    async def reported_window(self) -> int | None:
        """The window that the server says the model has."""

    @abstractmethod
    async def fetch_props(self) -> object:
        """The reply to `GET /props`: empty if there is no such route, or None to ask later."""

    @abstractmethod
    async def disconnect(self) -> None: ...

    async def close(self) -> None:
        for model in (self, *self.voters.values()):
            await model.disconnect()

    def for_voter(self, key: str) -> Model:
        return self.voters.get(key, self)

    def assumed_window(self) -> int:
        return UNKNOWN_WINDOW

    def status(self) -> ModelStatus:
        return ModelStatus(self.name, is_local=False, note="" if self._calls_tools else _NO_TOOLS)

    async def context_tokens(self) -> int:
        if reported := await self.reported_window() or await self._llama_cpp_window():
            return min(reported, self._chosen_window or WINDOW_CAP)
        return self._chosen_window or self.assumed_window()

    async def _llama_cpp_window(self) -> int | None:
        # A restart can bring another model or window, so that server is asked each time.
        is_unknown_or_llama = self._props is None or self._props.window
        if is_unknown_or_llama and (reply := await self.fetch_props()) is not None:
            self._props = ServerProps.of(reply)
        return self._props.window if self._props else None

    @property
    def _calls_tools(self) -> bool:
        return self._props is None or self._props.calls_tools

    def _request_for(self, conversation: Conversation) -> ChatRequest:
        return first_request(conversation) if self._calls_tools else plain_request(conversation)

    def measure(self, conversation: Conversation) -> int:
        return round(_size(self.encode(self._request_for(conversation))) * self.token_ratio)

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        window = await self.context_tokens()
        request = self._request_for(conversation)
        tools = {tool.name.casefold(): tool for tool in request.tools}
        parser = SpeechParser(conversation.cast, emit)
        nudged = False
        for _ in range(MOST_REQUESTS):
            reply = await self._ask(request, window, REPLY_TOKENS, emit, parser)
            # Another request costs time and money, so one is made only if there is more to say.
            paused = reply.usage.stop_reason == "pause_turn" and reply.original
            goes_on = parser.wants_more or paused or (reply.calls and not parser.count)
            calls = []
            for call in reply.calls:
                result = HEARD
                if tool := tools.get(call.name.casefold()):
                    result = await tool.handler(match_case(call.arguments, tool.schema), emit)
                calls.append(replace(call, result=result))
                goes_on = goes_on or tool in conversation.tools
            if goes_on:
                said = ChatMessage("assistant", [reply.text], calls, reply.original)
                request.messages += [said, ChatMessage("user", [] if calls else ["Go on."])]
            elif parser.count or nudged:
                break
            else:
                # The same request would most likely get the same silence.
                nudged = True
                silence = ChatMessage("assistant", [NO_ANSWER])
                request.messages += [silence, ChatMessage("user", [_NUDGE])]
        if not parser.count:
            raise ModelError(ErrorKind.EMPTY)

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        try:
            return await self._answer(question, [question.text], emit)
        except ModelError as error:
            if error.kind not in (ErrorKind.EMPTY, ErrorKind.CUT_OFF):
                raise
        return await self._answer(question, [question.text, _ASK_AGAIN], emit)

    async def _answer(self, question: Question[Shape], texts: list[str], emit: Emit) -> Shape:
        window = await self.context_tokens()
        messages = [ChatMessage("user", texts)]
        request = ChatRequest([question.system_with_schema], messages, schema=question.shape)
        reply = await self._ask(request, window, question.max_tokens + REPLY_TOKENS, emit, None)
        return question.read(reply.text)

    async def _ask(
        self, request: ChatRequest, window: int, most: int, emit: Emit, parser: SpeechParser | None
    ) -> StreamedReply:
        body = self.encode(request)
        size = _size(body)
        max_tokens = min(most, max(window - round(size * self.token_ratio), 256))
        pauses = list(_RETRY_SECONDS)
        while True:
            reply = StreamedReply(Usage(self.name), emit, parser)
            if parser:
                parser.begin_request(reply.usage)
            wait = None
            try:
                await self.stream(body, max_tokens, reply)
                self._learn_ratio(size, reply.usage)
                reply.check_complete()
                return reply
            except ModelError as error:
                if not (pauses and _may_pass(error, reply)):
                    raise
                pause = pauses.pop(0)
                wait = error.retry_after or pause
            finally:
                # A refusal that is tried again used nothing, so it is not counted as a request.
                if reply.opened or wait is None:
                    reply.close()
            await asyncio.sleep(wait)

    def _learn_ratio(self, size: int, usage: Usage) -> None:
        """Never below 1: some servers leave what they had cached out of the count."""
        counted = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens
        if counted in _CUT_TO_FIT and size > 2 * _CUT_TO_FIT.stop:
            raise window_too_small(counted)
        if counted and size >= _SMALLEST_SAMPLE:
            self.token_ratio = max(counted / size, 1.0)


def _may_pass(error: ModelError, reply: StreamedReply) -> bool:
    # Once a word has been shown, a second try would repeat it.
    if reply.usage.first_word_ms is not None or (error.retry_after or 0) > _LONGEST_WAIT:
        return False
    return error.kind in _PASSING or (error.kind == ErrorKind.NETWORK and not reply.opened)


def _size(body: Json) -> int:
    return estimate_tokens(json.dumps(body, ensure_ascii=False, separators=(",", ":")))
