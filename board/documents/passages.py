"""Reading a venture's passages: all of them, or those that match a question."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse

from board.documents.folding import words_of
from board.llm.tokens import clip_to_tokens, estimate_tokens
from board.models.documents import Passage
from preferences.models import Venture

_MOST_TERMS = 40
_MOST_MATCHES = 60
# A word's first letters stand in for its stem, in any language.
_STEM = 5
_COMMON = frozenset(
    words_of("""a about an and are as at be but by can do does for from have how i if in is it
    me my of on or our s should so that the this to us was we what when which will with you""")
)


@dataclass(frozen=True)
class Excerpt:
    document_id: UUID
    document: str
    uploader: str
    number: int
    place: str
    text: str

    @property
    def source(self) -> str:
        return f"{self.document}, {self.place}"

    @property
    def link(self) -> str:
        return passage_link(self.document_id, self.number)


def passage_link(document_id: UUID, number: int) -> str:
    return f"{reverse('document', args=[document_id])}?at={number}#passage-{number}"


def passages_of(venture: Venture) -> Iterator[Excerpt]:
    """Every passage, in reading order."""
    return _excerpts(Passage.objects.filter(document__venture=venture))


def matching_passages(venture: Venture, question: str, *, tokens: int) -> list[Excerpt]:
    """The best matches that fit in `tokens`, best first."""
    passages = Passage.objects.filter(document__venture=venture)
    ranked = _ranked(passages, question)
    rank = {(document_id, number): at for at, (_, document_id, number) in enumerate(ranked)}
    found = _excerpts(passages.filter(pk__in=[pk for pk, *_ in ranked]))
    return _within(sorted(found, key=lambda each: rank[each.document_id, each.number]), tokens)


def opening_passages(venture: Venture, *, tokens: int) -> list[Excerpt]:
    """The start of each document, for a question that matches nothing."""
    starts = _excerpts(Passage.objects.filter(document__venture=venture, number__lte=20))
    return _within(sorted(starts, key=lambda each: each.number), tokens)


def _excerpts(passages: QuerySet[Passage]) -> Iterator[Excerpt]:
    rows = passages.order_by("document__created_at", "document_id", "number").values_list(
        "document_id",
        "document__name",
        "document__uploaded_by__username",
        "number",
        "place",
        "text",
    )
    return (Excerpt(*row) for row in rows)


def _ranked(passages: QuerySet[Passage], question: str) -> list[tuple[int, UUID, int]]:
    """By BM25: a rare word counts for more, and a long passage for less."""
    words = (word for word in words_of(question) if word not in _COMMON)
    terms = list(dict.fromkeys(map(_term, words)))
    terms = sorted(terms, key=len, reverse=True)[:_MOST_TERMS]
    if not terms:
        return []
    candidates = passages.filter(reduce(or_, (Q(folded__contains=t.rstrip()) for t in terms)))
    rows = []
    for pk, document_id, number, folded in candidates.values_list(
        "pk", "document_id", "number", "folded"
    ):
        padded = f"{folded} "
        if counts := {term: padded.count(term) for term in terms if term in padded}:
            rows.append(((pk, document_id, number), len(folded), counts))
    if not rows:
        return []
    total, usual = passages.count(), sum(length for _, length, _ in rows) / len(rows)
    holding = Counter(term for *_, counts in rows for term in counts)
    rarity = {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in holding.items()}

    def score(length: int, counts: dict[str, int]) -> float:
        damping = 1.2 * (0.25 + 0.75 * length / usual)
        return sum(rarity[term] * count / (count + damping) for term, count in counts.items())

    rows.sort(key=lambda row: (-score(*row[1:]), row[0][0]))
    return [key for key, *_ in rows[:_MOST_MATCHES]]


def _term(word: str) -> str:
    if not word.isalpha() or len(word) < _STEM - 1:
        return f" {word} "
    return f" {word[:_STEM].removesuffix('s') if len(word) == _STEM else word[:_STEM]}"


def _within(excerpts: Iterable[Excerpt], tokens: int) -> list[Excerpt]:
    kept: list[Excerpt] = []
    for excerpt in excerpts:
        label = estimate_tokens(f"[{excerpt.source}] \n") + 1
        if not kept and tokens > label:
            excerpt = replace(excerpt, text=clip_to_tokens(excerpt.text, tokens - label))
        if (size := label + estimate_tokens(excerpt.text)) <= tokens:
            kept.append(excerpt)
            tokens -= size
    return kept
