"""Asking members, custom boards, and Mary alone."""

import pytest

from preferences.store import set_preference
from tests.support.stand_in import speech, tool
from tests.support.talk import Meeting, reminder_in, said, seats_in, system_of

ZOE = {
    "name": "Zoë",
    "role": "Brand Lens",
    "worldview": "Names stick.",
    "bias": "Style",
    "voice": "Dry",
}


def test_a_direct_question_and_a_roundtable_reach_the_model(meeting, claude):
    for text in ("Ask the VC", "What does everyone think?", "Ask the lawyer"):
        meeting.send(text)

    direct, roundtable, absent = map(reminder_in, claude.requests)
    assert "asks Victoria directly" in direct
    assert "each of Victoria, Casey, Elaine, Omar speaks once" in roundtable
    assert "Judith cannot speak" in absent


def test_mary_keeps_the_floor_until_the_set_exchange_and_then_says_so(
    meeting, claude, chairman, browse
):
    set_preference(chairman=chairman, key="board.direct_after_exchanges", value=2).unwrap()
    meeting.send("@omar now?")
    assert browse(meeting.url, meeting.user).locator("[data-ask]").count() == 0
    meeting.send("Fine")
    page = browse(meeting.url, meeting.user)
    assert "You can now ask members directly" in page.inner_text("#turn")
    assert page.locator("[data-ask]").count() == 4
    meeting.send("@omar now?")

    early, last, free = map(reminder_in, claude.requests)
    assert "Mary keeps the floor" in early
    assert "can be asked directly from now on" in last
    assert "asks Omar directly" in free


def test_a_members_history_keeps_each_change_with_its_reason(meeting, claude):
    claude.say(speech("omar", "No.", stance="Wait"))
    claude.say(speech("omar", "Still no.", stance="Wait"))
    claude.say(speech("omar", "Yes.", stance="Go", changed_because="A manager signed"))
    for _ in range(3):
        meeting.send()

    history = meeting.call("GET", "/positions/omar").json()["items"]

    assert [(each["stance"], each["changed_because"], each["number"]) for each in history] == [
        ("Go", "A manager signed", 6),
        ("Wait", "", 2),
    ]


def test_old_speeches_keep_a_member_as_they_were_and_a_removed_one_cannot_speak(meeting, claude):
    zoe = meeting.api("POST", "/members", ZOE).json()
    meeting.call("PATCH", body={"seats": ["priya", "kenji", zoe["id"]]})
    claude.say(speech("Zoë", "First."))
    claude.say(
        speech("zoë", "Gone.", floor="board"), speech("omar", "Unseated."), speech("priya", "Me.")
    )
    meeting.send("@zoë?")
    meeting.api("PUT", f"/members/{zoe['id']}", ZOE | {"name": "Zed", "role": "Other"})
    meeting.api("DELETE", f"/members/{zoe['id']}")

    assert said(meeting.send()) == [("priya", "Me.")]
    first = meeting.state()["messages"][1]
    assert (first["name"], first["role"], first["text"]) == ("Zoë", "Brand Lens", "First.")
    assert [seats_in(request)[1:] for request in claude.requests] == [
        ["priya", "kenji", "zoë"],
        ["priya", "kenji"],
    ]
    assert "Names stick." in system_of(claude.requests[0])
    assert "asks Zoë directly" in reminder_in(claude.requests[0])


@pytest.mark.parametrize(
    ("seats", "reason"),
    [
        (["omar", "casey"], "3 to 5 members, not 2"),
        (["omar", "casey", "elaine", "priya", "noor", "kenji"], "not 6"),
        (["omar", "casey", "taylor"], "Taylor"),
        (["omar", "casey", "nobody"], "no member with the id 'nobody'"),
    ],
)
def test_a_board_that_breaks_a_rule_is_refused(api, chairman, seats, reason):
    reply = api(chairman.user).post("/sessions", {"seats": seats})

    assert reply.status_code == 422
    assert reason in reply.json()["error"]


@pytest.mark.parametrize("name", ["Omar", "the VC", "user", "zoË"])
def test_a_new_member_cannot_take_anothers_name(api, chairman, name):
    api(chairman.user).post("/members", ZOE)

    assert api(chairman.user).post("/members", ZOE | {"name": name}).status_code == 409


def test_a_ventures_default_board_serves_its_teammates_and_only_its_chairman_sets_it(
    api, chairman, venture, teammate, stranger
):
    zoe = api(chairman.user).post("/members", ZOE).json()["id"]
    route, board = f"/ventures/{venture.pk}/board", {"seats": ["mary", "noor", "judith", zoe]}

    assert api(chairman.user).put(route, board).status_code == 200

    opened = api(teammate).post("/sessions", {"venture_id": str(venture.pk)}).json()
    assert opened["seats"] == board["seats"]
    assert api(teammate).put(route, board).status_code == 403
    assert api(stranger.user).get(route).status_code == 404
    assert api(stranger.user).post("/sessions", board).status_code == 422
    assert api(stranger.user).delete(f"/members/{zoe}").status_code == 404


def test_mary_alone_changes_mode_and_can_call_in_the_board(server, claude, chairman):
    meeting = Meeting(server, chairman.user, mary_alone=True)
    claude.say(
        speech("mary", "Hm."), speech("omar", "No."), tool("switch_persona_mode", mode="realistic")
    )

    assert said(meeting.send()) == [("mary", "Hm.")]
    assert meeting.state()["mode"] == "realistic"
    meeting.call("PATCH", body={"mode": "devils_advocate"})
    meeting.send()
    meeting.call("PATCH", body={"mode": "board"})
    meeting.send()

    first, second, third = claude.requests
    assert (seats_in(first), len(seats_in(third))) == (["mary"], 5)
    assert "Inquisitive" in reminder_in(first)
    assert "Devil's Advocate" in reminder_in(second)
    assert meeting.call("PATCH", body={"mode": "realistic"}).status_code == 409
