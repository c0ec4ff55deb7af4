"""The embedded adapter. Code picks who speaks, and each speech is asked for in one voice alone.

A small model writes far better prose outside JSON than inside it. So a speech is two requests,
its words and then its position, which are joined here into one `switch_speaker` record.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import aiohttp

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import (
    FACILITATOR,
    Disposition,
    Emit,
    Event,
    Finished,
    ModeSwitched,
    Question,
    Shape,
    Solo,
    Status,
    Talk,
    TaylorOffered,
    Usage,
    Words,
    Working,
)
from board.llm.local import catalogue, grammar
from board.llm.local.engine import Engine
from board.llm.material import defused
from board.llm.parser import SpeechParser
from board.llm.replies import read_reply, system_with_schema
from board.llm.tokens import estimate_tokens

Json = dict[str, Any]

SPEECH_TOKENS, POSITION_TOKENS = 320, 200
_SAMPLING = {"temperature": 0.6, "min_p": 0.1, "repeat_penalty": 1.1, "dry_multiplier": 0.6}
# A lone space comes before a digit. When the grammar then forbids that, half a word follows.
_NO_LONE_SPACE = {"logit_bias": [[" ", -8]]}
_SUM_UP = "Sum up your advice in one line, and the main risk in another."


class LocalModel:
    def __init__(self, *, name: str, store: Path, context_tokens: int) -> None:
        self._names = (name,) if name else catalogue.default_names()
        self._context_tokens = context_tokens or 8192
        self.engine = Engine(self._names, store, self._context_tokens)

    def status(self) -> Status:
        progress, wanted = self.engine.progress, self._names[0]
        stands_in = progress.name != wanted and not progress.problem
        return Status(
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

    async def close(self) -> None:
        self.engine.stop()

    async def context_tokens(self) -> int:
        return self._context_tokens

    def measure(self, talk: Talk) -> int:
        prompts = (_messages(talk, solo, [], tiny=False) for solo in talk.solos())
        longest = max(estimate_tokens(json.dumps(each, ensure_ascii=False)) for each in prompts)
        return longest + SPEECH_TOKENS * (len(talk.solos()) - 1)

    async def discuss(self, talk: Talk, emit: Emit) -> None:
        await self.engine.address(emit)
        said: list[str] = []
        stances: list[str] = []

        def listen(event: Event) -> None:
            if isinstance(event, Words):
                said[-1] += event.text
            elif isinstance(event, Finished):
                stances.append(event.position.stance)
            emit(event)

        parser = SpeechParser(talk.cast, listen)
        tiny = self.status().is_tiny
        for solo in talk.solos():
            # A tiny model copies whatever it has just read, so it hears at most the stances.
            heard = [*said] if not tiny else [*stances] if solo.responds else []
            said.append(f"{solo.name}: ")
            await self._speak(talk, solo, _messages(talk, solo, heard, tiny), parser, emit)
        if not parser.count:
            raise ModelError(ErrorKind.EMPTY)
        if talk.may_offer_taylor and talk.seems_personal:
            emit(TaylorOffered())

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape:
        await self.engine.address(emit)
        # The schema binds either way, and a tiny model would only copy it from the prompt.
        system = question.system if self.status().is_tiny else system_with_schema(question)
        request = {
            "messages": [_message("system", system), _message("user", question.text)],
            "max_tokens": question.max_tokens,
            **_held_to(question.shape.model_json_schema()),
        }
        usage = Usage(self.status().name)
        reply = await self._complete(request, usage, emit, lambda _: emit(Working()))
        if usage.stop_reason == "max_tokens":
            raise ModelError(ErrorKind.CUT_OFF)
        return read_reply(question, reply)

    async def _speak(
        self, talk: Talk, solo: Solo, messages: list[Json], parser: SpeechParser, emit: Emit
    ) -> None:
        status, users_words = self.status(), " ".join(turn.text for turn in talk.turns)
        speak: Json = {"messages": messages, "max_tokens": SPEECH_TOKENS}
        sum_up = {"max_tokens": POSITION_TOKENS, **_held_to(_position_schema(talk, solo))}
        if status.is_tiny:
            speak |= {
                "grammar": grammar.speech_grammar(solo.openings, users_words),
                **_NO_LONE_SPACE,
            }
            sum_up = {
                **_NO_LONE_SPACE,
                "max_tokens": POSITION_TOKENS,
                "grammar": grammar.position_grammar(
                    users_words, takes_sides=solo.speaker != FACILITATOR
                ),
            }

        usage = Usage(status.name)
        parser.begin_request(usage)
        parser.begin_call()
        opening = {"speaker_key": solo.speaker, "handoff_reason": solo.handoff_reason, "speech": ""}
        parser.call_json(json.dumps(opening).removesuffix('"}'))
        try:
            speech = await self._complete(
                speak, usage, emit, lambda piece: parser.call_json(json.dumps(piece)[1:-1])
            )
            if usage.stop_reason == "max_tokens":
                return
            parser.call_json('", "floor": "user"}')
            sum_up["messages"] = [
                *messages,
                _message("assistant", speech),
                _message("user", _SUM_UP),
            ]
            await self._complete(sum_up, Usage(status.name), emit, parser.call_json)
        finally:
            fields = parser.end_call()
        if fields.get("turned_personal") == "yes":
            emit(TaylorOffered())
        if fields.get("next_mode") in talk.modes:
            emit(ModeSwitched(fields["next_mode"]))

    async def _complete(
        self, request: Json, usage: Usage, emit: Emit, on_text: Callable[[str], None]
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
                        if piece := _read_chunk(json.loads(line[6:]), usage):
                            text += piece
                            on_text(piece)
                        else:
                            emit(Working())
        except aiohttp.ClientError:
            usage.stop_reason = ""
        finally:
            emit(usage)
        if not usage.stop_reason:
            raise ModelError(ErrorKind.NETWORK, "Its process ended, and will be started again.")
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


def _message(role: str, text: str) -> Json:
    return {"role": role, "content": text.replace("<|", "‹|")}


def _held_to(schema: Json) -> Json:
    return {"response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}


def _messages(talk: Talk, solo: Solo, heard: list[str], tiny: bool) -> list[Json]:
    """The session as one member lived it: their own speeches are the assistant's turns."""
    messages = [_message("system", solo.short_system if tiny else solo.system)]

    def add(role: str, text: str) -> None:
        if messages[-1]["role"] == role:
            text = f"{messages.pop()['content']}\n\n{text}"
        messages.append(_message(role, text))

    for turn in talk.turns:
        add("user", defused(turn.text))
        for spoken in turn.speeches:
            if spoken.speaker == solo.speaker:
                add("assistant", spoken.text)
            elif not tiny:
                add("user", f"{spoken.name}: {spoken.text}")
    for words in heard:
        add("user", words)
    if not tiny and talk.turns[-1].reminder:
        add("user", f"({talk.turns[-1].reminder})")
    return messages


def _position_schema(talk: Talk, solo: Solo) -> Json:
    """The rest of the record, with fields in place of the other tools."""
    line = {"type": "string", "maxLength": 160}
    fields: Json = {"stance": line, "concern": line, "disposition": {"enum": list(Disposition)}}
    if solo.speaker == FACILITATOR and talk.may_offer_taylor:
        fields["turned_personal"] = {"enum": ["no", "yes"]}
    if talk.modes:
        fields["next_mode"] = {"enum": ["same", *talk.modes]}
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}
