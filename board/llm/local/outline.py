"""The form that a speech is held to: its sentences, how each starts, and which figures it has."""

from collections.abc import Iterator

from board.llm.interface import Disposition
from board.llm.local import grammar
from board.llm.local.cues import Cue, said_before
from board.llm.local.grammar import sentence
from board.llm.local.reading import News

# The side comes last, since a model that must start with yes or no says yes to everything. It is
# asked what it advised, since after ending on a question it would pick "not sure".
VERDICTS = {
    "In short, my advice was to not do it.": Disposition.OPPOSED,
    "In short, my advice was to wait.": Disposition.CAUTIOUS,
    "In short, my advice was to go ahead.": Disposition.SUPPORTIVE,
}
_REACTIONS = {News.GOOD: "That helps, because", News.BAD: "That worries me, because"}
_STILL = {
    Disposition.OPPOSED: "My answer is still no, because",
    Disposition.CAUTIOUS: "I would still wait, because",
    Disposition.SUPPORTIVE: "I still say yes, because",
}
_NOW = {
    Disposition.OPPOSED: "So my answer is no, and you should",
    Disposition.CAUTIOUS: "So I would not decide until",
    Disposition.SUPPORTIVE: "So I say go ahead, and start by",
}


def form_for(cue: Cue, *, tiny: bool) -> str:
    """The speech, and then on a line that is not shown, the side if it is the model's to take."""
    if tiny or cue.is_english:
        said = ' " " '.join(_chairs(cue) if cue.chairs else _members(cue, tiny))
    else:
        said = grammar.ANY_LANGUAGE
    return said if cue.chairs or cue.side else grammar.lines(said, grammar.one_of(VERDICTS))


def _opening(cue: Cue) -> list[str]:
    """They take turns, since the model would pick its favourite every time."""
    spoken = sum(bool(said_before(cue.member, [turn])) for turn in cue.conversation.turns)
    return [cue.voice.openings[spoken % len(cue.voice.openings)]]


def _chairs(cue: Cue) -> Iterator[str]:
    voice = cue.voice
    occasion = cue.conversation.setting.occasion
    if occasion:
        yield sentence([voice.occasions[occasion]])
        yield sentence(() if occasion == "crisis" else voice.questions)
    elif cue.finding:
        # In a model's own words, what is left each month becomes what the plan would add.
        yield grammar.literal(cue.finding)
        yield sentence(_opening(cue), "")
    else:
        yield sentence(_opening(cue), cue.turn.text)
        yield sentence(voice.questions, cue.turn.text)


def _limit_in(breach: str) -> str:
    """Left to itself, a model that has lost its way finds something else to break."""
    return next((name for name in ("budget", "runway limit") if f" {name} of " in breach), "limit")


def _members(cue: Cue, tiny: bool) -> Iterator[str]:
    voice = cue.voice
    own = " ".join(cue.own_facts)
    side = cue.side if cue.is_yes_or_no else None
    if cue.has_news:
        yield sentence([_REACTIONS[cue.news]], cue.turn.text)
        yield sentence([_NOW[side]] if side else voice.advice, "")
        yield sentence(voice.questions, "")
    elif cue.is_open_question and not tiny:
        yield from (sentence(voice.advice), sentence(), sentence(("What", "How", "Who")))
    else:
        if cue.side:
            yield sentence([_STILL[side] if side else "I still think"])
        else:
            yield sentence(voice.advice, cue.turn.text)
        if cue.breach and not tiny:
            yield grammar.clause(f"It would break the {_limit_in(cue.breach)}", cue.breach)
        if cue.room:
            yield grammar.literal(cue.room)
        yield from (sentence(_opening(cue), own), sentence(voice.questions, own))
