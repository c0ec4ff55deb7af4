"""Learning is slow, and on SQLite a transaction holds up every other writer."""

from functools import partial

import pytest
from django.core.cache import caches
from django.db import connection

from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from coordinator.profile import evidence, history
from preferences.models import Actor
from tests.coordinator.examples import choice

pytestmark = pytest.mark.django_db(transaction=True)
CHOICE = choice("growth", "safety")


@pytest.fixture
def in_transaction(monkeypatch):
    """For each time that something is learned."""
    in_transaction = []

    def watched(*arguments, learn=history.learn):
        in_transaction.append(connection.in_atomic_block)
        return learn(*arguments)

    monkeypatch.setattr(history, "learn", watched)
    return in_transaction


def test_a_choice_is_learned_from_before_any_transaction_begins(teach, venture, in_transaction):
    teach(CHOICE, times=2, venture=venture)

    assert set(in_transaction) == {False}


def test_so_is_a_strike_a_restoring_and_a_rebuilding(chairman, teach, venture, in_transaction):
    by = Actor(chairman.user)
    first = teach(CHOICE, venture=venture).evidence
    teach(CHOICE, times=2, venture=venture)
    for write in (
        partial(evidence.set_struck, evidence_id=first.pk, struck=True),
        partial(evidence.set_struck, evidence_id=first.pk, struck=False),
        evidence.rebuild_profile,
    ):
        caches["local"].clear()
        in_transaction.clear()

        assert write(by=by).recorded
        assert set(in_transaction) == {False}


def test_so_is_the_choice_of_a_proposals_option(chairman, venture, in_transaction):
    by = Actor(chairman.user)
    options = [
        OptionText(title, impact={"growth": growth, "safety": 1 - growth})
        for title, growth in (("A shop", 1), ("A stall", 0))
    ]
    proposal = create_proposal(venture=venture, text=ProposalText("Where?", options), by=by)
    picked = DecisionChoice(proposal.options.get(number=0).pk, "proceed")

    decide_proposal(proposal_id=proposal.pk, choice=picked, by=by)

    assert chairman.evidence.count() == 1
    assert set(in_transaction) == {False}


def test_a_choice_that_another_overtakes_comes_after_it(teach, monkeypatch):
    def overtaken(answers, *rest, learn=history.learn):
        if answers:
            monkeypatch.undo()
            teach(CHOICE)
        return learn(answers, *rest)

    monkeypatch.setattr(history, "learn", overtaken)

    assert teach(CHOICE).evidence.number == 2
