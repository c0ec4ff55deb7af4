"""Pure: finds each figure of a speech in what the board was told, or leaves it unchecked."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from board.plans.reading.numbers import NUMBER_WORDS
from preferences.base.amounts import FoundAmount, Notation, Unit, find_amounts

TRACED = "traced"
UNCHECKED = "unchecked"

_MOST_FIGURES = 100
# "$40k" may stand for $38,500, but "$10,000" may not stand for $9,000.
_ROUNDING = Decimal("0.05")
_SPAN = re.compile(
    rf"\b(?:(?P<word>{'|'.join(NUMBER_WORDS)})[ -]|(?P<digits>[0-9]{{1,3}})-)months?\b",
    re.IGNORECASE,
)
_IN_THOUSANDS = re.compile(r"[0-9]k$", re.IGNORECASE)
_ANY_CURRENCY = re.compile(r"[$€£¥₹] ?[0-9](?:[0-9,.]{0,20}[0-9])?[kKmM]?")


@dataclass(frozen=True)
class FigureSource:
    text: str
    name: str
    link: str


class KnownFigures:
    """Sources are read only when a figure needs them, and the earliest that has it is credited."""

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._unread: list[Callable[[], Iterable[FigureSource]]] = []
        self._known: list[tuple[Unit, Decimal, FigureSource]] = []

    def add(self, sources: Callable[[], Iterable[FigureSource]]) -> None:
        self._unread.append(sources)

    def trace(self, speech: str) -> list[dict[str, str]]:
        """Each amount of money, percentage and span of months, once, in order."""
        found = [
            amount for amount in _amounts(speech, self._notation) if _is_figure(amount, speech)
        ]
        figures = {}
        for amount in sorted(found, key=lambda amount: amount.start)[:_MOST_FIGURES]:
            text = speech[amount.start : amount.end]
            if text not in figures:
                figures[text] = _figure(text, self._source_of(amount))
        # An amount in another currency is not read as an amount, and nothing can vouch for it.
        for match in islice(_ANY_CURRENCY.finditer(speech), _MOST_FIGURES):
            if not any(
                amount.start < match.end() and match.start() < amount.end for amount in found
            ):
                figures.setdefault(match[0], _figure(match[0], None))
        return list(figures.values())

    def vouches_for(self, text: str) -> bool:
        return all(figure["status"] == TRACED for figure in self.trace(text))

    def _source_of(self, said: FoundAmount) -> FigureSource | None:
        unit = Unit.MONEY if said.unit is Unit.NUMBER else said.unit
        looked_at = 0
        while True:
            for known_unit, value, source in self._known[looked_at:]:
                if known_unit is unit and any(
                    _agrees(abs(one), value, unit) for one in said.readings
                ):
                    return source
            if not self._unread:
                return None
            looked_at = len(self._known)
            self._read(self._unread.pop(0)())

    def _read(self, sources: Iterable[FigureSource]) -> None:
        for source in sources:
            for amount in _amounts(source.text, self._notation):
                # People and spreadsheets often leave out the currency.
                unit = Unit.MONEY if amount.unit is Unit.NUMBER else amount.unit
                if amount.unit is not Unit.NUMBER or abs(amount.readings[0]) >= 100:
                    self._known += [(unit, abs(value), source) for value in amount.readings]


def pattern_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Finds these figures in their speech, but not "$5" inside "$5,000"."""
    longest_first = sorted(texts, key=len, reverse=True)
    return re.compile(rf"(?<![\w.,])({'|'.join(map(re.escape, longest_first))})(?!\w|[.,]\d)")


def with_unchecked_marked(speech: str, figures: Iterable[Mapping[str, str]]) -> str:
    """For plain text."""
    unchecked = [figure["text"] for figure in figures if figure["status"] == UNCHECKED]
    return pattern_of(unchecked).sub(r"\1 (unchecked)", speech) if unchecked else speech


def _amounts(text: str, notation: Notation) -> Iterator[FoundAmount]:
    yield from find_amounts(text, notation)
    for match in _SPAN.finditer(text):
        count = NUMBER_WORDS.get(match["word"].lower(), 0) if match["word"] else match["digits"]
        yield FoundAmount((Decimal(count),), Unit.MONTHS, *match.span())


def _is_figure(amount: FoundAmount, text: str) -> bool:
    return amount.unit is not Unit.NUMBER or bool(
        _IN_THOUSANDS.search(text[amount.start : amount.end])
    )


def _agrees(said: Decimal, known: Decimal, unit: Unit) -> bool:
    """Whether `said` is `known`, rounded or cut to the digits that it shows."""
    gap = abs(said - known)
    last_digit = Decimal(1).scaleb(int(said.normalize().as_tuple().exponent))
    if unit is Unit.MONEY:
        return not gap or (gap < last_digit and gap <= known * _ROUNDING)
    step = min(last_digit, Decimal(1))
    return gap <= step / 2 or (said < known and gap < step)


def _figure(text: str, source: FigureSource | None) -> dict[str, str]:
    if source is None:
        return {"text": text, "status": UNCHECKED, "source": "", "link": ""}
    return {"text": text, "status": TRACED, "source": source.name, "link": source.link}
