"""A chairman's stored evidence, and what it teaches each scope."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.cache import caches

from coordinator.learning.beliefs import Learned, learn
from coordinator.models import Evidence, Strike
from coordinator.scoring import weights
from coordinator.scoring.traits import DEFAULTS, Key
from preferences.models import Chairman, Source


@dataclass(frozen=True)
class History:
    """The evidence that counts, oldest first, and the criteria that were set for each scope."""

    pieces: Sequence[Evidence]
    criteria: Mapping[UUID | None, weights.Weights]

    @classmethod
    def of(cls, chairman: Chairman) -> "History":
        stated = chairman.preferences.filter(preference_key=Key.CRITERIA.value).exclude(
            source=Source.INFERRED
        )
        strikes = Strike.objects.filter(evidence__chairman=chairman)
        struck = set(strikes.values_list("evidence__number", flat=True))
        return cls(
            [piece for piece in _every_piece(chairman) if piece.number not in struck],
            {None: DEFAULTS[Key.CRITERIA]}
            | dict(stated.values_list("venture_id", "preference_value")),
        )

    def has_own_criteria(self, venture_id: UUID | None) -> bool:
        usual = self.criteria[None]
        return self.criteria.get(venture_id, usual).keys() != usual.keys()

    def within(self, venture_id: UUID | None) -> list[Evidence]:
        """All evidence teaches the global profile, but for choices on a venture's own criteria."""
        if venture_id:
            return [piece for piece in self.pieces if piece.venture_id == venture_id]
        return [
            piece
            for piece in self.pieces
            if not (piece.answer.choice and self.has_own_criteria(piece.venture_id))
        ]

    def learned(self, venture_id: UUID | None) -> Learned:
        """What a scope's evidence teaches, with each piece named by its number."""
        pieces = self.within(venture_id)
        criteria = self.criteria.get(venture_id, self.criteria[None])
        # Evidence never changes, so its ids say all that the result depends on.
        facts = repr((sorted(criteria.items()), [piece.id.int for piece in pieces]))
        name = f"coordinator.learned:{hashlib.sha256(facts.encode()).hexdigest()}"
        learned: Learned | None = caches["local"].get(name)
        if learned is None:
            numbers = [piece.number for piece in pieces]
            learned = learn([piece.answer for piece in pieces], criteria, numbers)
            caches["local"].set(name, learned, timeout=None)
        return learned

    def learn_ahead(self) -> None:
        """Call it before a transaction that will need `learned`: on SQLite all writers wait."""
        for scope in {None, *(piece.venture_id for piece in self.pieces)}:
            self.learned(scope)


def departures(local: Learned, overall: Learned) -> dict[Key, Any]:
    """What a venture's own evidence is sure of, where that is not how the person usually is."""
    usual = overall.traits()
    return {k: v for k, v in local.inferred().items() if local.beliefs[k].differs_from(usual[k])}


def _every_piece(chairman: Chairman) -> list[Evidence]:
    """Evidence is only ever appended, so a process reads and checks each piece once."""
    kept = _read_so_far(chairman.pk)
    known = list(kept)
    rows = list(chairman.evidence.filter(number__gte=known[-1].number if known else 0))
    if known and not (rows and rows.pop(0).pk == known[-1].id):
        # The last piece was read inside a transaction that was then rolled back.
        known = []
        rows = list(chairman.evidence.all())
    kept[:] = pieces = [*known, *rows]
    return pieces


@lru_cache(maxsize=32)
def _read_so_far(chairman_id: UUID) -> list[Evidence]:
    """Django's cache would pickle the list, which costs about as much as reading it again."""
    return []
