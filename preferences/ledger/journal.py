"""The history and the ledger entries that changes to preferences leave."""

from typing import Any
from uuid import UUID

from preferences.base.prepared import PreparedRows
from preferences.ledger.writing import following, head_of
from preferences.models import (
    Action,
    Author,
    Chairman,
    LedgerEntry,
    Preference,
    PreferenceChange,
    Source,
)


class Journal:
    """Gathers changes, and saves them together. `chairman` must be freshly read."""

    def __init__(self, chairman: Chairman, by: Author) -> None:
        self._chairman = chairman
        self._by = by
        self._changes: list[PreferenceChange] = []
        self._entries: dict[UUID, dict[str, Any]] = {}

    def note(
        self, row: Preference, action: Action, before: tuple[Any, str], after: tuple[Any, str]
    ) -> None:
        """`before` and `after` are a value and its source, which is blank for no row."""
        self._chairman.preferences_version += 1
        change = PreferenceChange(
            chairman=self._chairman,
            venture_id=row.venture_id,
            version=self._chairman.preferences_version,
            preference_key=row.preference_key,
            action=action,
            value_before=before[0],
            source_before=before[1],
            value_after=after[0],
            source_after=after[1],
            by=self._by.user,
            token=self._by.token,
        )
        self._changes.append(change)
        # A suggestion binds nothing, so the ledger treats it as no value.
        was, now = (
            None if source in ("", Source.INFERRED) else {"value": value, "source": source}
            for value, source in (before, after)
        )
        if was or now:
            self._entries[change.pk] = {
                "key": row.preference_key,
                "venture_id": row.venture_id,
                "preference_id": row.pk,
                "action": action,
                "version": change.version,
                "before": was,
                "after": now,
            }

    def seal(self) -> None:
        """The slow part, which needs no lock. Nothing may be noted after it."""
        self._head = head_of(self._chairman)
        entries = following(
            self._head,
            chairman=self._chairman,
            kind="preference",
            contents=self._entries,
            by=self._by,
        )
        self._rows = [
            PreparedRows(PreferenceChange, self._changes),
            PreparedRows(LedgerEntry, entries),
        ]

    def is_overtaken(self, locked: Chairman) -> bool:
        """Whether another write has come since this one read the chairman."""
        version = self._chairman.preferences_version - len(self._changes)
        return (locked.preferences_version, head_of(locked)) != (version, self._head)

    def save(self) -> None:
        """Call it once sealed, under the chairman's lock, and not if it is overtaken."""
        self._chairman.save(update_fields=["preferences_version"])
        for rows in self._rows:
            rows.insert()
