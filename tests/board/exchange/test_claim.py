from uuid import uuid4

import pytest
from django.db import connection

from board import access
from board.exchange import claim
from board.models import Exchange
from board.sessions.services import open_session, rename_session, set_seats
from preferences.errors import Missing
from preferences.models import Actor


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("reader", ["read_cues", "read_plan"])
def test_a_message_is_read_before_any_transaction_begins(chairman, monkeypatch, reader):
    in_transaction = []
    read = getattr(claim, reader)

    def watched(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return read(*arguments)

    monkeypatch.setattr(claim, reader, watched)
    by = Actor(chairman.user)
    session = open_session(by=by)

    claim.claim_message(session_id=session.pk, text="Hello", by=by)
    Exchange.objects.update(status="stopped")
    claim.claim_retry(session_id=session.pk, by=by)

    assert set(in_transaction) == {False}


def test_what_changes_between_reading_and_locking_is_not_lost(chairman, monkeypatch):
    by = Actor(chairman.user)
    session = open_session(by=by)
    seats = ["mary", "omar", "victoria", "casey"]
    read_cues = claim.read_cues

    def changed_in_another_tab(*arguments):
        rename_session(session_id=session.pk, title="Second shop", by=by)
        set_seats(session_id=session.pk, seats=seats, by=by)
        return read_cues(*arguments)

    monkeypatch.setattr(claim, "read_cues", changed_in_another_tab)

    _, briefing = claim.claim_message(session_id=session.pk, text="Hello", by=by)

    session.refresh_from_db()
    assert session.title == "Second shop"
    assert {member.id for member in briefing.board.seated} == set(seats)


def test_a_session_whose_venture_goes_while_it_is_read_is_missing(chairman, venture, monkeypatch):
    session = open_session(by=Actor(chairman.user), venture_id=venture.pk)
    found = access._own_session.first(chairman.user.pk, session.pk, None)
    found.venture_id = uuid4()
    monkeypatch.setattr(access._own_session, "first", lambda *arguments: found)

    with pytest.raises(Missing, match="no such session"):
        access.session_for(chairman.user, session.pk)
