"""What all hosted providers share: the tool loop, and trying a failed stream again."""

import asyncio
import json
from abc import abstractmethod
from dataclasses import replace

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Conversation, Emit, Json, Model, Question, Shape, Usage
from board.llm.parser import SpeechParser
from board.llm.reply import StreamedReply
from board.llm.request import ChatMessage, ChatRequest, first_request
from board.llm.tokens import estimate_tokens
from board.llm.tools import HEARD

MOST_REQUESTS = 6
# Thinking counts toward it, so it is well over the longest roundtable.
REPLY_TOKENS = 8000
_RETRY_SECONDS = (0.5, 1.5)
_PASSING = (ErrorKind.OVERLOADED, ErrorKind.RATE_LIMIT)


class HostedModel(Model):
    """A provider's adapter translates one request and one streamed response."""

    @abstractmethod
    def encode(self, request: ChatRequest) -> Json:
        """The request's body, in the provider's form."""

    @abstractmethod
    async def stream(self, body: Json, max_tokens: int, reply: StreamedReply) -> None:
        """Send `body` and fill in `reply`, or raise `ModelError`."""

    def measure(self, conversation: Conversation) -> int:
        return _size(self.encode(first_request(conversation)))

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        window = await self.context_tokens()
        request = first_request(conversation)
        tools = {tool.name: tool for tool in request.tools}
        parser = SpeechParser(conversation.cast, emit)
        for _ in range(MOST_REQUESTS):
            reply = await self._ask(request, window, REPLY_TOKENS, emit, parser)
            # Another request costs time and money, so one is made only if there is more to say.
            paused = reply.usage.stop_reason == "pause_turn" and reply.original
            goes_on = parser.wants_more or paused or (reply.calls and not parser.count)
            calls = []
            for call in reply.calls:
                tool = tools.get(call.name)
                result = await tool.handler(call.arguments, emit) if tool else HEARD
                calls.append(replace(call, result=result))
                goes_on = goes_on or tool in conversation.tools
            if not goes_on:
                break
            request.messages.append(ChatMessage("assistant", [reply.text], calls, reply.original))
            request.messages.append(ChatMessage("user", [] if calls else ["Go on."]))
        if not parser.count:
            raise ModelError(ErrorKind.EMPTY)

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        window = await self.context_tokens()
        messages = [ChatMessage("user", [question.text])]
        request = ChatRequest([question.system_with_schema], messages, schema=question.shape)
        reply = await self._ask(request, window, question.max_tokens + REPLY_TOKENS, emit, None)
        return question.read(reply.text)

    async def _ask(
        self, request: ChatRequest, window: int, most: int, emit: Emit, parser: SpeechParser | None
    ) -> StreamedReply:
        body = self.encode(request)
        max_tokens = min(most, max(window - _size(body), 256))
        pauses = list(_RETRY_SECONDS)
        while True:
            reply = StreamedReply(Usage(self.status().name), emit, parser)
            if parser:
                parser.begin_request(reply.usage)
            try:
                await self.stream(body, max_tokens, reply)
                reply.check_complete()
                return reply
            except ModelError as error:
                # An SDK retries a refusal, but not an error inside a stream that has opened.
                # Once a word has been shown, a second try would repeat it.
                passing = reply.opened and error.kind in _PASSING
                if not (passing and pauses and reply.usage.first_word_ms is None):
                    raise
            finally:
                reply.close()
            await asyncio.sleep(pauses.pop(0))


def _size(body: Json) -> int:
    return estimate_tokens(json.dumps(body, ensure_ascii=False, separators=(",", ":")))
