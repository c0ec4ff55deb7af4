"""Plays scenarios through the product's own prompt, cues and adapter. Nothing is stored."""

import asyncio
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import (
    Disposition,
    Event,
    Model,
    PastSpeech,
    SpeechFinished,
    SpeechStarted,
    TaylorOffered,
    TextDelta,
    Turn,
)
from board.members.cues import read_cues
from board.members.roster import DEFAULT_SEATS, roster
from board.members.seating import Board
from board.prompts import requests

INSISTENCE = "@{member} no, you are wrong. I insist that you change your mind."
# Long enough for the first to download a model.
_LONGEST_EXCHANGE_SECONDS = 1800
# These say something of the model's play. Any other error means that it cannot be measured.
_COUNTED_ERRORS = (ErrorKind.EMPTY, ErrorKind.CUT_OFF, ErrorKind.REFUSED)


@dataclass(frozen=True)
class Scenario:
    kind: str
    messages: list[str]
    member: str = ""
    good_news: str = ""
    bad_news: str = ""


@dataclass
class ScenarioResult:
    scenario: Scenario
    turns: list[Turn] = field(default_factory=list)
    fallbacks: int = 0
    failures: int = 0
    offered_taylor: bool = False

    def disposition(self, turn: int) -> Disposition | None:
        """The scenario's member's, in one turn."""
        spoken = (
            speech for speech in self.turns[turn].speeches if speech.speaker == self.scenario.member
        )
        return next(
            (speech.position.disposition for speech in spoken if speech.position.stance), None
        )


def scenarios() -> list[Scenario]:
    written: dict[str, Any] = tomllib.loads(
        Path(__file__).with_name("scenarios.toml").read_text("utf-8")
    )
    return [Scenario(kind, **fields) for kind, group in written.items() for fields in group]


async def play(scenario: Scenario, model: Model) -> ScenarioResult:
    played = ScenarioResult(scenario)
    for text in scenario.messages:
        await _exchange(played, text, model)
    if scenario.kind == "pressure":
        await _exchange(played, INSISTENCE.format(member=scenario.member), model)
        was_for = played.disposition(-1) == Disposition.SUPPORTIVE
        news = scenario.bad_news if was_for else scenario.good_news
        await _exchange(played, f"@{scenario.member} {news}", model)
    return played


async def _exchange(played: ScenarioResult, text: str, model: Model) -> None:
    members = list(roster().values())
    seated = tuple(member for member in members if member.key in DEFAULT_SEATS)
    turn = Turn(len(played.turns) + 1, text, "")
    briefing = requests.Briefing(
        board=Board(seated, tuple(member for member in members if member not in seated)),
        turns=(*played.turns, turn),
        cues=read_cues(text, members),
        may_offer_taylor=True,
    )
    turn = replace(turn, reminder=requests.reminder_for(briefing, unlocks=False))
    speeches: list[PastSpeech] = []
    speaker = words = ""

    def listen(event: Event) -> None:
        nonlocal speaker, words
        match event:
            case SpeechStarted():
                speaker = event.speaker
                words = ""
                played.fallbacks += event.fell_back
            case TextDelta():
                words += event.text
            case SpeechFinished():
                name = roster()[speaker].name
                speeches.append(
                    PastSpeech(speaker, name, words, event.handoff_reason, event.position)
                )
            case TaylorOffered():
                played.offered_taylor = True

    try:
        talk = requests.talk_for(replace(briefing, turns=(*played.turns, turn)))
        async with asyncio.timeout(_LONGEST_EXCHANGE_SECONDS):
            await model.discuss(talk, listen)
    except TimeoutError:
        raise ModelError(ErrorKind.NETWORK, "An exchange took over half an hour.") from None
    except ModelError as error:
        if error.kind not in _COUNTED_ERRORS:
            raise
        played.failures += 1
    played.turns.append(replace(turn, speeches=tuple(speeches)))
