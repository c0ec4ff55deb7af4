"""The embedded model, behind the same interface as a hosted one."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from board.llm.errors import ModelError
from board.llm.interface import (
    AmountRole,
    BallotSubject,
    Conversation,
    DraftSubject,
    Emit,
    Model,
    ModelStatus,
    Question,
    Shape,
)
from board.llm.local import catalogue, reading, speeches
from board.llm.local.ballots import cast_ballot
from board.llm.local.client import Client
from board.llm.local.cues import Cue
from board.llm.local.drafts import write_draft
from board.llm.local.engine import Engine
from board.llm.local.meeting import SPEECH_TOKENS, Meeting
from board.llm.local.voices import speaking_order
from board.llm.local.wording import message
from board.llm.tokens import estimate_tokens


class LocalModel(Model):
    def __init__(self, *, name: str, store: Path, context_tokens: int) -> None:
        self._names = (name,) if name else catalogue.default_names(store)
        self._context_tokens = context_tokens or 8192
        self.engine = Engine(self._names, store, self._context_tokens)
        self._store = store
        self._warming: asyncio.Task[None] | None = None
        self._working = 0

    def status(self) -> ModelStatus:
        progress = self.engine.progress
        wanted = self._names[0]
        is_same = (wanted, progress.name) == (catalogue.READY, catalogue.CONVERTED)
        stands_in = progress.name != wanted and not (is_same or progress.problem)
        return ModelStatus(
            progress.name,
            is_local=True,
            is_tiny=catalogue.is_tiny(progress.name),
            activity=progress.activity,
            percent=progress.percent,
            note=f"{wanted} could not be downloaded, so this one stands in." if stands_in else "",
            problem=progress.problem,
        )

    def prepare(self) -> None:
        self.engine.start()

    async def ready(self, emit: Emit) -> ModelStatus:
        await self.engine.address(emit)
        return self.status()

    async def close(self) -> None:
        self.engine.stop()

    async def context_tokens(self) -> int:
        return self._context_tokens

    def measure(self, conversation: Conversation) -> int:
        order = speaking_order(conversation)
        ask = speeches.tiny_messages_for if self.status().is_tiny else speeches.messages_for
        chats = (ask(Cue(conversation, member)) for member in order)
        longest = max(sum(estimate_tokens(sent["content"]) + 9 for sent in chat) for chat in chats)
        return longest + SPEECH_TOKENS

    async def warm(self, conversation: Conversation) -> None:
        # It would push out what running work has read, and a tiny model reads in no time.
        if self._working or (self._warming and not self._warming.done()) or self.status().is_tiny:
            return
        if self.engine.progress.url or catalogue.weights_at_hand(self._names[0], self._store):
            self._warming = asyncio.create_task(self._read_ahead(conversation))
            await asyncio.wait([self._warming])

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        async with self._client(emit) as client:
            await Meeting(conversation, client).hold()

    async def label_amounts(
        self, text: str, amounts: Sequence[str], emit: Emit
    ) -> list[AmountRole] | None:
        async with self._client(emit) as client:
            return None if client.is_tiny else await reading.label_amounts(client, text, amounts)

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        async with self._client(emit) as client:
            match question.subject:
                case BallotSubject() as ballot:
                    return question.shape.model_validate(await cast_ballot(client, ballot))
                case DraftSubject() as draft:
                    return question.shape.model_validate(await write_draft(client, draft))
            return question.read(await _as_json(client, question))

    @asynccontextmanager
    async def _client(self, emit: Emit) -> AsyncIterator[Client]:
        """Reading ahead gives way. The server keeps as much as it had read."""
        if self._warming and not self._warming.done():
            self._warming.cancel()
        self._working += 1
        try:
            await self.engine.address(emit)
            yield Client(self.engine, emit)
        finally:
            self._working -= 1

    async def _read_ahead(self, conversation: Conversation) -> None:
        client = Client(self.engine, lambda _: None)
        talk = [*speeches.shared_messages(conversation, conversation.turns), message("user", "")]
        # The server keeps all three. The talk is the most needed, so it is read first.
        for chat in (talk, *(reading.with_examples(task, "") for task in ("news", "amounts"))):
            # One token is asked for, so the reply is always cut off. Any other error will
            # come again, to the exchange, which can show it.
            with suppress(ModelError):
                await client.complete(chat, {}, 1)


async def _as_json(client: Client, question: Question[Any]) -> str:
    # The schema binds either way, and a tiny model would only copy it from the prompt.
    system = question.system if client.is_tiny else question.system_with_schema
    messages = [message("system", system), message("user", question.text)]
    schema = {"schema": question.shape.model_json_schema()}
    held = {"response_format": {"type": "json_schema", "json_schema": schema}}
    return await client.complete(messages, held, question.max_tokens)
