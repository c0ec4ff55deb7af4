"""Each request has a thread of its own, where a new connection would read the schema again."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, LifoQueue
from typing import Any
from weakref import WeakSet

from django.db.backends.sqlite3 import base

MOST_IDLE = 4

_idle: LifoQueue[sqlite3.Connection] | None = None


@contextmanager
def pooling() -> Iterator[None]:
    """Inside the block, a connection that Django closes is kept for whoever next needs one."""
    global _idle
    _idle = idle = LifoQueue[sqlite3.Connection](MOST_IDLE)
    try:
        yield
    finally:
        _idle = None
        while not idle.empty():
            idle.get().close()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        if idle := _idle:
            with suppress(Empty):
                return idle.get_nowait()
        opened: sqlite3.Connection = super().get_new_connection(conn_params)
        return opened

    def create_cursor(self, name: str | None = None) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = super().create_cursor(name)
        self._cursors.add(cursor)
        return cursor

    def _close(self) -> None:
        if (idle := _idle) and not self.connection.in_transaction:
            # One with rows still to give would hold the next request to the database as it was.
            for cursor in self._cursors:
                cursor.close()
            with suppress(Full):
                idle.put_nowait(self.connection)
                return
        self.connection.close()
