"""The embedded adapter. Code picks who speaks, and each speech is asked for in one voice alone.

A small model writes far better prose outside JSON than inside it. So a speech is two requests,
its words and then its position, which are joined here into one `switch_speaker` record.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import aiohttp

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import (
    FACILITATOR,
    Conversation,
    Emit,
    Heartbeat,
    Json,
    ModelStatus,
    ModeSwitched,
    Question,
    Shape,
    SpeakerPrompt,
    TaylorOffered,
    Usage,
)
from board.llm.local import catalogue, grammar
from board.llm.local.engine import Engine
from board.llm.local.messages import as_record, message, messages_for, position_schema
from board.llm.parser import SpeechParser
from board.llm.tokens import estimate_tokens

SPEECH_TOKENS = 320
POSITION_TOKENS = 240
_SAMPLING = {"temperature": 0.6, "min_p": 0.1, "repeat_penalty": 1.1, "dry_multiplier": 0.6}


class LocalModel:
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
        await self.engine.address(emit)
        return self.status()

    async def close(self) -> None:
        self.engine.stop()

    async def context_tokens(self) -> int:
        return self._context_tokens

    def measure(self, conversation: Conversation) -> int:
        prompts = conversation.speaker_prompts()
        chats = (messages_for(conversation, prompt, [], tiny=False) for prompt in prompts)
        longest = max(estimate_tokens(json.dumps(chat, ensure_ascii=False)) for chat in chats)
        return longest + SPEECH_TOKENS * (len(prompts) - 1)

    async def discuss(self, conversation: Conversation, emit: Emit) -> None:
        await self.ready(emit)
        parser = SpeechParser(conversation.cast, emit)
        for prompt in conversation.speaker_prompts():
            await self._speak(conversation, prompt, parser, emit)
        if not parser.count:
            raise ModelError(ErrorKind.EMPTY)
        if conversation.may_offer_taylor and conversation.seems_personal:
            emit(TaylorOffered())

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        status = await self.ready(emit)
        # The schema binds either way, and a tiny model would only copy it from the prompt.
        system = question.system if status.is_tiny else question.system_with_schema
        messages = [message("system", system), message("user", question.text)]
        request = {"messages": messages, "max_tokens": question.max_tokens}
        held = _held_to(question.shape.model_json_schema())
        return question.read(await self._complete(request | held, Usage(status.name), emit))

    async def _speak(
        self, conversation: Conversation, prompt: SpeakerPrompt, parser: SpeechParser, emit: Emit
    ) -> None:
        status = self.status()
        messages = messages_for(conversation, prompt, parser.stances, tiny=status.is_tiny)
        request: Json = {"messages": messages, "max_tokens": SPEECH_TOKENS}
        if status.is_tiny:
            request |= grammar.speech_grammar(prompt.openings, conversation.turns)
        usage = Usage(status.name)
        parser.begin_request(usage)
        parser.begin_call()
        opening = {"speaker_key": prompt.speaker, "handoff_reason": prompt.handoff_reason}
        parser.call_json(json.dumps(opening))
        try:
            text = await self._complete(request, usage, emit, partial(parser.field_text, "speech"))
            parser.field_end("speech")
            chat = [*messages, message("assistant", text)]
            parser.call_json(await self._position(conversation, prompt, chat, emit))
        except ModelError as error:
            # If the model runs on, its words stand with no position, and the next member speaks.
            if error.kind != ErrorKind.CUT_OFF:
                raise
        finally:
            fields = parser.end_call()
        if fields.get("turned_personal") == "yes":
            emit(TaylorOffered())
        if fields.get("next_mode") in conversation.modes:
            emit(ModeSwitched(fields["next_mode"]))

    async def _position(
        self, conversation: Conversation, prompt: SpeakerPrompt, chat: list[Json], emit: Emit
    ) -> str:
        """The record's other fields, as JSON."""
        status = self.status()
        if status.is_tiny:
            asked = grammar.SUM_UP
            takes_sides = prompt.speaker != FACILITATOR
            held = grammar.position_grammar(conversation.turns, takes_sides=takes_sides)
        else:
            asked = prompt.position_request
            held = _held_to(position_schema(conversation, prompt))
        request = {"messages": [*chat, message("user", asked)], "max_tokens": POSITION_TOKENS}
        reply = await self._complete(request | held, Usage(status.name), emit)
        return grammar.without_lead_in(reply) if status.is_tiny else as_record(reply)

    async def _complete(
        self, request: Json, usage: Usage, emit: Emit, on_text: Callable[[str], None] | None = None
    ) -> str:
        url = f"{await self.engine.address(emit)}/v1/chat/completions"
        body = {
            **_SAMPLING,
            "stream": True,
            "stream_options": {"include_usage": True},
            "return_progress": True,
            "chat_template_kwargs": {"enable_thinking": False},
            **request,
        }
        headers = {"Authorization": f"Bearer {self.engine.key}"}
        text = ""
        try:
            # A new connection each time: the server may drop a kept one after a stream.
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as client,
                client.post(url, json=body, headers=headers) as reply,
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
                            emit(Heartbeat())
        except aiohttp.ClientError:
            usage.stop_reason = ""
        finally:
            emit(usage)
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


def _held_to(schema: Json) -> Json:
    return {"response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}
