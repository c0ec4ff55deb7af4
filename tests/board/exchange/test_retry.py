"""What a retry replaces no longer counts anywhere."""

import json

import pytest

from board.models import Note
from tests.board.proposals.answers import draft, option
from tests.support.stand_in import raw_call, speech
from tests.support.talk import system_of


@pytest.fixture
def retried(meet, claude, chairman, venture):
    """Two speeches finished and the third broke off. Only Casey speaks in the second attempt."""
    meeting = meet(chairman.user, venture_id=str(venture.pk))
    claude.say(speech("omar", "Wait.", stance="Hire first"))
    meeting.send()
    claude.say(
        speech("omar", "STALE one", stance="STALE stance", note="STALE fact", floor="board"),
        speech("casey", "STALE two", stance="STALE too", floor="board"),
        raw_call('{"speaker_key": "elaine", "speech": "STALE half'),
        error="overloaded_error",
    )
    assert meeting.send("And the lease?")["status"] == "failed"
    claude.say(speech("casey", "Sign it.", stance="Sign"))
    assert meeting.call("POST", "/retry").json()["status"] == "complete"
    return meeting


def test_the_old_attempt_is_marked_and_holds_no_position(retried):
    state = retried.state()

    assert [said["number"] for said in state["messages"] if said["replaced"]] == [4, 5, 6]
    assert [position["stance"] for position in state["overview"]] == ["Hire first", "Sign"]
    assert retried.call("GET", "/positions/casey").json()["count"] == 1


def test_the_old_attempt_reaches_no_history_and_no_draft(retried, claude):
    retried.send("Thanks.")
    claude.answer(draft(option("Sign")))
    retried.call("POST", "/draft")

    for request in map(json.dumps, claude.requests[-2:]):
        assert "Sign it." in request
        assert "STALE" not in request


def test_its_notes_go_and_the_position_that_it_displaced_is_back(retried, meet, claude, venture):
    assert {note.text for note in Note.objects.all()} == {"Hire first", "Sign"}

    meet(retried.user, venture_id=str(venture.pk)).send()

    assert "Hire first" in system_of(claude.requests[-1])


def test_exports_keep_it_apart_from_what_stands(retried):
    standing, _, apart = retried.call("GET", "/export?format=md").text.partition("## Replaced")

    assert "STALE" not in standing
    assert "STALE two" in apart
    assert "STALE" not in json.dumps(retried.call("GET", "/export").json()["positions"])
