"""What the transcript shows beside the speeches, and the page's own buttons, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.board.session_page.test_page import expect_idle, opened, send, words
from tests.support.browser import PHONE, assert_accessible
from tests.support.stand_in import raw_call, speech
from tests.support.talk import Meeting


@pytest.fixture
def page(meeting, browse):
    return opened(browse, meeting)


def test_retry_folds_the_old_attempt_away_and_takes_back_its_positions(page, claude):
    claude.say(
        speech("omar", "First try", stance="Old view", floor="board"),
        raw_call('{"speaker_key": "casey", "speech": "Half'),
        error="overloaded_error",
    )
    send(page)
    expect(page.locator("#card-omar")).to_contain_text("Old view")

    page.get_by_role("button", name="Retry").click()

    for _ in range(2):
        expect(words(page, "mary")).to_have_text("Go on.")
        expect(page.locator(".replaced")).to_have_count(2)
        expect(words(page, "omar")).to_be_hidden()
        expect(page.locator("#card-omar")).not_to_contain_text("Old view")
        page.reload()
    page.get_by_text("Omar’s earlier speech, replaced by Retry").click()
    expect(words(page, "omar")).to_be_visible()


def test_who_joins_and_leaves_shows_once_and_in_its_place(server, browse, chairman, venture):
    meeting = Meeting(server, chairman.user, venture_id=str(venture.pk), mary_alone=True)
    page = opened(browse, meeting)
    page.get_by_role("button", name="Call in the board").click()
    expect(page.locator(".event")).to_have_count(1)
    send(page, "Hello")
    expect(words(page, "mary")).to_have_text("Go on.")
    expect_idle(page)
    page.get_by_role("button", name="Bring in Taylor").dblclick(delay=150)
    expect(page.locator(".event")).to_have_count(2)
    send(page, "Dismiss Taylor")

    shown = ["called in the board", "Hello", "Go on.", "Taylor joined", "Dismiss", "Taylor left"]
    for _ in range(2):
        expect(page.locator("#transcript > *")).to_have_text([*map(re.compile, [*shown, "Go on."])])
        page.reload()
        page.wait_for_selector("body[data-connected]")
    assert "*Taylor joined the session.*" in meeting.call("GET", "/export?format=md").text


def test_a_private_message_is_approved_from_the_overview(page, meeting):
    send(page, "@taylor")

    page.get_by_role("link", name="choose what a draft may use").click()
    page.get_by_label("@taylor").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()

    assert meeting.state()["approved"] == [1]


def test_the_tab_takes_the_title_as_soon_as_there_is_one(page):
    send(page, "Pay $& for a van?")

    expect(page).to_have_title(re.compile(r"^Pay \$& for a van\?"))


def test_a_double_click_on_send_does_not_stop_the_board(page, claude):
    pause = claude.pause()
    claude.say(speech("omar", "Half", pause, " and the rest"))
    page.get_by_label("Your message").fill("Hello")
    page.get_by_role("button", name="Send").click()
    expect(words(page, "omar")).to_have_text("Half")
    stops = []
    page.on("request", lambda request: "/stop/" in request.url and stops.append(request))

    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    pause.release()

    expect(words(page, "omar")).to_have_text("Half and the rest")
    assert stops == []


def test_deleting_ends_on_the_list_even_when_the_socket_closes_first(page):
    def after_the_socket_has_noticed(route):
        with page.expect_response(lambda reply: reply.request.method == "HEAD"):
            reply = route.fetch(max_redirects=0)
        page.wait_for_timeout(300)
        route.fulfill(response=reply)

    page.route("**/delete/", after_the_socket_has_noticed)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Delete").click()

    expect(page.get_by_text("The session and its notes are deleted.")).to_be_visible()


def test_on_a_phone_a_wide_table_scrolls_and_breaks_no_figure(meeting, browse, claude):
    rows = ["|" + " Month |" * 6, "|" + " --- |" * 6, "|" + " $1,250,000 |" * 6]
    claude.say(speech("omar", "\n".join(rows)))
    meeting.send()
    page = opened(browse, meeting, viewport=PHONE)

    lines = page.locator(".words td .unchecked").first.evaluate(
        """figure => {
            const digits = new Range();
            digits.selectNodeContents(figure.firstChild);
            return digits.getClientRects().length;
        }"""
    )

    assert lines == 1
    assert page.locator("#scroller").evaluate("s => s.scrollWidth <= s.clientWidth")
    assert_accessible(page)
