"""Exporting and erasing one person's conversations."""

import io
import json
import threading

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction

from board.exchange import claim
from board.exchange.store import PendingWrite, write_batch
from board.models import Session
from board.sessions import privacy
from board.sessions import services as sessions
from board.streaming.events import TranscriptLine
from preferences.models import Actor
from tests.support.people import signed_in
from tests.support.racing import race
from tests.support.stand_in import speech
from tests.support.talk import Meeting

WORDS = "my cofounder is leaving"


def tables_holding(words):
    return {m.__name__ for m in apps.get_models() if words in str(list(m._base_manager.values()))}


def test_an_export_holds_all_of_ones_own_and_erasing_leaves_no_word(
    meeting, claude, server, chairman, stranger
):
    claude.say(speech("omar", f"So {WORDS}.", stance=f"Worried that {WORDS}"))
    meeting.send(f"Help, {WORDS}")
    meeting.call("PATCH", body={"archived": True})
    other = Meeting(server, stranger.user)
    other.send("Another matter")
    page = signed_in(chairman.user)

    (session,) = meeting.api("GET", "/conversations").json()["sessions"]

    assert [each["text"] for each in session["messages"]] == [f"Help, {WORDS}", f"So {WORDS}."]
    assert WORDS in session["notes"][0]["text"]
    assert page.get("/accounts/conversations/export.json").json()["sessions"] == [session]
    assert meeting.api("DELETE", "/conversations").status_code == 422
    assert "Nothing was erased" in page.post("/accounts/conversations/", {"confirm": "no"}).text
    assert {"Message", "Note"} <= tables_holding(WORDS)

    page.post("/accounts/conversations/", {"confirm": "Erase"})

    assert tables_holding(WORDS) == set()
    assert len(other.state()["messages"]) == 2


def test_erasing_during_an_exchange_ends_it_and_stores_no_more(meeting, claude):
    pause = claude.pause()
    claude.say(speech("omar", WORDS, pause, WORDS))
    with meeting.post(WORDS, headers={"Accept": "text/event-stream"}, stream=True) as reply:
        assert pause.reached.wait(20)
        assert meeting.api("DELETE", "/conversations?confirm=true").json()["erased"] == 1
        pause.release()
        assert reply.text

    assert tables_holding(WORDS) == set()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("erases_all", [True, False])
def test_deleting_waits_for_a_speech_that_is_being_stored(chairman, erases_all):
    user, storing, deleted = chairman.user, threading.Event(), threading.Event()
    session = sessions.open_session(by=Actor(user))
    held, _ = claim.claim_message(by=Actor(user), session_id=session.pk, text=WORDS)
    line = TranscriptLine(2, "omar", "Omar", "Operator Lens", "umber", WORDS, "speaking")

    @transaction.atomic
    def store():
        write_batch([PendingWrite(held, [line], None)])
        storing.set()
        assert not deleted.wait(0.5)

    def delete():
        assert storing.wait(20)
        if erases_all:
            privacy.erase_conversations(by=Actor(user))
        else:
            privacy.delete_session(session_id=session.pk, by=Actor(user))
        deleted.set()

    race(2, lambda n: (store, delete)[n]())

    assert tables_holding(WORDS) == set()


def test_someone_who_left_a_venture_takes_only_their_own_words(server, venture, teammate):
    Meeting(server, teammate, venture_id=str(venture.pk)).send(WORDS)
    venture.teammates.remove(teammate)
    teammate.is_active = False
    teammate.save()
    printed = io.StringIO()

    call_command("conversations", "export", "tess", stdout=printed)

    (session,) = json.loads(printed.getvalue())["sessions"]
    assert [each["text"] for each in session["messages"]] == [WORDS]
    with pytest.raises(CommandError, match="--yes"):
        call_command("conversations", "erase", "tess")
    call_command("conversations", "erase", "tess", "--yes")
    assert not Session.objects.exists()
