"""From the exchange in which a session turns private, its words stay in it."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from board.models import Message, Note, Session
from board.prompts import draft as draft_prompt
from board.proposals import drafting
from tests.board.proposals.answers import draft, option
from tests.support.people import signed_in
from tests.support.stand_in import speech
from tests.support.talk import system_of

stored_sessions = import_module("board.migrations.0003_mark_stored_sessions")


@pytest.fixture
def meeting(meet, claude, chairman, venture):
    meeting = meet(chairman.user, venture_id=str(venture.pk))
    claude.say(speech("omar", "Fine.", stance="Hire first", note="The oven is leased."))
    meeting.send("The stall costs $500 a month.")
    return meeting


@pytest.fixture(params=["Taylor", "crisis"])
def private(request, meeting, claude):
    """Omar repeats private words in that exchange, and again when Taylor has gone."""
    opening = "SECRET: my ex wants $900 a month."
    if request.param == "Taylor":
        meeting.call("POST", "/taylor", {"accept": True})
    else:
        opening += " I want to end my life."
    for text in (opening, "Back to work. The van is $300 a month."):
        claude.say(speech("omar", "SECRET indeed", stance="SECRET stance", note="SECRET fact"))
        meeting.send(text)
        meeting.call("POST", "/taylor", {"accept": False})
    return meeting


def drafted(meeting, claude, cost):
    """What the model was sent, and where the draft says that its cost came from."""
    claude.answer(draft(option("Go", monthly_cost=cost)))
    (made,) = meeting.call("POST", "/draft").json()["proposal"]["options"]
    return json.dumps(claude.requests[-1]), made["figure_labels"]["monthly_cost"]


def next_prompt(meeting, meet, claude):
    meet(meeting.user, venture_id=meeting.state()["venture_id"]).send()
    return system_of(claude.requests[-1])


def test_no_note_is_taken_from_then_on_and_earlier_ones_stay(private):
    assert {note.text for note in Note.objects.all()} == {"Hire first", "The oven is leased."}


def test_a_draft_and_its_excerpts_take_only_what_came_before(private, claude):
    sent, cost = drafted(private, claude, 900)

    assert "The stall" in sent
    assert "SECRET" not in sent
    assert "The van" not in sent
    assert cost["label"] == "assumed"


def test_a_draft_takes_a_private_message_once_its_author_has_approved_it(private, claude):
    client = signed_in(private.user)
    url = f"/sessions/{private.id}/private/"
    assert "The van is $300" in client.get(url).text

    client.post(url, {"numbers": ["5"]})

    sent, cost = drafted(private, claude, 300)
    assert "SECRET" not in sent
    assert cost["excerpt"] == "The van is $300 a month."
    assert (private.state()["private"], private.state()["approved"]) == ([3, 4, 5, 6], [5])
    client.post(url, {})
    assert "The van" not in drafted(private, claude, 300)[0]


def test_a_speech_cannot_be_approved(private):
    refused = private.call("PATCH", "", {"approved": [4]})

    assert refused.status_code == 422
    assert "Message 4 is not one of your own" in refused.json()["error"]


@pytest.mark.parametrize(("through", "is_sent"), [(1, True), (2, False)])
def test_a_summary_that_covers_private_words_reaches_no_draft(
    private, monkeypatch, through, is_sent
):
    Session.objects.update(summary="THE SUMMARY", summary_through=through)
    monkeypatch.setattr(draft_prompt, "_MOST_TALK_TOKENS", 5)

    _, question = drafting._prepare(Session.objects.get(), 200_000)

    assert ("THE SUMMARY" in question.text) == is_sent


def test_a_draft_says_why_a_wholly_private_session_gives_it_nothing(meet, chairman, venture):
    meeting = meet(chairman.user, venture_id=str(venture.pk))
    meeting.send("@taylor")

    assert "private" in meeting.call("POST", "/draft").json()["error"]


@pytest.mark.parametrize(
    ("stored", "keeps_earlier"),
    [({"speaker": "taylor"}, True), ({"points_to_help": True}, True), ({}, False)],
)
def test_private_notes_of_the_first_release_are_kept_but_not_recalled(
    meeting, meet, claude, stored, keeps_earlier
):
    claude.say(speech("casey", "Hm.", floor="board"), speech("elaine", "So.", note="SECRET fact"))
    meeting.send()
    Message.objects.filter(number=4).update(**stored)
    Session.objects.update(taylor_joined="points_to_help" not in stored)

    stored_sessions.mark_private(apps, None)

    prompt = next_prompt(meeting, meet, claude)
    assert "SECRET" not in prompt
    assert ("The oven is leased." in prompt) == keeps_earlier
    page = signed_in(meeting.user).get("/members/memory/").text
    assert "SECRET fact" in page
    assert "Not brought to later sessions" in page


def test_an_attempt_that_the_first_release_retried_is_marked(meeting, claude):
    claude.say(
        *(speech(key, "Hm.", floor="board") for key in ("casey", "omar")), speech("casey", "So.")
    )
    meeting.send()
    Message.objects.filter(number=5).update(state="cut_short")
    Session.objects.get().exchanges.update(attempt=2)

    stored_sessions.mark_replaced(apps, None)

    assert [said["number"] for said in meeting.state()["messages"] if said["replaced"]] == [4, 5]
