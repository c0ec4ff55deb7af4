"""One exchange on the embedded model. Code picks who speaks, and each speech is one request."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import (
    FACILITATOR,
    Conversation,
    Disposition,
    MemberPosition,
    ModeSwitched,
    TaylorOffered,
    Usage,
)
from board.llm.local import grammar, outline, speeches
from board.llm.local.client import Client
from board.llm.local.cues import Cue, unaddressed
from board.llm.local.positions import moved, standing_position
from board.llm.local.reading import News, news_in
from board.llm.local.voices import speaking_order
from board.llm.local.wording import message
from board.llm.parser import SpeechParser

SPEECH_TOKENS = 240
_SENTENCE_BREAK = re.compile(r"(?<=[.?!]) |(?<=[。？！])")


class Meeting:
    def __init__(self, conversation: Conversation, client: Client) -> None:
        self._conversation = conversation
        self._client = client
        self._parser = SpeechParser(conversation.cast, client.emit)
        self._stances: list[str] = []

    async def hold(self) -> None:
        conversation = self._conversation
        order = speaking_order(conversation)
        advisers = [member for member in order if member.key != FACILITATOR]
        standing = {member: standing_position(member.key, conversation.turns) for member in order}
        news = await self._news() if any(standing.values()) else News.OTHER_PLAN
        for member in order:
            before = None if news == News.OTHER_PLAN else standing[member]
            cue = Cue(conversation, member, heard=tuple(self._stances))
            cue = replace(cue, is_first=member in advisers[:1], is_last=member in advisers[-1:])
            if before:
                side = moved(before.disposition, news, conversation.turns)
                cue = replace(cue, side=side, news=news)
            await self._speak(cue, before)
        if not self._parser.count:
            raise ModelError(ErrorKind.EMPTY)
        if conversation.may_offer_taylor and conversation.seems_personal:
            self._client.emit(TaylorOffered())
        if conversation.setting.occasion in conversation.modes and not self._client.is_tiny:
            await self._choose_mode()

    async def _news(self) -> News:
        """A tiny model cannot tell, so its members take a side afresh each time."""
        if self._client.is_tiny:
            return News.OTHER_PLAN
        *earlier, turn = self._conversation.turns
        plan = next((past for past in reversed(earlier) if past.check_facts), earlier[0])
        text, plan_text = (unaddressed(said.text) for said in (turn, plan))
        return await news_in(self._client, text, plan=plan_text)

    async def _speak(self, cue: Cue, before: MemberPosition | None) -> None:
        member = cue.member
        tiny = self._client.is_tiny
        ask = speeches.tiny_messages_for if tiny else speeches.messages_for
        messages = ask(cue)
        given = "\n".join(sent["content"] for sent in messages)
        held = grammar.held_to(outline.form_for(cue, tiny=tiny), given)

        parser = self._parser
        usage = Usage(self._client.name)
        parser.begin_request(usage)
        parser.begin_call()
        opening = {"speaker_key": member.key, "handoff_reason": cue.voice.looks_at}
        parser.call_json(json.dumps(opening))
        spoken = FirstLine(member.name, partial(parser.field_text, "speech"))
        try:
            reply = await self._client.complete(
                messages, held, SPEECH_TOKENS, usage=usage, on_text=spoken.add
            )
            parser.field_end("speech")
            position = self._position(cue, before, spoken.text, reply)
            self._stances.append(position.stance)
            parser.call_json(json.dumps(asdict(position)))
        except ModelError as error:
            # If the model runs on, its words stand with no position, and the next member speaks.
            if error.kind != ErrorKind.CUT_OFF:
                raise
        finally:
            parser.end_call()

    def _position(
        self, cue: Cue, before: MemberPosition | None, speech: str, reply: str
    ) -> MemberPosition:
        """A member's advice is their stance, and unless they are for it, their point is a worry."""
        if before and cue.news == News.NONE:
            return replace(before, changed_because="")
        sentences = _SENTENCE_BREAK.split(speech.strip())
        if cue.chairs:
            return MemberPosition(sentences[-1] if cue.finding else sentences[0])
        first, last_but_one = sentences[0], sentences[-2:][0]
        # News is met with a reaction first, and the advice follows.
        stance, point = (last_but_one, first) if before else (first, last_but_one)
        if before and cue.news == News.GOOD:
            point = before.concern
        side = cue.side or outline.VERDICTS[grammar.lines_of(reply)[-1]]
        concern = "" if side == Disposition.SUPPORTIVE else point
        changed = before and side != before.disposition
        because = unaddressed(self._conversation.turns[-1].text) if changed else ""
        return MemberPosition(stance, concern, side, because)

    async def _choose_mode(self) -> None:
        conversation = self._conversation
        now = conversation.setting.occasion
        phrases = {f"I will stay {now.replace('_', ' ')}.": now}
        for mode in set(conversation.modes) - {now}:
            phrases[f"You asked me to be {mode.replace('_', ' ')}."] = mode
        asked = f"Did I ask you for another manner? Answer with one of: {' '.join(sorted(phrases))}"
        shared = speeches.shared_messages(conversation, conversation.turns[:-1])
        messages = [*shared, message("user", f"{conversation.turns[-1].text}\n\n{asked}")]
        mode = phrases[await self._client.choose(messages, list(phrases))]
        if mode != now:
            self._client.emit(ModeSwitched(mode))


class FirstLine:
    """Passes on a reply's first line as the speech, without the speaker's name in front."""

    def __init__(self, name: str, on_text: Callable[[str], None]) -> None:
        leads = (name, f"{name} here", f"As {name}", f"I'm {name}", f"I am {name}")
        self._leads = [f"{lead}{mark} " for lead in leads for mark in ",."]
        self._on_text = on_text
        self._reply = ""
        self.text = ""

    def add(self, piece: str) -> None:
        self._reply += piece
        line = self._reply.lstrip().partition("\n")[0]
        if any(lead.startswith(line) for lead in self._leads):
            return
        line = line.removeprefix(next(filter(line.startswith, self._leads), ""))
        line = line[:1].upper() + line[1:]
        self._on_text(line[len(self.text) :])
        self.text = line
