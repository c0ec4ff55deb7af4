"""Which numbers in a message are money."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from board.plans.reading.numbers import SPELLED, number_of
from preferences.base.amounts import FoundAmount, Notation, Unit, find_amounts

#: A message with more is a table, and not a plan that can be read from its words.
MOST_AMOUNTS = 12

_SCALED = re.compile(r"\d ?(?:k|thousand|million|mn|lakhs?|crores?)$")
_MONEY_FOLLOWS = re.compile(
    r" ?(?:(?:a|per|each|every|/) ?(?:week|month|mo|quarter|year|yr)\b|monthly|annually|up ?front"
    r"|in the bank|in cash|bucks|quid|pesos|rand|reais|kron[eo]r|dirhams|naira|shillings)"
)
_MONEY_PRECEDES = re.compile(
    r"\b(?:for|costs?|spend|pay|borrow|save|salary of|rent (?:is|of)"
    r"|(?:it (?:were|was|is)|make it|(?:what|how) about)(?: only)?) $"
)
_A_YEAR = re.compile(r"20[2-4]\d")
_SOLD = re.compile(r"\b(?:sell|ship|make|serve|order)(?: about| around)? $")
_NOT_A_NOUN = re.compile(
    r"\W*$|[.,;?!)]| ?/| (?:a|an|per|each|every|for|on|in|into|to|and|or|of|from|at|with|but|plus"
    r"|left|monthly|annually|up ?front|more|extra|instead|loan|grant|salary|deposit|cash|mrr|arr)\b"
)
_COUNTED = re.compile(
    r" (?:\w+ )?(?:users|customers|visitors|people|units|subscribers|followers|orders|downloads"
    r"|visits|views|leads|emails|miles|loaves)\b"
)

_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "million": 1_000_000}
_IN_WORDS = re.compile(
    rf"\b(?:(?P<half>half a)|(?P<count>{SPELLED}|a)|(?P<digits>\d{{1,3}}(?:\.\d)?)(?= grand))"
    rf"(?P<scales>(?: (?:{'|'.join(_SCALES)})\b){{1,2}})"
    rf"(?P<rest>(?: (?:and|{SPELLED}|{'|'.join(_SCALES)})\b){{0,6}}(?<!and))?"
    r"(?P<currency> (?:dollars|pounds|euros|bucks|quid))?"
)
_CURRENCIES = {
    "USD": re.compile(r"\$|usd|dollar"),
    "EUR": re.compile(r"€|eur"),
    "GBP": re.compile(r"£|gbp"),
    "JPY": re.compile(r"¥|jpy|yen\b"),
    "INR": re.compile(r"₹|inr|rupee"),
    "CHF": re.compile(r"chf"),
    "CAD": re.compile(r"\bca?\$|\bcad\b"),
    "AUD": re.compile(r"\bau?\$|\baud\b"),
}
_RANGE = re.compile(r" ?[-–] ?| to ")
_CHANGES = re.compile(r"\bfrom $")
# How far apart the ends of a range can be. Beyond it, "3 to $5,000" is no range.
_WIDEST = 10


@dataclass(frozen=True)
class Money:
    start: int
    end: int
    #: The same, unless it is a range.
    low: Decimal
    high: Decimal
    #: Why the figure cannot be used as it stands, to follow its text in a sentence.
    problem: str = ""


def money_in(text: str, words: str, notation: Notation) -> list[Money]:
    """`words` is the text in lower case."""
    numbers = list(find_amounts(text, notation))
    own = (
        _with_lower_end(found, numbers[place - 1] if place else None, words)
        for place, found in enumerate(numbers)
        if _is_money(found, words)
    )
    money: list[Money] = []
    for source in (_in_words(words), own, _foreign(text, words, notation)):
        for new in islice(source, 2 * MOST_AMOUNTS + 1):
            overlaps = [old for old in money if old.start < new.end and new.start < old.end]
            # A range takes the place of its own lower end.
            if not overlaps or (new.low != new.high and not new.problem):
                money = [*(old for old in money if old not in overlaps), new]
    return sorted(money, key=lambda one: one.start) if len(money) <= MOST_AMOUNTS else []


def _is_money(found: FoundAmount, words: str) -> bool:
    """A number with no currency counts only where the words treat it as money."""
    if found.unit is not Unit.NUMBER:
        return found.unit is Unit.MONEY and any(found.readings)
    before = words[max(found.start - 30, 0) : found.start]
    after = words[found.end : found.end + 30]
    if abs(found.readings[0]) < 100 or _COUNTED.match(after):
        return False
    if _MONEY_FOLLOWS.match(after) and not _SOLD.search(before):
        return True
    if _A_YEAR.fullmatch(words[found.start : found.end]) and before.endswith("for "):
        return False
    is_scaled = _SCALED.search(words[found.start : found.end])
    return bool((is_scaled or _MONEY_PRECEDES.search(before)) and _NOT_A_NOUN.match(after))


def _with_lower_end(found: FoundAmount, previous: FoundAmount | None, words: str) -> Money:
    """In "3-5k" and "between $4,000 and $6,000", the number before belongs to the amount."""
    high = abs(found.readings[0])
    problem = "can be read in two ways" if len(found.readings) > 1 else ""
    money = Money(found.start, found.end, high, high, problem)
    if previous is None or previous.unit not in (Unit.MONEY, Unit.NUMBER):
        return money
    leading = words[max(previous.start - 10, 0) : previous.start]
    between = words[previous.end : found.start + (found.readings[0] < 0)]
    is_range = _RANGE.fullmatch(between) and not _CHANGES.search(leading)
    if is_range or (between == " and " and leading.endswith("between ")):
        written = abs(previous.readings[0])
        for low in (written, written * 1000, written * 1_000_000):
            if low < high <= low * _WIDEST:
                return replace(money, start=previous.start, low=low)
    return money


def _in_words(words: str) -> Iterator[Money]:
    for match in _IN_WORDS.finditer(words):
        after = words[match.end() : match.end() + 30]
        if not (match["currency"] or "grand" in match[0] or _NOT_A_NOUN.match(after)):
            continue
        if match["count"] == "a" and not (match["currency"] or _MONEY_FOLLOWS.match(after)):
            continue  # "Thanks a million", or "a grand opening".
        value = Decimal(match["digits"] or ("0.5" if match["half"] else number_of(match["count"])))
        for scale in match["scales"].split():
            value *= _SCALES[scale]
        problem = "needs to be in digits" if match["rest"] else ""
        yield Money(*match.span(), value, value, problem)


def _foreign(text: str, words: str, notation: Notation) -> Iterator[Money]:
    """Left out, a plan would seem to pass while a part of it was never read."""
    problem = f"is not in {notation.currency}, and is not converted"
    for currency, mark in _CURRENCIES.items():
        if currency != notation.currency and mark.search(words):
            for found in find_amounts(text, replace(notation, currency=currency)):
                if found.unit is Unit.MONEY:
                    value = abs(found.readings[0])
                    yield Money(found.start, found.end, value, value, problem)
