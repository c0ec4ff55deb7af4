"""Finding passages by their words. Documents are indexed once, as they are added."""

import math
from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from board.documents.folding import words_of
from board.models.documents import HEAD, Document, IndexEntry, Wording
from preferences.models import Venture

# A word's first letters stand in for its stem, in any language.
_STEM = HEAD + 1
_MOST_TERMS = 40
_COMMON = frozenset(
    words_of("""a about an and are as at be but by can do does for from have how i if in is it
    me my of on or our s should so that the this to us was we what when which will with you""")
)
# BM25's usual k1 and b.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def entries_for(document: Document, passages: Sequence[Sequence[str]]) -> list[IndexEntry]:
    """`passages` has the folded words of each passage, in order."""
    numbers = defaultdict(list)
    for number, words in enumerate(passages, 1):
        for word in words:
            numbers[_stem(word)].append(number)
    heads: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for stem, found in numbers.items():
        heads[stem[:HEAD]][stem] = found
    return [IndexEntry(document=document, head=head, stems=stems) for head, stems in heads.items()]


def best_matches(venture: Venture, question: str, *, most: int) -> list[tuple[UUID, int]]:
    """Documents and passage numbers, by BM25: a rare word counts more, and a long passage less."""
    wordings = Wording.objects.filter(document__venture=venture).order_by("document__created_at")
    lengths: list[int] = []
    starts = {}
    for document_id, passage_lengths in wordings.values_list("document_id", "passage_lengths"):
        starts[document_id] = len(lengths)
        lengths += passage_lengths
    if not any(lengths):
        return []
    relative = np.array(lengths) / np.mean(lengths)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative)
    scores = np.zeros(len(lengths))
    for places in _places_of(_terms(question), starts):
        counts = np.bincount(places, minlength=len(lengths))
        holding = np.count_nonzero(counts)
        rarity = math.log(1 + (len(lengths) - holding + 0.5) / (holding + 0.5))
        scores += rarity * counts / (counts + damping)
    best = (int(place) for place in np.argsort(-scores, kind="stable")[:most] if scores[place])
    latest_first = list(reversed(starts.items()))
    return [next((pk, at - start + 1) for pk, start in latest_first if start <= at) for at in best]


def _places_of(terms: Sequence[str], starts: dict[UUID, int]) -> list[NDArray[np.int64]]:
    """For each term that occurs, its passages, counted through the whole pack from 0."""
    places = defaultdict(list)
    entries = IndexEntry.objects.filter(document__in=starts, head__in={t[:HEAD] for t in terms})
    for document_id, head, stems in entries.values_list("document_id", "head", "stems"):
        for term in terms:
            # A term of just four letters finds every word that starts so: "rent" finds "rental".
            for stem in stems if term == head and term.isalpha() else {term} & stems.keys():
                places[term].append(np.array(stems[stem]) + starts[document_id] - 1)
    return [np.concatenate(places[term]) for term in sorted(places)]


def _stem(word: str) -> str:
    return word[:_STEM] if word.isalpha() else word


def _terms(question: str) -> list[str]:
    words = (word for word in words_of(question) if word not in _COMMON)
    singular = (word.removesuffix("s") if len(word) == _STEM else word for word in words)
    return sorted(dict.fromkeys(map(_stem, singular)), key=len, reverse=True)[:_MOST_TERMS]
