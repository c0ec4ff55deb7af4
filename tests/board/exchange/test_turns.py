import threading

import pytest
from django.db import connection

from board.jobs import background
from board.jobs.background import atomic_in_turn


@pytest.fixture
def turn(monkeypatch, transactional_db):
    monkeypatch.setattr(background, "_turn", threading.Lock())
    monkeypatch.setattr(background, "_TURN_SECONDS", 0.01)
    return background._turn


def test_only_sqlite_takes_turns_and_a_failure_gives_its_turn_up(turn):
    with pytest.raises(ZeroDivisionError), atomic_in_turn():  # noqa: PT012
        assert connection.in_atomic_block
        assert turn.locked() == (connection.vendor == "sqlite")
        raise ZeroDivisionError
    assert not turn.locked()


def test_a_writer_that_is_held_up_does_not_stop_the_next(turn):
    with turn:
        with atomic_in_turn():
            assert connection.in_atomic_block
        assert turn.locked()
