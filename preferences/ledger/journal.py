"""The history and the ledger entries that changes to preferences leave."""

from typing import Any
from uuid import UUID

from preferences.ledger.writing import append_many
from preferences.models import Action, Author, Chairman, Preference, PreferenceChange, Source


class Journal:
    """Gathers changes, and saves them together. `chairman` is the row that `lock` returned."""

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

    def save(self) -> None:
        self._chairman.save(update_fields=["preferences_version"])
        PreferenceChange.objects.bulk_create(self._changes, batch_size=1000)
        if self._entries:
            append_many(
                chairman=self._chairman, kind="preference", contents=self._entries, by=self._by
            )
