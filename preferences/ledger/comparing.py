"""Holding a table's stored rows against those that the ledger gives."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.db.models import F

from preferences.ledger.deriving import Derived, DerivedTable, Mirror, Row
from preferences.ledger.writing import canonical

STAMP_TOLERANCE = timedelta(minutes=1)
# SQLite takes any value in any column, and then reading it back fails with one of these.
_UNREADABLE = (ArithmeticError, AttributeError, TypeError, ValueError)
_sorted_json = json.JSONEncoder(sort_keys=True).encode


@dataclass(frozen=True)
class Mismatch:
    """`what` ends a sentence about entry `number`. With no number, the row has no entry."""

    key: str
    number: int | None
    what: str


def same(one: object, other: object) -> bool:
    """Equal as canonical JSON. Most values are settled sooner, by the standard encoder."""
    if isinstance(one, str):
        return one == other
    try:
        quickly = isinstance(one, list | dict) and _sorted_json(one) == _sorted_json(other)
        return quickly or canonical(one) == canonical(other)
    except ValueError:
        return False


def mismatches(mirror: Mirror, chairman: str, derived: Mapping[str, Derived]) -> list[Mismatch]:
    """Compare the rows under these keys, in one query."""
    try:
        stored = _stored(mirror, chairman, list(derived))
    except _UNREADABLE:
        if len(derived) > 1:
            return [
                found
                for key in derived
                for found in mismatches(mirror, chairman, {key: derived[key]})
            ]
        unreadable = f"differs from its {mirror.noun}'s row, which is unreadable"
        return [Mismatch(key, found.number, unreadable) for key, found in derived.items()]
    return [
        Mismatch(key, found.number, what)
        for key, found in derived.items()
        if (what := _difference(mirror, key, stored[key], found.rows))
    ]


def strays(table: DerivedTable, chairman: str, size: int) -> Iterator[list[Mismatch]]:
    """A page at a time, the chairman's rows that no entry accounts for."""
    mirror = table.mirror
    owned = mirror.model.objects.filter(**{mirror.chairman: chairman}).order_by()
    keys = map(str, owned.values_list(mirror.key, flat=True).iterator(size))
    allowed = Derived(0, [mirror.initial] if mirror.initial else [])
    what = "is not as the ledger left it" if mirror.initial else "has no entry"
    try:
        while page := list(islice(keys, size)):
            unnamed = {key: allowed for key in page if table.find(key) is None}
            yield [
                Mismatch(found.key, None, f"the {mirror.noun} {found.key} {what}")
                for found in mismatches(mirror, chairman, unnamed)
            ]
    except _UNREADABLE:
        yield [Mismatch("", None, f"a row of {mirror.model._meta.db_table} is unreadable")]


def _stored(mirror: Mirror, chairman: str, keys: Sequence[str]) -> dict[str, list[Row]]:
    # By key alone: given the chairman too, SQLite may choose to read all of their rows.
    rows = mirror.model.objects.filter(**{f"{mirror.key}__in": keys}).order_by("pk")
    found = defaultdict(list)
    for row in rows.annotate(row_key=F(mirror.key), row_owner=F(mirror.chairman)).values():
        if str(row["row_owner"]) == chairman and (covered := mirror.covered(row)):
            found[str(row["row_key"])].append(covered)
    return found


def _difference(mirror: Mirror, key: str, stored: list[Row], derived: list[Row]) -> str | None:
    if len(stored) < len(derived):
        return f"has lost the row of its {mirror.noun}"
    if len(stored) > len(derived):
        return f"does not account for a row of the {mirror.noun} {key}"
    # Rows that share a key may be stored in any order.
    unmatched = list(stored)
    for wanted in derived:
        columns = [_differing_column(mirror, row, wanted) for row in unmatched]
        if all(columns):
            return f"differs from the row of the {mirror.noun} {key}, in {columns[0]}"
        del unmatched[columns.index(None)]
    return None


def _differing_column(mirror: Mirror, row: Row, wanted: Row) -> str | None:
    for column, value in wanted.items():
        agrees = _close_in_time if column in mirror.stamps else same
        if column not in row or not agrees(row[column], value):
            return column
    return None


def _close_in_time(stored: Any, stated: Any) -> bool:
    if stored is None or stated is None:
        return stored is stated
    return bool(abs(stored - datetime.fromisoformat(stated)) <= STAMP_TOLERANCE)
