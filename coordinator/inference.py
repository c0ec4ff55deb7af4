"""From a chairman's stored evidence to inferred preferences. Internal."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.core.cache import cache

from coordinator import weights
from coordinator.learning.answers import Kind
from coordinator.learning.beliefs import Learned, learn
from coordinator.models import Evidence
from coordinator.traits import DEFAULTS, Key
from preferences import store
from preferences.models import Action, Chairman, Source, Venture

CACHE_SECONDS = 300
_SAME_THRESHOLD: Mapping[str, float] = {Key.AUTO_FIX: 0.03, Key.QUALITY_BAR: 3}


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
        return cls(
            list(chairman.evidence.filter(struck_at=None)),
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
            p
            for p in self.pieces
            if not (p.kind == Kind.CHOICE and self.has_own_criteria(p.venture_id))
        ]

    def learned(self, venture_id: UUID | None) -> Learned:
        """What a scope's evidence teaches, with each piece named by its number."""
        pieces = self.within(venture_id)
        criteria = self.criteria.get(venture_id, self.criteria[None])
        # Evidence never changes, so its ids say all that the result depends on.
        facts = repr((sorted(criteria.items()), [piece.pk.int for piece in pieces]))
        name = f"coordinator.learned.1:{hashlib.sha256(facts.encode()).hexdigest()}"
        learned: Learned | None = cache.get(name)
        if learned is None:
            learned = learn([piece.answer for piece in pieces], criteria)
            cache.set(name, learned, CACHE_SECONDS)

        def numbers(positions: Sequence[int]) -> tuple[int, ...]:
            return tuple(pieces[position].number for position in positions)

        return replace(
            learned,
            beliefs={
                k: replace(b, evidence=numbers(b.evidence)) for k, b in learned.beliefs.items()
            },
            evidence={category: numbers(at) for category, at in learned.evidence.items()},
        )


def departures(local: Learned, overall: Learned) -> dict[Key, Any]:
    """What a venture's own evidence is sure of, where that is not how the person usually is."""
    usual = overall.traits()
    return {k: v for k, v in local.inferred().items() if local.beliefs[k].differs_from(usual[k])}


class Dismissed:
    """The values that a chairman turned down, here or in the preference store."""

    def __init__(self, chairman: Chairman) -> None:
        in_store = chairman.changes.filter(action=Action.DISMISSED)
        self._rows: list[tuple[str, UUID | None, Any]] = [
            *in_store.values_list("preference_key", "venture_id", "value_before"),
            *chairman.dismissals.values_list("key", "venture_id", "value"),
        ]

    def covers(self, key: str, venture_id: UUID | None, value: Any) -> bool:
        """Learned numbers shift with every answer, so nearly the same counts as the same."""
        for old in (v for k, scope, v in self._rows if k == key and scope in (None, venture_id)):
            if key in (Key.PRIORITIES, Key.CRITERIA):
                alike = weights.overlap(old, value) >= 0.85
            elif key in _SAME_THRESHOLD:
                alike = abs(old - value) <= _SAME_THRESHOLD[key]
            else:
                alike = old == value
            if alike:
                return True
        return False


def follow_directives(chairman: Chairman) -> None:
    """Removing a directive uncovers what was learned, and new criteria change what is learned."""
    history = History.of(chairman)
    if history.pieces:
        taught = any(piece.kind == Kind.CHOICE for piece in history.pieces)
        write_inferred(chairman, history, [Key.CRITERIA] if taught else [])


def write_inferred(chairman: Chairman, history: History, keys: Collection[Key]) -> None:
    """Bring the store's inferred values into line with the evidence. The caller holds the lock.

    Of the keys that the evidence says nothing about, only `keys` are cleared.
    """
    dismissed = Dismissed(chairman)
    rows = chairman.preferences.filter(preference_key__in=[key.value for key in Key])
    stored = {(row.venture_id, Key(row.preference_key)): row for row in rows}
    directed = {slot for slot, row in stored.items() if row.source != Source.INFERRED}
    in_play = {p.venture_id for p in history.pieces} | {venture_id for venture_id, _ in stored}
    overall = history.learned(None)

    scopes: list[Venture | None] = [None, *chairman.ventures.filter(pk__in=filter(None, in_play))]
    for venture in scopes:
        scope = venture.pk if venture else None
        wanted = departures(history.learned(scope), overall) if venture else overall.inferred()
        for key in Key:
            row, value = stored.get((scope, key)), wanted.get(key)
            if directed & {(None, key), (scope, key)}:
                continue
            where: dict[str, Any] = {"chairman": chairman, "venture": venture, "key": key.value}
            if value is not None and not dismissed.covers(key, scope, value):
                if row is None or row.preference_value != value:
                    store.set_preference(**where, value=value, source=Source.INFERRED).unwrap()
            elif row and (key in keys or key in overall.beliefs):
                store.delete_preference(**where, source=Source.INFERRED).unwrap()
