import pytest

from board.models import Note
from tests.support.stand_in import speech
from tests.support.talk import system_of

FACT = "The oven is leased."


@pytest.fixture
def meeting(meet, chairman, venture):
    return meet(chairman.user, venture_id=str(venture.pk))


@pytest.fixture
def recalled(meeting, meet, claude, chairman, venture):
    """After one session, gives the system prompt of a new one."""
    claude.say(speech("omar", "No.", stance="Never"))
    claude.say(speech("omar", "Later.", stance="Hire first", concern="Pay", note=FACT))
    meeting.send()
    meeting.send()

    def prompt(user=chairman.user, venture_id=str(venture.pk)):
        meet(user, venture_id=venture_id).send()
        return system_of(claude.requests[-1])

    return prompt


def test_notes_reach_only_the_same_users_later_sessions_on_that_venture(recalled, teammate):
    own = recalled()

    assert FACT in own
    assert "Hire first" in own
    assert "$40k" not in own
    assert "Never" not in own.partition("notes from earlier")[2]
    assert "oven" not in recalled(teammate) + recalled(venture_id=None)


def test_a_note_links_to_its_speech_and_can_be_edited_and_deleted(recalled, meeting, api, stranger):
    notes = {note["text"]: note for note in meeting.api("GET", "/notes").json()["items"]}
    fact, position = notes[FACT], notes["Hire first. Concern: Pay"]
    assert (fact["session_id"], fact["number"], fact["speaker"]) == (meeting.id, 4, "omar")
    assert api(stranger.user).delete(f"/notes/{fact['id']}").status_code == 404

    meeting.api("PUT", f"/notes/{fact['id']}", {"text": "The oven is ours."})
    meeting.api("DELETE", f"/notes/{position['id']}")

    prompt = recalled()
    assert "The oven is ours." in prompt
    assert "Hire first" not in prompt


def test_with_memory_off_nothing_is_read_or_written(recalled, meeting):
    meeting.api("PUT", "/memory", {"enabled": False})

    assert "oven" not in recalled()
    assert meeting.api("GET", "/notes").json()["count"] == 2


def test_deleting_a_session_deletes_its_notes(recalled, meeting):
    meeting.call("DELETE")

    assert meeting.api("GET", "/notes").json()["count"] == 0
    assert "oven" not in recalled()


def test_routine_positions_do_not_push_out_a_fact_or_an_edited_note(recalled, meeting):
    position = Note.objects.get(follows_position=True)
    meeting.api("PUT", f"/notes/{position.pk}", {"text": "Hire a baker by May."})
    for number in range(20):
        Note.objects.create(
            message=position.message, text=f"Routine {number}", follows_position=True
        )

    prompt = recalled()

    assert FACT in prompt
    assert "Hire a baker by May." in prompt
    assert prompt.count("Routine") == 13
