from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from board.documents.passages import Excerpt, matching_passages, opening_passages, passages_of
from board.models.documents import Document
from preferences.base.queries import RepeatedQuery
from preferences.models import Venture

# Passages stay in the history with their message, so each message takes only a few.
_MOST_PASSAGE_TOKENS = 3000


@dataclass(frozen=True)
class Pack:
    """What members read of a venture's documents. At most one of the two is filled."""

    #: All of them, when they fit. It goes into the system prompt, so it must not vary.
    whole: str = ""
    #: Otherwise the passages that match the message, which go with that message.
    passages: str = ""
    excerpts: Sequence[Excerpt] = ()


@RepeatedQuery
def _sizes(venture_id: UUID) -> QuerySet[Document, Any]:
    return Document.objects.filter(venture=venture_id).order_by().values_list("tokens")


def pack_size(venture: Venture) -> int:
    """In tokens."""
    return sum(size for (size,) in _sizes.tuples(venture.pk))


def pack_for(venture: Venture, question: str, *, tokens: int) -> Pack:
    size = pack_size(venture)
    if not size:
        return Pack()
    if size > tokens:
        room = min(tokens, _MOST_PASSAGE_TOKENS)
        found = matching_passages(venture, question, tokens=room)
        found = found or opening_passages(venture, tokens=room)
        passages = "\n".join(f"[{excerpt.source}] {excerpt.text}" for excerpt in found)
        return Pack(passages=passages, excerpts=found)
    lines = []
    everything = list(passages_of(venture))
    for name, excerpts in groupby(everything, key=lambda excerpt: excerpt.document):
        lines += [f"## {name}", *(f"[{excerpt.place}] {excerpt.text}" for excerpt in excerpts)]
    return Pack(whole="\n".join(lines), excerpts=everything)
