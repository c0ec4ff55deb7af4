import pytest
from django.db import connection

from board.exchange import claim
from board.members.cues import read_cues
from board.models import Exchange
from board.sessions.services import open_session
from preferences.models import Actor


@pytest.mark.django_db(transaction=True)
def test_cues_are_read_before_any_transaction_begins(chairman, monkeypatch):
    in_transaction = []

    def watched(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return read_cues(*arguments)

    monkeypatch.setattr(claim, "read_cues", watched)
    by = Actor(chairman.user)
    session = open_session(by=by)

    claim.claim_message(session_id=session.pk, text="Hello", by=by)
    Exchange.objects.update(status="stopped")
    claim.claim_retry(session_id=session.pk, by=by)

    assert in_transaction == [False, False]
