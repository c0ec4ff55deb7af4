"""Working out from a chain's entries what a table must hold. `mirrors` declares each table."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from preferences.models.ledger import Permanent

Row = dict[str, Any]

#: For a column that an entry of an older release does not settle. It is then not compared.
UNKNOWN = object()


@dataclass(frozen=True)
class Entry:
    """A sound entry. Its values are JSON, so ids, amounts, dates and times are strings."""

    chairman: str
    number: int
    kind: str
    subject: str
    at: str
    user_id: str | None
    user_name: str | None
    token_id: str | None
    content: Mapping[str, Any]

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Self:
        return cls(
            document["chairman"],
            document["number"],
            document["kind"],
            document["subject"],
            document["at"],
            document["by"] and document["by"]["id"],
            document["by"] and document["by"]["name"],
            document["token"] and document["token"]["id"],
            document["content"],
        )

    def pick(self, *names: str) -> Row:
        return {name: self.content[name] for name in names}


Rule = Callable[["DerivedTable", Entry], None]


@dataclass(frozen=True)
class Mirror:
    """A table that the ledger determines. Verify holds every row and column of it to `rules`."""

    model: Any
    #: The lookup from a row to its chairman's id.
    chairman: str
    #: For each kind of entry, what it does to the table.
    rules: Mapping[str, Rule]
    #: The column by which the rules name rows. Several rows may share a value.
    key: str = "pk"
    #: What a row holds until an entry changes it. Without this, a row needs an entry to exist.
    initial: Row | None = None
    #: Times that were read from the clock beside the entry's own, and so differ from it slightly.
    stamps: Sequence[str] = ("created_at",)
    #: Gives the part of a stored row that the ledger covers, or None if it covers none of it.
    covered: Callable[[Row], Row | None] = dict

    @property
    def noun(self) -> str:
        return str(self.model._meta.verbose_name)

    @property
    def permanent(self) -> bool:
        return issubclass(self.model, Permanent)


@dataclass(frozen=True)
class Derived:
    """The rows that must stand under one key, and the last entry that touched them."""

    number: int
    rows: list[Row]


@dataclass
class DerivedTable:
    """One table's rows so far. `flush` moves them to a temporary file, so memory stays flat."""

    mirror: Mirror
    recent: dict[str, Derived] = field(default_factory=dict)
    _number: int = 0

    def __post_init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute("PRAGMA cache_size = -256")
        self._file.execute("CREATE TABLE derived (key TEXT PRIMARY KEY, number, rows)")

    def apply(self, entry: Entry) -> None:
        if rule := self.mirror.rules.get(entry.kind):
            self._number = entry.number
            rule(self, entry)

    def put(self, key: str, *rows: Row) -> None:
        """These rows, in order, are now all that stand under `key`."""
        known = [{name: row[name] for name in row if row[name] is not UNKNOWN} for row in rows]
        self.recent[key] = Derived(self._number, known)

    def get(self, key: str) -> Row | None:
        found = self.find(key)
        return found.rows[0] if found and found.rows else self.mirror.initial

    def update(self, key: str, /, **columns: Any) -> None:
        """Change the row under `key`, if there is one."""
        if (row := self.get(key)) is not None:
            self.put(key, row | columns)

    def find(self, key: str) -> Derived | None:
        if key in self.recent:
            return self.recent[key]
        query = "SELECT number, rows FROM derived WHERE key = ?"
        found = self._file.execute(query, [key]).fetchone()
        return Derived(found[0], json.loads(found[1])) if found else None

    def flush(self) -> None:
        """A permanent row has been compared by now, so only that it exists is kept."""
        for key, found in self.recent.items():
            rows = [{} for _ in found.rows] if self.mirror.permanent else found.rows
            self._file.execute(
                "REPLACE INTO derived VALUES (?, ?, ?)", [key, found.number, json.dumps(rows)]
            )
        self.recent = {}

    def pages(self, size: int) -> Iterator[dict[str, Derived]]:
        query = "SELECT key, number, rows FROM derived WHERE key > ? ORDER BY key LIMIT ?"
        last = ""
        while page := self._file.execute(query, [last, size]).fetchall():
            yield {key: Derived(number, json.loads(rows)) for key, number, rows in page}
            last = page[-1][0]

    def close(self) -> None:
        self._file.close()
