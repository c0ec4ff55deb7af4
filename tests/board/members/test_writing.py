"""Members that a user writes, removes and writes again."""

import re

from playwright.sync_api import expect

from tests.support.stand_in import speech
from tests.support.talk import reminder_in, said

IRIS = {"name": "Iris", "role": "Brand Lens", "worldview": "A", "bias": "B", "voice": "C"}


def seat_a_new_iris(meeting):
    iris = meeting.api("POST", "/members", IRIS).json()
    meeting.call("PATCH", "", {"seats": ["omar", "casey", iris["id"]]})
    return iris


def test_a_member_with_a_removed_ones_name_is_a_new_member(meet, claude, chairman):
    meeting = meet(chairman.user)
    first = seat_a_new_iris(meeting)
    claude.say(speech("iris", "No.", stance="Never"))
    meeting.send()
    meeting.api("DELETE", f"/members/{first['id']}")

    second = seat_a_new_iris(meeting)

    assert meeting.call("GET", f"/positions/{second['key']}").json()["count"] == 0
    claude.say(speech("Iris", "Yes."))
    assert said(meeting.send("@iris and you?")) == [(second["key"], "Yes.")]
    assert reminder_in(claude.requests[-1]).count("Iris") == 1


def test_writing_a_member_leads_back_to_the_new_session(meeting, browse):
    page = browse(meeting.url, meeting.user)
    page.get_by_role("link", name="Change board").click()
    page.get_by_role("link", name="write your own").click()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="write your own").click()
    for name, value in IRIS.items():
        page.locator(f"[name={name}]").fill(value)
    page.get_by_role("button", name="Save").click()

    page.get_by_label(re.compile("Iris")).check()
    page.get_by_role("button", name="Seat this board").click()

    expect(page).to_have_url(meeting.url)
    expect(page.locator("#card-iris")).to_be_visible()


def test_the_card_of_a_member_with_a_removed_ones_name_holds_no_position(meeting, claude, browse):
    first = seat_a_new_iris(meeting)
    claude.say(speech("iris", "No.", stance="Never"))
    meeting.send()
    page = browse(meeting.url, meeting.user)
    card = page.locator("li.member").filter(has_text="Brand Lens")
    expect(card).to_contain_text("Never")
    meeting.api("DELETE", f"/members/{first['id']}")

    seat_a_new_iris(meeting)
    page.reload()

    expect(card).to_have_count(1)
    expect(card).not_to_contain_text("Never")


def test_asking_a_member_called_taylor_brooks_does_not_seat_taylor(meeting, claude, browse):
    brooks = meeting.api("POST", "/members", IRIS | {"name": "Taylor Brooks"}).json()
    meeting.call("PATCH", "", {"seats": ["omar", "casey", brooks["id"]]})
    claude.say(speech(brooks["key"], "Go ahead."))
    page = browse(meeting.url, meeting.user)

    page.get_by_role("button", name="Ask Taylor Brooks").click()
    page.keyboard.press("Enter")

    expect(page.locator("#transcript")).to_contain_text("Go ahead.")
    assert meeting.state()["taylor"] == "dormant"
