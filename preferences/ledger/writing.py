"""Each chairman's chain of entries. `docs/audit.md` describes the format."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import rfc8785
from django.db import transaction
from django.db.models import QuerySet

from preferences.base import clock
from preferences.base.amounts import plain
from preferences.base.queries import RepeatedQuery
from preferences.chains.chain import ENTRY_FORMAT
from preferences.models import Author, Chairman, LedgerEntry

#: The last entry's number and hash.
Head = tuple[int, str | None]


@transaction.atomic
def append(
    *,
    chairman: Chairman,
    kind: str,
    subject_id: UUID,
    content: Mapping[str, Any],
    by: Author,
) -> LedgerEntry:
    """Call it inside the transaction that makes the change. The caller authorises it."""
    chairman.lock()  # Two writers must not both take the same head.
    entry = _sealed(chairman, head_of(chairman), kind, subject_id, content, by)
    entry.save(force_insert=True)
    return entry


def following(
    head: Head,
    *,
    chairman: Chairman,
    kind: str,
    contents: Mapping[UUID, Mapping[str, Any]],
    by: Author,
) -> Iterator[LedgerEntry]:
    """The entries that `append` would make for each subject in turn, were `head` the last."""
    for subject_id, content in contents.items():
        entry = _sealed(chairman, head, kind, subject_id, content, by)
        head = (entry.number, entry.hash)
        yield entry


def head_of(chairman: Chairman) -> Head:
    return next(iter(_head.tuples(chairman.pk)), (0, None))


@RepeatedQuery
def _head(chairman_id: UUID) -> QuerySet[LedgerEntry, Any]:
    entries = LedgerEntry.objects.filter(chairman=chairman_id)
    return entries.order_by("-number").values_list("number", "hash")[:1]


def _sealed(
    chairman: Chairman,
    head: Head,
    kind: str,
    subject_id: UUID,
    content: Mapping[str, Any],
    by: Author,
) -> LedgerEntry:
    number, previous = head
    now = clock.now()
    body = canonical(
        {
            "format": ENTRY_FORMAT,
            "chairman": chairman.pk,
            "number": number + 1,
            "previous": previous,
            "kind": kind,
            "subject": subject_id,
            "at": now,
            "by": by.user and {"id": by.user.pk, "name": by.user.username},
            "token": by.token and {"id": by.token.pk, "name": by.token.name},
            "content": content,
        }
    )
    return LedgerEntry(
        chairman=chairman,
        number=number + 1,
        kind=kind,
        subject_id=subject_id,
        body=body,
        hash=hashlib.sha256(body).hexdigest(),
        created_at=now,
    )


def canonical(value: object) -> bytes:
    """RFC 8785 JSON, in which decimals, ids, dates and times are strings."""
    return rfc8785.dumps(_plain(value))


def _plain(value: object) -> Any:
    match value:
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case Decimal():
            return plain(value)
        case UUID():
            return str(value)
        case datetime():
            return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        case date():
            return value.isoformat()
        case int() if abs(value) >= 2**53:
            return float(value)  # RFC 8785 has only doubles.
    return value
