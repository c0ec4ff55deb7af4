"""The words around an amount of money, or around any other phrase of a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from board.plans.reading.money import Money, money_in
from preferences.base.amounts import Notation

# No pattern sees more than this on either side, so the work does not grow with the message.
_REACH = 200

_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n")
_CLAUSE_END = re.compile(
    r"[,;](?=\s)|\s[-–—+]\s|[(—]|\s(?=if\s)"
    r"|\s(?:and|but|plus|while|so|then|though|although|because|or)\s"
)
_NAMES_NOTHING = re.compile(
    r"what|about|were|would|could|should|with|from|that|this|then|only|just|more|less|each|also"
    r"|instead|make|costs?|spend|hire|month\w*|year\w*|week\w*|quarter\w*|start\w*|until|actually"
    r"|the|for|and|our|buy|per|was|are|can|new|get|pay|how|its|one|too|add|now|but|might|maybe|possibly"
)


@dataclass(frozen=True)
class Place:
    """All of its text is in lower case."""

    start: int
    end: int
    #: Its own clause. An amount's stops at the amounts beside it.
    before: str
    after: str
    #: Its sentence, up to it and from it on.
    sentence_before: str
    sentence_after: str

    @property
    def clause(self) -> str:
        return f"{self.before}¤{self.after}"

    @property
    def sentence(self) -> str:
        return f"{self.sentence_before}¤{self.sentence_after}"

    def shares_clause(self, other: "Place") -> bool:
        return -len(self.before) <= other.start - self.start and (
            other.start - self.end < len(self.after)
        )

    def shares_sentence(self, other: "Place") -> bool:
        return -len(self.sentence_before) <= other.start - self.start and (
            other.start - self.end < len(self.sentence_after)
        )


@dataclass(frozen=True)
class Context(Place):
    money: Money
    #: The amount as it was written.
    text: str
    #: The words since the amount before it, if that is in the same sentence.
    since_previous: str | None

    @property
    def about(self) -> str:
        return " ".join(names_in(self.clause))


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


def names_in(words: str) -> list[str]:
    """The words that may name what an amount is for."""
    found = re.findall(r"[^\W\d_]{3,}", words)
    return [word for word in found if not _NAMES_NOTHING.fullmatch(word)]


def lowered(text: str) -> str:
    """The same length as `text`, so that a place in one is a place in the other."""
    letters = (small if len(small := letter.lower()) == 1 else letter for letter in text)
    return "".join(letters).replace("’", "'")


def place_of(words: str, start: int, end: int) -> Place:
    before = _SENTENCE_END.split(words[max(start - _REACH, 0) : start])[-1]
    after = _SENTENCE_END.split(words[end : end + _REACH], maxsplit=1)[0]
    clause_after = _CLAUSE_END.split(after, maxsplit=1)[0]
    return Place(start, end, _CLAUSE_END.split(before)[-1], clause_after, before, after)


def contexts_in(text: str, words: str, notation: Notation) -> list[Context]:
    found = money_in(text, words, notation)
    contexts = []
    for at, money in enumerate(found):
        place = place_of(words, money.start, money.end)
        since = words[found[at - 1].end : money.start] if at else words
        until = words[money.end : found[at + 1].start] if at + 1 < len(found) else words
        contexts.append(
            Context(
                money.start,
                money.end,
                before=min(place.before, since, key=len),
                after=min(place.after, until, key=len),
                sentence_before=place.sentence_before,
                sentence_after=place.sentence_after,
                money=money,
                text=text[money.start : money.end],
                since_previous=since if len(since) < len(place.sentence_before) else None,
            )
        )
    return contexts


def blanked(words: str, places: Iterable[Place]) -> str:
    """With what has been read taken out, so that it is not read again as something else."""
    letters = list(words)
    for place in places:
        letters[place.start : place.end] = "¤" * (place.end - place.start)
    return "".join(letters)
