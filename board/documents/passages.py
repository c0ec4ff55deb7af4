"""Reading a venture's passages: all of them, or those that match a question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse

from board.documents.index import best_matches
from board.llm.tokens import clip_to_tokens, estimate_tokens
from board.models.documents import Passage
from preferences.models import Venture

_MOST_MATCHES = 60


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


def passages_of(venture: Venture, *, most: int | None = None) -> Iterator[Excerpt]:
    """In reading order."""
    return _excerpts(Passage.objects.filter(document__venture=venture), most)


def matching_passages(venture: Venture, question: str, *, tokens: int) -> list[Excerpt]:
    """The best matches that fit in `tokens`, best first."""
    ranked = best_matches(venture, question, most=_MOST_MATCHES)
    if not ranked:
        return []
    wanted = reduce(or_, (Q(document=document, number=number) for document, number in ranked))
    found = {(e.document_id, e.number): e for e in _excerpts(Passage.objects.filter(wanted))}
    return _within((found[key] for key in ranked if key in found), tokens)


def opening_passages(venture: Venture, *, tokens: int) -> list[Excerpt]:
    """The start of each document, for a question that matches nothing."""
    starts = _excerpts(Passage.objects.filter(document__venture=venture, number__lte=20))
    return _within(sorted(starts, key=lambda excerpt: excerpt.number), tokens)


def _excerpts(passages: QuerySet[Passage], most: int | None = None) -> Iterator[Excerpt]:
    rows = passages.order_by("document__created_at", "document_id", "number").values_list(
        "document_id",
        "document__name",
        "document__uploaded_by__username",
        "number",
        "place",
        "text",
    )
    return (Excerpt(*row) for row in rows[:most])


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
