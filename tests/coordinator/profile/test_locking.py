"""Learning is slow, and on SQLite a transaction holds up every other writer."""

import pytest
from django.db import connection

from coordinator.profile import history
from tests.coordinator.examples import choice

pytestmark = pytest.mark.django_db(transaction=True)
CHOICE = choice("growth", "safety")


def test_a_choice_is_learned_from_before_any_transaction_begins(teach, venture, monkeypatch):
    in_transaction = []

    def watched(*arguments, learn=history.learn):
        in_transaction.append(connection.in_atomic_block)
        return learn(*arguments)

    monkeypatch.setattr(history, "learn", watched)

    teach(CHOICE, times=2, venture=venture)

    assert set(in_transaction) == {False}


def test_a_choice_that_another_overtakes_comes_after_it(teach, monkeypatch):
    def overtaken(answers, *rest, learn=history.learn):
        if answers:
            monkeypatch.undo()
            teach(CHOICE)
        return learn(answers, *rest)

    monkeypatch.setattr(history, "learn", overtaken)

    assert teach(CHOICE).evidence.number == 2
