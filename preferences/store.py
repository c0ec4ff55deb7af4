"""The preference store. Bad input gives a failed result; a database failure raises.

Boardroom passes an `Actor` as `by`, which is authorised. The public `set_preference` and
`delete_preference` also take a user and a token, or neither, from a program that they trust.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet

from preferences import keys as known_keys
from preferences.accounts import access
from preferences.base.queries import RepeatedQuery
from preferences.errors import BoardroomError, Conflict, Missing, Refused
from preferences.gate import Limit
from preferences.ledger.journal import Journal
from preferences.models import (
    Action,
    Actor,
    ApiToken,
    Author,
    Chairman,
    Preference,
    PreferenceChange,
    Scope,
    Source,
    User,
    ValueType,
    Venture,
)
from preferences.validation import check_key, checked_value, is_key, named

P = ParamSpec("P")
Record = TypeVar("Record")

_GLOBAL_FIRST = ("preference_key", F("venture").asc(nulls_first=True))


@dataclass(frozen=True)
class Result(Generic[Record]):
    record: Record | None = None
    refusal: BoardroomError | None = None
    warning: str | None = None

    @property
    def success(self) -> bool:
        return self.refusal is None

    @property
    def error(self) -> str | None:
        return None if self.refusal is None else str(self.refusal)

    def unwrap(self) -> Record | None:
        """The record, for a caller that would rather have the refusal raised."""
        if self.refusal is not None:
            raise self.refusal
        return self.record


@dataclass(frozen=True)
class Resolved:
    key: str
    value: Any
    value_type: ValueType
    scope: Scope
    source: Source
    id: UUID

    @property
    def inferred(self) -> bool:
        return self.source == Source.INFERRED

    def as_limit(self) -> Limit:
        return Limit(self.value, self.scope.value, self.inferred)


def _write(function: Callable[P, Result[Preference]]) -> Callable[P, Result[Preference]]:
    """Run in a transaction, and turn a refusal into a failed result."""

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> Result[Preference]:
        try:
            with transaction.atomic():
                return function(*args, **kwargs)
        except BoardroomError as refusal:
            return Result(refusal=refusal)

    return guarded


def get_preference(
    *, chairman: Chairman, key: str, venture: Venture | None = None
) -> Resolved | None:
    return get_preferences(chairman=chairman, keys=[key], venture=venture).get(key)


def get_preferences(
    *, chairman: Chairman, keys: Iterable[str] | None = None, venture: Venture | None = None
) -> dict[str, Resolved]:
    """The values in force, in one query. With no `keys`, all of them."""
    # No key is empty, so the list never is, which SQL does not allow.
    wanted = Q() if keys is None else Q(preference_key__in=["", *filter(is_key, keys)])
    return resolve(chairman=chairman, venture=venture, matching=wanted)


def resolve(*, chairman: Chairman, venture: Venture | None, matching: Q) -> dict[str, Resolved]:
    check_owner(chairman, venture)
    return _resolved(_in_scope.objects(chairman.pk, matching, *([venture.pk] if venture else [])))


def resolve_each(
    *, chairman: Chairman, ventures: Collection[Venture], matching: Q
) -> dict[UUID, dict[str, Resolved]]:
    """What `resolve` gives for each of the ventures, in one query."""
    at_scope = defaultdict(list)
    for row in _in_scope.objects(chairman.pk, matching, *(venture.pk for venture in ventures)):
        at_scope[row.venture_id].append(row)
    found = {}
    for venture in ventures:
        check_owner(chairman, venture)
        found[venture.pk] = _resolved(at_scope[None] + at_scope[venture.pk])
    return found


@RepeatedQuery
def _in_scope(chairman_id: UUID, matching: Q, *ventures: UUID) -> QuerySet[Preference]:
    scopes = Q(venture=None) | Q(venture__in=ventures)
    return Preference.objects.filter(matching, scopes, chairman=chairman_id).order_by(
        *_GLOBAL_FIRST
    )


def _resolved(rows: Iterable[Preference]) -> dict[str, Resolved]:
    """A venture's row comes after the global one, and so takes its place."""
    return {
        row.preference_key: Resolved(
            row.preference_key,
            row.preference_value,
            ValueType(row.value_type),
            row.scope,
            Source(row.source),
            row.pk,
        )
        for row in rows
    }


def current_version(chairman: Chairman) -> int:
    """Read from the database. It grows with every change to the chairman's preferences."""
    return Chairman.objects.values_list("preferences_version", flat=True).get(pk=chairman.pk)


@_write
def set_preference(
    *,
    chairman: Chairman,
    key: str,
    value: object,
    value_type: str | None = None,
    venture: Venture | None = None,
    source: str = Source.DIRECTIVE,
    by: Actor | User | None = None,
    token: ApiToken | None = None,
) -> Result[Preference]:
    """Insert, or update in place. A directive is by the chairman unless `by` says otherwise."""
    stored, kind = checked_value(key, value, value_type, for_venture=venture is not None)
    if source not in Source.values:
        raise Refused(f"The source of {named(key)} must be one of {', '.join(Source.values)}.")
    if by is None and source == Source.DIRECTIVE:
        by = chairman.user
    slot = _Slot.locked(chairman, venture, key, by if isinstance(by, Actor) else Author(by, token))
    if source == Source.INFERRED and any(same(stored, old) for old in slot.dismissed()):
        raise Conflict(f"That value of {named(key)} was dismissed, and is not suggested again.")
    row = slot.put(stored, kind, Source(source), Action.SET)
    meant = known_keys.near_miss(key)
    return Result(row, warning=meant and f"{key} is not a known key. Did you mean {meant}?")


@_write
def delete_preference(
    *,
    chairman: Chairman,
    key: str,
    venture: Venture | None = None,
    source: str | None = None,
    by: Actor | User | None = None,
    token: ApiToken | None = None,
) -> Result[Preference]:
    """Delete at exactly this scope. With `source`, only a row from that source."""
    if by is None and source in (None, Source.DIRECTIVE):
        by = chairman.user
    slot = _Slot.locked(chairman, venture, key, by if isinstance(by, Actor) else Author(by, token))
    slot.remove(slot.existing(source), Action.DELETED)
    return Result()


@_write
def confirm_preference(
    *, chairman: Chairman, key: str, venture: Venture | None = None, by: Actor
) -> Result[Preference]:
    """Make an inferred value a directive."""
    slot = _Slot.locked(chairman, venture, key, by)
    row = slot.existing(Source.INFERRED)
    kind = ValueType(row.value_type)
    return Result(slot.put(row.preference_value, kind, Source.DIRECTIVE, Action.CONFIRMED))


@_write
def dismiss_preference(
    *, chairman: Chairman, key: str, venture: Venture | None = None, by: Actor
) -> Result[Preference]:
    """Delete an inferred value, and refuse to have it inferred again at this scope."""
    slot = _Slot.locked(chairman, venture, key, by)
    slot.remove(slot.existing(Source.INFERRED), Action.DISMISSED)
    return Result()


def history(
    *, chairman: Chairman, key: str | None = None, venture: Venture | None = None
) -> QuerySet[PreferenceChange]:
    """Changes, newest first: all of them, or those of one key or one venture."""
    changes = chairman.changes.select_related("by", "venture")
    if key:
        check_key(key)
        changes = changes.filter(preference_key=key)
    return changes.filter(venture=venture) if venture else changes


@_write
def revert_change(*, change: PreferenceChange, by: Actor) -> Result[Preference]:
    """Put back what stood before a change. That is itself a change, so nothing is forgotten."""
    chairman = change.chairman
    key = change.preference_key
    slot = _Slot.locked(chairman, change.venture, key, by)
    if not change.source_before:
        if row := slot.rows.filter(venture=change.venture).first():
            slot.remove(row, Action.REVERTED)
        return Result()
    stored, kind = checked_value(key, change.value_before, for_venture=change.venture is not None)
    source = Source(change.source_before)
    # A revert may take a directive back to a suggestion, but that must not hide a global one.
    if source == Source.INFERRED and change.venture:
        slot.refuse_over_directive(Q(venture=None))
    return Result(slot.put(stored, kind, source, Action.REVERTED))


def same(one: object, other: object) -> bool:
    """Equal as JSON, where Python would call `True` and `1` the same."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def check_owner(chairman: Chairman, venture: Venture | None) -> None:
    if venture is not None and venture.chairman_id != chairman.pk:
        raise Missing("There is no such venture.")


@dataclass(frozen=True)
class _Slot:
    """One key at one scope, and who is changing it."""

    chairman: Chairman
    venture: Venture | None
    key: str
    by: Author

    @classmethod
    def locked(cls, chairman: Chairman, venture: Venture | None, key: str, by: Author) -> "_Slot":
        if isinstance(by, Actor):
            access.require_chairman(by.writer(), chairman)
        check_key(key)
        check_owner(chairman, venture)
        return cls(chairman.lock(), venture, key, by)

    @property
    def rows(self) -> QuerySet[Preference]:
        return self.chairman.preferences.filter(preference_key=self.key)

    def existing(self, source: str | None) -> Preference:
        row = self.rows.filter(venture=self.venture).first()
        if row is None:
            where = f"for {self.venture}" if self.venture else "globally"
            raise Missing(f"{named(self.key)} is not set {where}.")
        if source not in (None, row.source):
            raise Conflict(f"The source of {named(self.key)} is {row.source}, not {source}.")
        return row

    def dismissed(self) -> list[Any]:
        changes = self.chairman.changes.filter(
            venture=self.venture, preference_key=self.key, action=Action.DISMISSED
        )
        return list(changes.values_list("value_before", flat=True))

    def refuse_over_directive(self, scopes: Q) -> None:
        if self.rows.filter(scopes).exclude(source=Source.INFERRED).exists():
            raise Conflict(
                f"{named(self.key)} has a directive, which an inferred value cannot replace."
            )

    def put(self, value: Any, kind: ValueType, source: Source, action: Action) -> Preference:
        if source == Source.INFERRED and action == Action.SET:
            self.refuse_over_directive(Q(venture=None) | Q(venture=self.venture))
        row = self.rows.filter(venture=self.venture).first()
        before = (row.preference_value, row.source) if row else (None, "")
        if row and same(before, (value, source)):
            return row
        row = row or Preference(
            chairman=self.chairman, venture=self.venture, preference_key=self.key
        )
        row.preference_value = value
        row.value_type = kind
        row.source = source
        row.save()
        self._note(row, action, before, (value, source))
        if self.venture is None and source != Source.INFERRED:
            for suggestion in self.rows.filter(source=Source.INFERRED):
                self.remove(suggestion, Action.CLEARED)
        self._follow_up(before[1], source)
        return row

    def remove(self, row: Preference, action: Action) -> None:
        self._note(row, action, (row.preference_value, row.source), (None, ""))
        row.delete()
        self._follow_up(row.source)

    def _follow_up(self, *sources: str) -> None:
        known = known_keys.find(self.key)
        if known and known.after_change and set(sources) - {"", Source.INFERRED}:
            known.after_change(self.chairman)

    def _note(
        self, row: Preference, action: Action, before: tuple[Any, str], after: tuple[Any, str]
    ) -> None:
        journal = Journal(self.chairman, self.by)
        journal.note(row, action, before, after)
        journal.seal()
        journal.save()
