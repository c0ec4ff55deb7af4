import sqlite3

import pytest
from django.db.utils import ConnectionHandler

from config.environment import database
from config.sqlite3.base import MOST_IDLE, pooling


@pytest.fixture
def connect(tmp_path, monkeypatch, django_db_blocker):
    """Opens a connection as a request's thread would, to a file with the numbers 1 to 3."""
    monkeypatch.delenv("DATABASE_URL", raising=False)
    opened = []

    def connect():
        connection = ConnectionHandler({"default": database(tmp_path)})["default"]
        connection.ensure_connection()
        opened.append(connection)
        return connection

    with django_db_blocker.unblock(), pooling():
        first = connect()
        first.cursor().execute("CREATE TABLE numbers (n)")
        first.cursor().execute("INSERT INTO numbers VALUES (1), (2), (3)")
        first.close()
        yield connect
        for connection in opened:
            connection.close()


def count(connection):
    return connection.cursor().execute("SELECT count(*) FROM numbers").fetchone()[0]


def is_open(raw):
    try:
        return raw.total_changes >= 0
    except sqlite3.ProgrammingError:
        return False


def test_a_closed_connection_serves_the_next_request_and_only_that_one(connect):
    first = connect()
    raw = first.connection
    first.close()
    assert connect().connection is raw
    assert connect().connection is not raw


def test_rows_left_unread_do_not_hide_later_writes(connect):
    reader, writer = connect(), connect()
    unread = reader.cursor().execute("SELECT n FROM numbers")
    assert unread.fetchone() == (1,)
    reader.close()
    writer.cursor().execute("INSERT INTO numbers VALUES (4)")
    assert count(connect()) == 4


def test_an_open_transaction_is_rolled_back_and_gives_up_the_lock(connect):
    broken = connect()
    broken.cursor().execute("BEGIN IMMEDIATE")
    broken.cursor().execute("DELETE FROM numbers")
    broken.close()
    assert count(connect()) == 3


def test_only_a_few_are_kept_and_none_once_the_server_stops(connect):
    with pooling():
        crowd = [connect() for _ in range(MOST_IDLE + 3)]
        raws = [connection.connection for connection in crowd]
        for connection in crowd:
            connection.close()
        assert sum(map(is_open, raws)) == MOST_IDLE
    assert not any(map(is_open, raws))
