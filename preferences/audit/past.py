"""Preferences as they stood at any moment, worked out from the ledger alone."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any
from uuid import UUID

from preferences import gate, keys
from preferences.chains.chain import parse
from preferences.errors import Conflict
from preferences.limits import resolve_limits
from preferences.models import Chairman, Decision, Scope

_ENTRY_NUMBER = attrgetter("entry_number")


@dataclass(frozen=True, slots=True)
class PastSetting:
    """What one entry set. `value` is None where it deleted the row."""

    key: str
    venture_id: UUID | None
    value: Any
    source: str
    entry_number: int
    set_at: datetime
    set_by: str | None

    @property
    def scope(self) -> Scope:
        return Scope.VENTURE if self.venture_id else Scope.GLOBAL


class Timeline:
    """Every change to one chairman's preferences. Inferred values are not in the ledger."""

    def __init__(self, chairman: Chairman) -> None:
        self._slots: dict[tuple[str, UUID | None], list[PastSetting]] = {}
        for entry in chairman.entries.filter(kind="preference").order_by("number").iterator():
            try:
                document = parse(entry.stored) or {}
                content = document["content"]
                after = content["after"] or {"value": None, "source": ""}
                setting = PastSetting(
                    content["key"],
                    content["venture_id"] and UUID(content["venture_id"]),
                    after["value"],
                    after["source"],
                    entry.number,
                    entry.created_at,
                    document["by"] and document["by"]["name"],
                )
            except (KeyError, TypeError, ValueError):
                raise Conflict(f"Entry {entry.number} is damaged. Verify the ledger.") from None
            self._slots.setdefault((setting.key, setting.venture_id), []).append(setting)
        self.keys = sorted({key for key, _ in self._slots})

    def at(self, moment: datetime, venture_id: UUID | None) -> list[PastSetting]:
        """The values in force, limits first."""
        found = []
        for key in sorted(self.keys, key=lambda key: not gate.is_limit(key)):
            for scope in (venture_id, None):
                settings = self._slots.get((key, scope), ())
                past = [setting for setting in settings if setting.set_at <= moment]
                if past and past[-1].value is not None:
                    found.append(past[-1])
                    break
        return found

    def before(self, entry_number: int, key: str, venture_id: UUID) -> Any:
        """The value in force just before an entry, or None."""
        for scope in (venture_id, None):
            settings = self._slots.get((key, scope), [])
            place = bisect_left(settings, entry_number, key=_ENTRY_NUMBER)
            if place and settings[place - 1].value is not None:
                return settings[place - 1].value
        return None

    def changes(self, key: str, venture_id: UUID, since: datetime, until: int) -> list[PastSetting]:
        """Those that could reach the venture, from a moment up to an entry, oldest first."""
        found: list[PastSetting] = []
        for scope in (venture_id, None):
            settings = self._slots.get((key, scope), [])
            start = bisect_left(settings, since, key=attrgetter("set_at"))
            found += settings[start : bisect_left(settings, until, key=_ENTRY_NUMBER)]
        return sorted(found, key=_ENTRY_NUMBER)


@dataclass(frozen=True)
class ThenAndNow:
    """`then` and `now` are shaped like entries of a snapshot, or None where the limit is unset."""

    key: str
    label: str
    then: dict[str, Any] | None
    now: dict[str, Any] | None
    changed: bool


def then_and_now(decision: Decision) -> list[ThenAndNow]:
    def shown(key: str, limit: gate.Limit | None) -> dict[str, Any] | None:
        if limit is None:
            return None
        return limit.as_json() | {"text": keys.show_value(key, limit.value, then_inputs.notation)}

    then_inputs = decision.inputs
    then = then_inputs.limits
    in_force = resolve_limits(chairman=decision.chairman, venture=decision.venture)
    now = {key: found.as_limit() for key, found in in_force.items()}
    return [
        ThenAndNow(
            key,
            gate.limit_label(key),
            shown(key, then.get(key)),
            shown(key, now.get(key)),
            then.get(key) != now.get(key),
        )
        for key in (*gate.LIMITS, *sorted({*then, *now} - gate.LIMITS.keys()))
        if key in then or key in now
    ]
