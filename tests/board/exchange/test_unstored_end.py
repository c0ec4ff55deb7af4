"""A reply says that it is complete only if it was stored."""

import pytest
from django.db import OperationalError

from board.exchange import store
from board.sessions import recovery
from tests.support.stand_in import speech


@pytest.fixture
def session(meet, chairman, claude):
    claude.say(speech("omar", "All of it."))
    return meet(chairman.user)


def test_a_reply_is_interrupted_if_the_disk_stays_full(session, settings, monkeypatch):
    def refuse(*args, **kwargs):
        raise OperationalError("database or disk is full")

    settings.BOARDROOM_LEASE_SECONDS = 1
    monkeypatch.setattr(store, "finish", refuse)

    reply = session.send()

    assert reply["status"] == "failed"
    assert reply["error"]["kind"] == "interrupted"


def test_a_reply_is_interrupted_if_its_lease_lapsed_before_its_end(session, monkeypatch):
    finish = store.finish

    def finish_too_late(claim, *args, **kwargs):
        recovery.abandon(recovery.last_exchange(claim.session.pk))
        return finish(claim, *args, **kwargs)

    monkeypatch.setattr(store, "finish", finish_too_late)

    reply = session.send()

    assert reply["status"] == "failed"
    assert reply["error"] == session.state()["error"]
