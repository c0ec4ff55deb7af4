"""One member's turn to speak, and the facts that they are handed for it.

A small model mixes up figures that look alike. So it is never told how the venture stands today
beside how it would stand with the plan.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from board.llm.interface import FACILITATOR, Conversation, Disposition, Fact, Persona, Turn
from board.llm.local import grammar
from board.llm.local.reading import News
from board.llm.local.voices import Voice, voice_of

#: The brief's topics on which a check says otherwise.
CHANGED_BY_A_PLAN = ("runway", "downside", "limit")
_MOST_OWN_FACTS = 2
_MENTION = re.compile(r"(?<![\w.])@\w+,? ?")
_ASKS_OPENLY = re.compile(r"\b(?:how|what|when|where|which|who|why)\b[^.?!]*\?", re.IGNORECASE)
_ASKS_LEAVE = re.compile(r"\b(?:should|shall|can|could|do) (?:I|we)\b[^?]{0,300}\?", re.IGNORECASE)


@dataclass(frozen=True)
class Cue:
    conversation: Conversation
    member: Persona
    #: The side that code keeps them on or has moved them to. With none, the model takes one.
    side: Disposition | None = None
    news: News = News.NONE
    #: The stances taken earlier in this exchange.
    heard: Sequence[str] = ()
    #: Among the members who speak, leaving out the chair.
    is_first: bool = False
    is_last: bool = False

    @property
    def voice(self) -> Voice:
        return voice_of(self.member)

    @property
    def chairs(self) -> bool:
        return self.member.key == FACILITATOR

    @property
    def turn(self) -> Turn:
        return self.conversation.turns[-1]

    @property
    def is_english(self) -> bool:
        return grammar.is_english(" ".join(turn.text for turn in self.conversation.turns))

    @property
    def has_news(self) -> bool:
        return self.news in (News.GOOD, News.BAD)

    @property
    def is_open_question(self) -> bool:
        """Whether a later message asks what is no matter of yes or no, nor a new plan."""
        is_later = len(self.conversation.turns) > 1
        return is_later and not self.turn.check_facts and bool(_ASKS_OPENLY.search(self.turn.text))

    @property
    def is_yes_or_no(self) -> bool:
        """Whether the last thing put to the board was one plan, and not a choice of several."""
        for turn in reversed(self.conversation.turns):
            asked = _ASKS_LEAVE.search(turn.text)
            if asked or turn.check_facts:
                is_choice = asked and (" or " in asked[0] or _ASKS_OPENLY.search(turn.text))
                return not is_choice
        return False

    @property
    def breach(self) -> str:
        """The broken limit that this speaker is to name. Once is enough."""
        breaches = texts_on(["breach"], self.turn.check_facts)
        return breaches[0] if breaches and self.is_first else ""

    @property
    def finding(self) -> str:
        """The weightiest thing that a new check found, which the chair reads out."""
        found = (texts_on([topic], self.turn.check_facts) for topic in ("breach", "left", "runway"))
        return next((texts[0] for texts in found if texts), "")

    @property
    def room(self) -> str:
        """What would fit, where the plan does not. It is said once, at the end."""
        return " ".join(texts_on(["room"], self.turn.check_facts)) if self.is_last else ""

    @property
    def own_facts(self) -> list[str]:
        if self.has_news:
            return []
        check = last_check(self.conversation)
        unchanged = (
            fact for fact in self.conversation.facts if fact.topic not in CHANGED_BY_A_PLAN
        )
        facts = [*check, *unchanged] if check else self.conversation.facts
        found = (texts_on([topic], facts) for topic in self.voice.facts)
        return [texts[0] for texts in found if texts][:_MOST_OWN_FACTS]


def texts_on(topics: Collection[str], facts: Iterable[Fact]) -> list[str]:
    return [fact.text for fact in facts if fact.topic in topics]


def told_of(check: Sequence[Fact]) -> str:
    """Told of several broken limits at once, a small model gives one of them another's figures."""
    further = texts_on(["breach"], check)[1:]
    told = texts_on(("plan", "verdict", "breach", "runway", "limit"), check)
    return " ".join(text for text in told if text not in further)


def last_check(conversation: Conversation) -> tuple[Fact, ...]:
    return next((turn.check_facts for turn in reversed(conversation.turns) if turn.check_facts), ())


def said_before(member: Persona, turns: Sequence[Turn]) -> str:
    own = (speech for turn in reversed(turns) for speech in turn.speeches)
    return next((speech.text for speech in own if speech.speaker == member.key), "")


def unaddressed(text: str) -> str:
    """A small model takes "@victoria" for the founder's name, and describes a speech to her."""
    return _MENTION.sub("", text).strip() or text
