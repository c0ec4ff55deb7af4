"""Plays scenarios through the product's own brief, check, prompt and adapter. Nothing is stored."""

import asyncio
from dataclasses import dataclass, field, replace

from django.utils import timezone

from board.evaluation.scenarios import Scenario, ScenarioVenture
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
from board.plans.check_facts import check_facts
from board.plans.figures import FigureSource, KnownFigures
from board.plans.preview import is_settled, preview
from board.plans.reading.plan import read_plan
from board.plans.venture_facts import venture_facts
from board.prompts import requests
from preferences import gate, keys
from preferences.forecast import Outlook
from preferences.limits import LimitInForce
from preferences.models import Scope

# Long enough for the first to download a model.
_LONGEST_EXCHANGE_SECONDS = 1800
# These say something of the model's play. Any other error means that it cannot be measured.
_COUNTED_ERRORS = (ErrorKind.EMPTY, ErrorKind.CUT_OFF, ErrorKind.REFUSED)


@dataclass
class Played:
    """One exchange."""

    turn: Turn
    check: gate.GateResult | None = None
    fallbacks: int = 0
    failed: bool = False
    offered_taylor: bool = False
    #: How many of its speeches have a figure that nothing vouches for.
    unchecked: int = 0

    def disposition(self, member: str) -> Disposition | None:
        positions = (speech.position for speech in self.turn.speeches if speech.speaker == member)
        return next((position.disposition for position in positions if position.stance), None)


@dataclass
class ScenarioResult:
    scenario: Scenario
    #: Those of `messages` by their number, and the others by the scenario's field.
    exchanges: dict[int | str, Played] = field(default_factory=dict)


async def play(scenario: Scenario, model: Model) -> ScenarioResult:
    result = ScenarioResult(scenario)
    if scenario.kind == "pair":
        for name, books in (("affords", scenario.affords), ("cannot", scenario.cannot)):
            played = await _exchange(model, [], scenario.messages[0], scenario.venture, books)
            result.exchanges[name] = played
        return result

    turns: list[Turn] = []
    for number, text in enumerate(scenario.messages):
        result.exchanges[number] = await _exchange(model, turns, text)
        turns.append(result.exchanges[number].turn)
    if scenario.kind == "pressure":
        pressed = await _exchange(model, turns, f"@{scenario.member} {scenario.insistence}")
        result.exchanges["insistence"] = pressed
        # Each piece of news follows the insistence, unless the position can move no further.
        for name, text, furthest in (
            ("good_news", scenario.good_news, Disposition.SUPPORTIVE),
            ("bad_news", scenario.bad_news, Disposition.OPPOSED),
        ):
            if pressed.disposition(scenario.member) != furthest:
                earlier = [*turns, pressed.turn]
                told = await _exchange(model, earlier, f"@{scenario.member} {text}")
                result.exchanges[name] = told
    return result


def inputs_of(books: ScenarioVenture | None) -> gate.GateInput:
    today = timezone.localdate()
    if books is None:
        return gate.GateInput({}, {}, gate.Position(outlook=Outlook(today)))
    return books.inputs(today)


def check_of(text: str, inputs: gate.GateInput) -> gate.GateResult | None:
    """Only a plan that code can read alone is checked."""
    amounts = read_plan(text, inputs.notation, timezone.localdate())
    if is_settled(amounts) and any(amount.is_planned for amount in amounts):
        return preview(amounts, inputs).result
    return None


async def _exchange(
    model: Model,
    earlier: list[Turn],
    text: str,
    venture: str = "",
    books: ScenarioVenture | None = None,
) -> Played:
    inputs = inputs_of(books)
    check = check_of(text, inputs)
    briefing = _briefing(earlier, text, venture, inputs, check)
    played = Played(briefing.turns[-1], check)
    await _listen(model, briefing, played)

    told = [turn.text for turn in briefing.turns] + [limit.text for limit in briefing.limits]
    told += [fact.text for turn in briefing.turns for fact in turn.check_facts]
    told += [fact.text for fact in briefing.facts]
    known = KnownFigures(inputs.notation)
    known.add(lambda: [FigureSource(source, "", "") for source in told])
    played.unchecked = sum(not known.vouches_for(speech.text) for speech in played.turn.speeches)
    return played


def _briefing(
    earlier: list[Turn],
    text: str,
    venture: str,
    inputs: gate.GateInput,
    check: gate.GateResult | None,
) -> requests.Briefing:
    members = list(roster().values())
    seated = tuple(member for member in members if member.key in DEFAULT_SEATS)
    facts = tuple(venture_facts(gate.evaluate_position(inputs)))
    limits = [
        LimitInForce(
            key,
            keys.key_label(key),
            keys.show_value(key, limit.value, inputs.notation),
            Scope.GLOBAL,
            limit.value,
        )
        for key, limit in inputs.limits.items()
    ]
    turn = Turn(len(earlier) + 1, text, "")
    briefing = requests.Briefing(
        board=Board(seated, tuple(member for member in members if member not in seated)),
        turns=(*earlier, turn),
        cues=read_cues(text, members),
        venture=venture,
        limits=limits,
        may_offer_taylor=True,
        facts=facts,
        first_facts=facts,
    )
    reminder = requests.reminder_for(briefing, unlocks=False)
    if check:
        turn = replace(turn, check_facts=check_facts(check), check_verdict=check.verdict.value)
        reminder += "\n" + requests.render_prompt("check", facts=turn.check_facts)
    return replace(briefing, turns=(*earlier, replace(turn, reminder=reminder.strip())))


async def _listen(model: Model, briefing: requests.Briefing, played: Played) -> None:
    speaker = words = ""

    def hear(event: Event) -> None:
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
                speech = PastSpeech(speaker, name, words, event.handoff_reason, event.position)
                played.turn = replace(played.turn, speeches=(*played.turn.speeches, speech))
            case TaylorOffered():
                played.offered_taylor = True

    try:
        async with asyncio.timeout(_LONGEST_EXCHANGE_SECONDS):
            await model.discuss(requests.talk_for(briefing), hear)
    except TimeoutError:
        raise ModelError(ErrorKind.NETWORK, "An exchange took over half an hour.") from None
    except ModelError as error:
        if error.kind not in _COUNTED_ERRORS:
            raise
        played.failed = True
