"""The words around each amount of money in a message."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from preferences.base.amounts import FoundAmount, Notation, Unit, find_amounts

#: A message with more is a table, and not a plan that can be read from its words.
MOST_AMOUNTS = 12
# No pattern sees more than this on either side, so the work does not grow with the message.
_REACH = 200

_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n")
_CLAUSE_END = re.compile(
    r"[,;](?=\s)|\s[-–—]\s|[(—]|\s(?:and|but|plus|while|so|then|though|although|because|or)\s"
)
_SCALED = re.compile(r"\d ?(?:k|thousand|million|mn)$")
_MONEY_FOLLOWS = re.compile(
    r" ?(?:(?:a|per|each|every|/) ?(?:week|month|mo|quarter|year|yr)\b|monthly|annually|up ?front"
    r"|in the bank|in cash|bucks|quid)"
)
_MONEY_PRECEDES = re.compile(r"\b(?:costs?|spend|pay|borrow|save|salary of|rent (?:is|of)) $")
_WHAT_IF_PRECEDES = re.compile(r"\b(?:it (?:were|was|is)|make it|(?:what|how) about)(?: only)? $")
_NOT_A_NOUN = re.compile(
    r"\W*$|[.,;?!)]| ?/| (?:a|an|per|each|every|for|on|in|to|and|or|of|from|at|with|but|plus|left"
    r"|monthly|annually|up ?front|more|extra|instead|loan|grant|salary|deposit|bucks|quid"
    r"|mrr|arr)\b"
)
_COUNTED = re.compile(
    r" (?:\w+ )?(?:users|customers|visitors|people|units|subscribers|followers|orders|downloads"
    r"|visits|views|leads|emails|miles|loaves)\b"
)
_NAMES_NOTHING = re.compile(
    r"what|about|were|would|could|should|with|from|that|this|then|only|just|more|less|each|also"
    r"|instead|make|costs?|spend|hire|month\w*|year\w*|week\w*|quarter\w*|start\w*|until|actually"
)


@dataclass(frozen=True)
class Context:
    """All of its text is in lower case."""

    found: FoundAmount
    text: str
    #: The amount's own clause, which stops at the amounts beside it.
    before: str
    after: str
    #: Its sentence, up to the amount and from it on.
    sentence_before: str
    sentence_after: str
    #: The words since the amount before it, if that is in the same sentence.
    since_previous: str | None

    @property
    def value(self) -> Decimal:
        return abs(self.found.readings[0])

    @property
    def clause(self) -> str:
        return f"{self.before}¤{self.after}"

    @property
    def about(self) -> str:
        words = re.findall(r"[^\W\d_]{4,}", self.clause)
        return " ".join(word for word in words if not _NAMES_NOTHING.fullmatch(word))

    @property
    def sentence(self) -> str:
        return f"{self.sentence_before}¤{self.sentence_after}"


def lowered(text: str) -> str:
    """The same length as `text`, so that a place in one is a place in the other."""
    letters = (small if len(small := letter.lower()) == 1 else letter for letter in text)
    return "".join(letters).replace("’", "'")


def contexts_in(text: str, notation: Notation) -> list[Context]:
    words = lowered(text)
    is_money = (found for found in find_amounts(text, notation) if _is_money(found, words))
    money = list(islice(is_money, MOST_AMOUNTS + 1))
    if len(money) > MOST_AMOUNTS:
        return []

    contexts = []
    for place, found in enumerate(money):
        before = _SENTENCE_END.split(words[max(found.start - _REACH, 0) : found.start])[-1]
        after = _SENTENCE_END.split(words[found.end : found.end + _REACH])[0]
        since = words[money[place - 1].end : found.start] if place else words
        until = words[found.end : money[place + 1].start] if place + 1 < len(money) else words
        contexts.append(
            Context(
                found,
                text[found.start : found.end],
                before=_CLAUSE_END.split(min(before, since, key=len))[-1],
                after=_CLAUSE_END.split(min(after, until, key=len))[0],
                sentence_before=before,
                sentence_after=after,
                since_previous=since if len(since) < len(before) else None,
            )
        )
    return contexts


def _is_money(found: FoundAmount, words: str) -> bool:
    """A number with no currency counts only where the words treat it as money."""
    if found.unit is not Unit.NUMBER:
        return found.unit is Unit.MONEY
    before = words[max(found.start - 30, 0) : found.start]
    after = words[found.end : found.end + 30]
    if found.readings[0] < 100 or _COUNTED.match(after):
        return False
    if _MONEY_FOLLOWS.match(after):
        return True
    is_scaled = _SCALED.search(words[found.start : found.end])
    is_led = _MONEY_PRECEDES.search(before) or _WHAT_IF_PRECEDES.search(before)
    return bool((is_scaled or is_led) and _NOT_A_NOUN.match(after))
