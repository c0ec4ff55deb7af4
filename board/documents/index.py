"""Finding passages by their words. Documents are indexed once, as they are added."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import JSONField, TextField, Value
from django.db.models.functions import Cast
from numpy.typing import NDArray

from board.documents.folding import words_of
from board.documents.terms import SHARED, STEM, Indexed, shelf_of, terms_of
from board.models.documents import IndexEntry, Wording
from preferences.models import Venture

_MOST_TERMS = 40
_COMMON = frozenset(
    words_of("""a about an and are as at be but by can do does for from have how i if in is it
    me my of on or our s should so that the this to us was we what when which will with you""")
)
# BM25's usual k1 and b.
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def entries_for(document_id: UUID, indexed: Indexed) -> Iterator[dict[str, Any]]:
    """The fields of each IndexEntry. Its JSON goes to the database as the child wrote it."""
    for head, text in indexed.shelves.items():
        stems = Cast(Value(text, TextField()), JSONField())
        yield {"document_id": document_id, "head": head, "stems": stems}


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
    places: dict[str, list[NDArray[np.int64]]] = defaultdict(list)
    related: dict[str, list[NDArray[np.int64]]] = defaultdict(list)
    shelves = {term: shelf_of(term) for term in terms}
    entries = IndexEntry.objects.filter(document__in=starts, head__in=set(shelves.values()))
    for document_id, head, stems in entries.values_list("document_id", "head", "stems"):
        for term in (term for term in terms if shelves[term] == head):
            for stem in stems if _is_word(term) else {term} & stems.keys():
                # A term of just four letters finds every word that starts so: "rent", "rental".
                same = stem == term or (len(term) == STEM - 1 and stem.startswith(term))
                if same or _differ_by_an_ending(stem, term):
                    found = np.array(stems[stem]) + starts[document_id] - 1
                    (places if same else related)[term].append(found)
    # Only a word that is nowhere as typed is looked for with or without an ending: "huset", "hus".
    return [np.concatenate(found) for _, found in sorted((related | places).items())]


def _is_word(term: str) -> bool:
    return len(term) >= SHARED and not term[0].isdigit()


def _differ_by_an_ending(stem: str, term: str) -> bool:
    shorter, longer = sorted((stem, term), key=len)
    kept = shorter[: STEM - 1]
    return len(kept) >= SHARED and longer.startswith(kept) and kept not in _COMMON


def _terms(question: str) -> list[str]:
    words = (word for word in words_of(question) if word not in _COMMON)
    singular = [word.removesuffix("s") if len(word) == STEM else word for word in words]
    terms = (term for term in terms_of(question, singular) if term not in _COMMON)
    return sorted(dict.fromkeys(terms), key=len, reverse=True)[:_MOST_TERMS]
