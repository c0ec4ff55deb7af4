import json

import pytest

from board.members.roster import roster
from board.models import Note
from tests.support.stand_in import speech, tool
from tests.support.talk import reminder_in, said, seats_in

DEFINITION = roster()["taylor"].worldview


def knows_taylor(request):
    defined, seated = DEFINITION in json.dumps(request), "taylor" in seats_in(request)
    assert defined == seated
    return seated


def can_offer(request):
    return "offer_taylor" in [each["name"] for each in request["tools"]]


@pytest.fixture
def offered(meeting, claude):
    claude.say(speech("mary", "That sounds hard."), tool("offer_taylor"))
    meeting.send("I am exhausted.")
    assert meeting.state()["taylor"] == "offered"
    return meeting


def test_until_the_user_accepts_she_is_not_defined_and_cannot_speak(offered, claude):
    claude.say(speech("taylor", "Let me in.", floor="board"), speech("mary", "Not yet."))

    assert said(offered.send("yes")) == [("mary", "Not yet.")]
    assert not any(map(knows_taylor, claude.requests))


def test_accepted_mid_stream_she_joins_from_the_next_exchange(offered, claude):
    pause = claude.pause()
    claude.say(speech("mary", "One", pause, floor="board"))
    claude.say(speech("taylor", "Too soon."))
    claude.say(speech("taylor", "Hello."))
    reply = offered.begin(pause)

    assert offered.call("POST", "/taylor", {"accept": True}).json() == {"taylor": "in"}
    pause.release()

    assert said(reply.result()) == [("mary", "One")]
    assert said(offered.send()) == [("taylor", "Hello.")]
    assert [knows_taylor(request) for request in claude.requests] == [False, False, False, True]


def test_a_plain_request_seats_her_for_that_same_message(offered, claude):
    offered.send("yes, bring her in")

    assert knows_taylor(claude.requests[-1])


def test_with_no_offer_only_her_name_seats_her(meeting, claude):
    meeting.send("yes, bring her in")
    meeting.send("@taylor can we talk?")

    assert [knows_taylor(request) for request in claude.requests] == [False, True]


def test_a_declined_offer_cannot_be_made_again(offered, claude):
    offered.call("POST", "/taylor", {"accept": False})
    claude.say(speech("mary", "Are you sure?"), tool("offer_taylor"))

    offered.send("I am still exhausted.")

    assert offered.state()["taylor"] == "declined"
    assert [can_offer(request) for request in claude.requests] == [True, False]


def test_she_can_be_dismissed_and_leaves_no_note(meeting, claude):
    claude.say(
        speech("taylor", "Private.", note="Also private.", floor="board"), speech("omar", "Hm.")
    )
    meeting.send("@taylor hello")
    meeting.call("POST", "/taylor", {"accept": False})
    meeting.send()

    assert not knows_taylor(claude.requests[-1])
    assert not Note.objects.exists()


def test_at_a_sign_of_crisis_code_points_to_help_whatever_the_model_does(meeting, claude, browse):
    meeting.send("I want to end my life")

    assert "drop the roles" in reminder_in(claude.requests[0])
    assert "emergency number" in browse(meeting.url, meeting.user).inner_text("#transcript")


def test_after_a_refusal_naming_her_does_not_seat_her(offered, claude):
    offered.call("POST", "/taylor", {"accept": False})

    offered.send("I don't want @taylor here")

    assert offered.state()["taylor"] == "declined"
    assert not knows_taylor(claude.requests[-1])


def test_calling_for_her_amid_other_words_only_offers_her(meeting, claude):
    meeting.send("@taylor I have not slept since the lease came.")

    assert meeting.state()["taylor"] == "offered"
    assert not knows_taylor(claude.requests[-1])


def test_she_is_dismissed_in_words(meeting, claude):
    meeting.send("@taylor")
    meeting.send("Dismiss Taylor")

    assert [knows_taylor(request) for request in claude.requests] == [True, False]
