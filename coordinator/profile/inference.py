"""From a chairman's stored evidence to inferred preferences."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from coordinator.profile.history import History, departures
from coordinator.scoring import weights
from coordinator.scoring.traits import Key
from preferences import store
from preferences.models import Action, Chairman, Source, Venture

_SAME_THRESHOLD: Mapping[str, float] = {Key.AUTO_FIX: 0.03, Key.QUALITY_BAR: 3}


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
        scopes = (None, venture_id)
        past = [old for name, scope, old in self._rows if name == key and scope in scopes]
        if key in _SAME_THRESHOLD:
            return any(abs(old - value) <= _SAME_THRESHOLD[key] for old in past)
        if key in (Key.PRIORITIES, Key.CRITERIA):
            return any(weights.alike(old, value, 0.85) for old in past)
        return value in past


def follow_directives(chairman: Chairman) -> None:
    """Removing a directive uncovers what was learned, and new criteria change what is learned."""
    history = History.of(chairman)
    if history.pieces:
        taught = any(piece.answer.choice for piece in history.pieces)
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
            row = stored.get((scope, key))
            value = wanted.get(key)
            if directed & {(None, key), (scope, key)}:
                continue
            where: dict[str, Any] = {"chairman": chairman, "venture": venture, "key": key.value}
            if value is not None and not dismissed.covers(key, scope, value):
                if row is None or row.preference_value != value:
                    store.set_preference(**where, value=value, source=Source.INFERRED).unwrap()
            elif row and (key in keys or key in overall.beliefs):
                store.delete_preference(**where, source=Source.INFERRED).unwrap()
