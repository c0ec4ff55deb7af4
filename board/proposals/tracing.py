"""Finding a model's figure in what people wrote. One that is not found is assumed.

An equal number is not enough: "$40k in the bank" does not state a revenue of 40,000. So the unit
must agree, and the words around the number must not speak only of another figure. The cues are
English. In another language the number and its unit decide. In a message, what the plan's reader
takes an amount for counts too: last year's loss is no cost of the plan.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from board.documents.folding import words_of
from board.models.traced import Label, Traced
from board.plans.reading.amounts import AmountRole, PlanAmount
from board.plans.reading.plan import read_plan
from preferences import gate
from preferences.base.amounts import FoundAmount, Notation, Unit, find_amounts
from preferences.base.text import clean_line

_REACH = 70
_MONTHLY = r"(?:\ba|per|each|every|/) ?(?:month|mo\b)|monthly"
_COST = r"\b(?:cost|rent|salar|wage|pay(?!back)|spend|expense|fee|lease|hir|sav(?:es?|ing)\b)"
_CUES = {
    "monthly_revenue": r"\b(?:revenue|(?:sale|sell|bring|earn|taking)s?\b|income|mrr|turnover)",
    "one_off_cost": r"\b(?:one[- _](?:off|time)|up[- ]?front|once|fit[- ]?out|deposit|set[- ]?up)",
    "cash": r"\b(?:in the bank|cash|savings|reserves)",
    "ltv": r"\b(?:ltv|lifetime)",
    "cac": r"\b(?:cac|acqui)",
    "drawdown_pct": r"\b(?:drawdown|los[es]|worst|at risk)",
    "gross_margin_pct": r"\bmargin",
    "breakeven_months": r"\b(?:break(?:s|ing)?[- ]?even|pay(?:s|ing)? ?back|pays? for itself)",
}
_PLAN_MONEY = {"monthly_cost", "monthly_revenue", "one_off_cost", "cash_in"}
_MONEY_BY_ROLE = {
    AmountRole.COST: {"monthly_cost", "one_off_cost"},
    AmountRole.SAVING: {"monthly_cost"},
    AmountRole.INCOME: {"monthly_revenue", "cash_in"},
    AmountRole.OFFERED: {"cash_in"},
    AmountRole.BACKGROUND: set(),
}
_NEXT_WORD = re.compile(r" (?:(?:new|more|extra|net|monthly) )*([^\W\d_]+)", re.IGNORECASE)
# Nouns are endless, so these are the words after a number that do not say what it counts.
_NO_NOUN = frozenset(
    words_of("""about after again already although annually apiece before because between bucks
    could does each either every extra from give instead into just last left less maybe might
    minus monthly more next only over overall plus right roughly seems should since sounds than
    that then there this though through total unless until weekly were when which while will with
    within without would yearly month
    budget cash cost costs deposit fees income once profit rent revenue salary savings setup
    turnover upfront wages""")
)
_SHORT_NOUNS = ("sq", "kg", "km", "lb", "lbs", "men", "hrs", "pcs")
_CLAUSE_END = re.compile(r"[.,;!?](?=\s)|\n|\s(?:and|but|plus|while|with)\s", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")


@dataclass(frozen=True)
class SourceText:
    """Words of a person's own: a message, or a passage of a document."""

    text: str
    place: str
    author: str
    is_document: bool = False


@dataclass(frozen=True)
class Mention:
    amount: FoundAmount
    source: SourceText
    #: The figures that the words around it speak of, likeliest first. Empty if they do not say.
    about: tuple[str, ...]
    is_saving: bool
    #: How the plan's reader took it: once for each time that it starts. Empty in a document.
    planned: tuple[PlanAmount, ...]

    @property
    def readings(self) -> tuple[Decimal, ...]:
        written = self.amount.readings
        return (*written, *(-number for number in written)) if self.is_saving else written

    @property
    def likeliest(self) -> str | None:
        return next(filter(self.could_be, self.about), None)

    def could_be(self, name: str) -> bool:
        role = self.planned[0].role if self.planned else None
        if role and name in _PLAN_MONEY - _MONEY_BY_ROLE[role]:
            return False
        if name == "cash_in":
            return role is not None and not self.planned[0].recurs
        figure = gate.FIGURES.get(name)
        bare = self.amount.unit is Unit.NUMBER
        if figure is None:
            words = _around(self.source.text, self.amount.start, self.amount.end, _SENTENCE_END)
            return any(word in words.casefold() for word in name.casefold().split("_"))
        if not bare and self.amount.unit is not figure.unit:
            return False
        if bare and _is_a_count(self.source.text, self.amount.end):
            return False
        if self.about:
            return name in self.about
        if not bare:
            return True
        # A small bare number is as likely a count, and a table holds almost any number somewhere.
        large = abs(self.amount.readings[0]) >= 100
        return figure.unit is Unit.MONEY and large and not self.source.is_document


class Tracer:
    def __init__(self, sources: Sequence[SourceText], notation: Notation, today: date) -> None:
        """Of two sources that state a figure equally well, the earlier is credited."""
        self._sources = sources
        self._mentions = [
            mention for source in sources for mention in _mentions(source, notation, today)
        ]

    def label(self, name: str, value: gate.Value) -> Traced:
        if isinstance(value, Decimal):
            found = [m for m in self._mentions if value in m.readings and m.could_be(name)]
            if best := max(found, key=lambda mention: bool(mention.about), default=None):
                return _stated(value, best.source, best.amount.start, best.amount.end)
        elif isinstance(value, tuple | str) and value:
            names = value if isinstance(value, tuple) else (value,)
            for source in self._sources:
                if span := _span_of(names, source.text):
                    return _stated(value, source, *span)
        return Traced(value, Label.ASSUMED)

    def names_day(self, day: date) -> bool:
        """Whether someone said that an amount starts or ends on this day."""
        planned = (amount for mention in self._mentions for amount in mention.planned)
        return any(day in (amount.starts_on, amount.ends_on) for amount in planned)

    def stated_for(self, name: str) -> list[Decimal]:
        """The numbers that people plainly gave for this figure, for a model that needs a list."""
        found = (m for m in self._mentions if m.likeliest == name)
        return list(dict.fromkeys(m.readings[-1 if m.is_saving else 0] for m in found))


def _mentions(source: SourceText, notation: Notation, today: date) -> Iterator[Mention]:
    plan = [] if source.is_document else read_plan(source.text, notation, today)
    for amount in find_amounts(source.text, notation):
        clause = _around(source.text, amount.start, amount.end, _CLAUSE_END).casefold()
        about = _spoken_of(clause, is_price=_is_price(source, amount))
        if source.is_document and not about:  # In a row, the name is in another cell.
            row = _around(source.text, amount.start, amount.end, _SENTENCE_END).casefold()
            about = _spoken_of(row, is_price=False)
        saving = bool(re.search(r"\b(?:sav(?:es?|ing)|cuts?)\b", clause))
        planned = tuple(read for read in plan if read.start == amount.start)
        yield Mention(amount, source, tuple(about), saving, planned)


def _spoken_of(words: str, *, is_price: bool) -> list[str]:
    about = [name for name, cue in _CUES.items() if re.search(cue, words)]
    monthly = re.search(_MONTHLY, words)
    costs = re.search(_COST, words)
    if monthly and (costs or is_price):
        return [*about, "monthly_cost"]
    if monthly and not about:
        return ["monthly_cost", "monthly_revenue"]
    if costs and not {"one_off_cost", "cac"} & set(about):
        if re.search(r"\b(?:rent|salar|wage)", words):
            return [*about, "monthly_cost", "one_off_cost"]
        return [*about, "one_off_cost", "monthly_cost"]
    return about


def _is_a_count(text: str, end: int) -> bool:
    """As in "9000 loaves". In any language, a short word after a number is rarely a noun."""
    following = _NEXT_WORD.match(text, end)
    word = following[1].casefold() if following else ""
    if len(word) <= 3:
        return word in _SHORT_NOUNS
    return word not in _NO_NOUN


def _is_price(source: SourceText, amount: FoundAmount) -> bool:
    """As in "a second shop for $9,000 a month"."""
    return source.text[max(amount.start - 5, 0) : amount.start].endswith((" for ", " at "))


def _around(text: str, start: int, end: int, boundary: re.Pattern[str]) -> str:
    """The clause or sentence that holds the span, cut at whole words if it runs long."""
    left = max(start - _REACH, 0)
    right = min(end + _REACH, len(text))
    before = boundary.split(text[left:start])
    after = boundary.split(text[end:right])
    head = before[-1]
    tail = after[0]
    if left and len(before) == 1:
        head = "…" + head.split(" ", 1)[-1]
    if right < len(text) and len(after) == 1:
        tail = tail.rsplit(" ", 1)[0] + "…"
    return head + text[start:end] + tail


def _span_of(names: Iterable[str], text: str) -> tuple[int, int] | None:
    """Where the first name stands, if all of them do."""
    found = [re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) for name in names]
    return found[0].span() if found[0] and all(found) else None


def _stated(value: gate.Value, source: SourceText, start: int, end: int) -> Traced:
    excerpt = clean_line(_around(source.text, start, end, _SENTENCE_END))
    return Traced(value, Label.STATED, source.place, excerpt, source.author)
