"""What the model is sent for one speech, and the form that the speech is held to.

Reading is what takes the time, and the server keeps what it has read. So the rules, the facts and
the talk come first, the same for every member, and the few words for one member come last.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from board.llm.interface import FACILITATOR, Conversation, Disposition, Fact, Json, Persona, Turn
from board.llm.local import grammar
from board.llm.local.positions import SIDES
from board.llm.local.reading import News
from board.llm.local.voices import Voice, voice_of
from board.llm.local.wording import message, render

#: Everyone is told these. The other topics go to the members whose lens looks at them.
SHARED_TOPICS = ("cash", "runway", "limit")
_SHARED_OF_CHECK = ("plan", "verdict", "breach", "runway", "limit")
_MOST_OWN_FACTS = 2
# After a speech that ends in a question, a model would pick "not sure" whatever it had advised.
VERDICTS = {
    "In short, my advice was to not do it.": Disposition.OPPOSED,
    "In short, my advice was to wait.": Disposition.CAUTIOUS,
    "In short, my advice was to go ahead.": Disposition.SUPPORTIVE,
}
_REASON = "It would"
_REACTIONS = {News.GOOD: "That helps, because", News.BAD: "That worries me, because"}
_MENTION = re.compile(r"(?<![\w.])@\w+,? ?")
_UNMOVED = "I still think"
_ASKS_OPENLY = re.compile(r"\b(?:how|what|when|where|which|who|why)\b[^.?!]*\?", re.IGNORECASE)


@dataclass(frozen=True)
class Cue:
    """One member's turn to speak."""

    member: Persona
    #: The side that code keeps them on or has moved them to. With none, the model takes one.
    side: Disposition | None = None
    news: News = News.NONE
    #: The stances taken earlier in this exchange.
    heard: Sequence[str] = ()

    @property
    def voice(self) -> Voice:
        return voice_of(self.member)

    @property
    def chairs(self) -> bool:
        return self.member.key == FACILITATOR


def texts_on(topics: Collection[str], facts: Iterable[Fact]) -> list[str]:
    return [fact.text for fact in facts if fact.topic in topics]


def shared_messages(conversation: Conversation, finished: Sequence[Turn]) -> list[Json]:
    """Of past speeches only the stances are shown, since a small model would copy the rest."""
    system = render("system", setting=conversation.setting, facts=_shared_facts(conversation))
    messages = [message("system", system)]
    for turn in finished:
        stances = " ".join(speech.position.stance for speech in turn.speeches).strip()
        messages += [message("user", _founders(turn)), message("assistant", stances or "I see.")]
    return messages


def messages_for(conversation: Conversation, cue: Cue) -> list[Json]:
    *finished, turn = conversation.turns
    setting = conversation.setting
    is_question = _asks_openly(conversation)
    request = render(
        "speech",
        voice=cue.voice,
        chairs=cue.chairs,
        occasion=setting.occasion,
        facts=() if cue.news in _REACTIONS else _own_facts(conversation, cue.voice),
        said_before=_said_before(cue.member, finished) if is_question and setting.asked else "",
        is_question=is_question,
        checked=bool(turn.check_facts),
        breaks=_breaks_a_limit(turn),
        heard=cue.heard if setting.occasion == "roundtable" else (),
        side=SIDES[cue.side] if cue.side else "",
        news=cue.news,
    )
    passages = setting.passages and f"From my documents:\n{setting.passages}"
    parts = (_founders(turn), passages, setting.verdicts, request)
    asked = message("user", "\n\n".join(filter(None, parts)))
    return [*shared_messages(conversation, finished), asked]


def tiny_messages_for(conversation: Conversation, cue: Cue) -> list[Json]:
    """A tiny model follows no instruction after the question, and it reads fast enough."""
    facts = [*texts_on(_SHARED_OF_CHECK, _last_check(conversation)), *_shared_facts(conversation)]
    setting = conversation.setting
    system = render("speech_tiny", voice=cue.voice, setting=setting, facts=facts)
    messages = [message("system", system)]
    unanswered: list[str] = []
    for turn in conversation.turns:
        unanswered.append(turn.text)
        if own := _said_before(cue.member, [turn]):
            messages += [message("user", "\n\n".join(unanswered)), message("assistant", own)]
            unanswered = []
    if cue.chairs:
        unanswered += cue.heard
    return [*messages, message("user", "\n\n".join(unanswered))]


def form_for(conversation: Conversation, cue: Cue, *, tiny: bool) -> str:
    """The speech, and then on a line that is not shown, the side if it is the model's to take."""
    if tiny or grammar.is_english(" ".join(turn.text for turn in conversation.turns)):
        said = ' " " '.join(map(grammar.sentence, _openings(conversation, cue, tiny)))
    else:
        said = grammar.ANY_LANGUAGE
    return said if cue.chairs or cue.side else grammar.lines(said, grammar.one_of(VERDICTS))


def _openings(conversation: Conversation, cue: Cue, tiny: bool) -> list[Sequence[str]]:
    """For each sentence, the words that it may start with. With none, it starts as it likes."""
    voice = cue.voice
    occasion = conversation.setting.occasion
    # They take turns, since the model would pick its favourite every time.
    spoken = sum(bool(_said_before(cue.member, [turn])) for turn in conversation.turns)
    point = [voice.openings[spoken % len(voice.openings)]]
    if cue.chairs and occasion:
        return [[voice.occasions[occasion]], () if occasion == "crisis" else voice.questions]
    if cue.chairs:
        return [point, voice.questions] if tiny else [(), point]
    if cue.news in _REACTIONS:
        return [[_REACTIONS[cue.news]], voice.advice, voice.questions]
    if _asks_openly(conversation) and not tiny:
        return [voice.advice, (), voice.questions]
    if _breaks_a_limit(conversation.turns[-1]) and not tiny:
        return [voice.advice, [_REASON], point, voice.questions]
    return [[_UNMOVED] if cue.side else voice.advice, point, voice.questions]


def _breaks_a_limit(turn: Turn) -> bool:
    return bool(texts_on(["breach"], turn.check_facts))


def _asks_openly(conversation: Conversation) -> bool:
    """Whether a later message asks something that is no matter of yes or no, nor a new plan."""
    *earlier, turn = conversation.turns
    return bool(earlier and not turn.check_facts and _ASKS_OPENLY.search(turn.text))


def unaddressed(text: str) -> str:
    """A small model takes "@victoria" for the founder's name, and describes a speech to her."""
    return _MENTION.sub("", text).strip() or text


def _founders(turn: Turn) -> str:
    # Told of several broken limits, a small model gives one of them the figures of another.
    further = texts_on(["breach"], turn.check_facts)[1:]
    told = texts_on(_SHARED_OF_CHECK, turn.check_facts)
    checked = " ".join(text for text in told if text not in further)
    return f"{unaddressed(turn.text)}\n\n{checked}".strip()


def _shared_facts(conversation: Conversation) -> list[str]:
    facts = texts_on(SHARED_TOPICS, conversation.facts)
    if not texts_on(["limit"], conversation.facts):
        facts += [f"{limit}." for limit in conversation.setting.limits]
    return facts


def _last_check(conversation: Conversation) -> tuple[Fact, ...]:
    return next((turn.check_facts for turn in reversed(conversation.turns) if turn.check_facts), ())


def _own_facts(conversation: Conversation, voice: Voice) -> list[str]:
    """On each of their topics, what the check says of the plan outranks what the brief says."""
    check = _last_check(conversation)
    found = (
        texts_on([topic], check) or texts_on([topic], conversation.facts) for topic in voice.facts
    )
    return [texts[0] for texts in found if texts][:_MOST_OWN_FACTS]


def _said_before(member: Persona, turns: Sequence[Turn]) -> str:
    own = (speech for turn in reversed(turns) for speech in turn.speeches)
    return next((speech.text for speech in own if speech.speaker == member.key), "")
