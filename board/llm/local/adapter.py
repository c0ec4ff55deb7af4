"""The embedded model, behind the same interface as a hosted one."""

from collections.abc import Sequence
from pathlib import Path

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
from board.llm.local.drafts import write_draft
from board.llm.local.engine import Engine
from board.llm.local.meeting import SPEECH_TOKENS, Meeting
from board.llm.local.voices import speaking_order
from board.llm.local.wording import message
from board.llm.tokens import estimate_tokens


class LocalModel(Model):
    def __init__(self, *, name: str, store: Path, context_tokens: int) -> None:
        self._names = (name,) if name else catalogue.default_names()
        self._context_tokens = context_tokens or 8192
        self.engine = Engine(self._names, store, self._context_tokens)

    def status(self) -> ModelStatus:
        progress = self.engine.progress
        wanted = self._names[0]
        stands_in = progress.name != wanted and not progress.problem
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
        await self._client(emit)
        return self.status()

    async def close(self) -> None:
        self.engine.stop()

    async def context_tokens(self) -> int:
        return self._context_tokens

    def measure(self, conversation: Conversation) -> int:
        order = speaking_order(conversation)
        ask = speeches.tiny_messages_for if self.status().is_tiny else speeches.messages_for
        chats = (ask(conversation, speeches.Cue(member)) for member in order)
        longest = max(sum(estimate_tokens(sent["content"]) + 9 for sent in chat) for chat in chats)
        return longest + SPEECH_TOKENS

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        await Meeting(conversation, await self._client(emit)).hold()

    async def label_amounts(
        self, text: str, amounts: Sequence[str], emit: Emit
    ) -> list[AmountRole] | None:
        if self.status().is_tiny:
            return None
        client = await self._client(emit)
        if client.is_tiny:
            return None
        return await reading.label_amounts(client, text, amounts) if amounts else []

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        client = await self._client(emit)
        match question.subject:
            case BallotSubject() as ballot:
                return question.shape.model_validate(await cast_ballot(client, ballot))
            case DraftSubject() as draft:
                return question.shape.model_validate(await write_draft(client, draft))
        # The schema binds either way, and a tiny model would only copy it from the prompt.
        system = question.system if client.is_tiny else question.system_with_schema
        messages = [message("system", system), message("user", question.text)]
        schema = {"schema": question.shape.model_json_schema()}
        held = {"response_format": {"type": "json_schema", "json_schema": schema}}
        return question.read(await client.complete(messages, held, question.max_tokens))

    async def _client(self, emit: Emit) -> Client:
        await self.engine.address(emit)
        return Client(self.engine, emit)
