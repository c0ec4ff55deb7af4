"""The session page, in Chromium."""

import re

import pytest
from django.contrib.sessions.models import Session as SignIn
from playwright.sync_api import expect

from board.streaming.events import TranscriptLine
from board.templatetags import speech as tags
from preferences.store import set_preference
from tests.support.browser import PHONE
from tests.support.server import Server, shared_database, wait_for
from tests.support.stand_in import raw_call, speech
from tests.support.talk import QUESTION, Meeting

HOSTILE = (
    "<script>window.hacked = 1</script> <img src=x onerror='window.hacked = 1'> "
    "[click](javascript:window.hacked=1) ![pixel](https://example.com/p.png) "
    '<b hx-post="stop/" hx-trigger="load">x</b> <div id="title" hx-swap-oob="true">owned</div>'
)


@pytest.fixture
def page(meeting, browse):
    return opened(browse, meeting)


def opened(browse, meeting, **options):
    page = browse(meeting.url, meeting.user, **options)
    page.wait_for_selector("body[data-connected]")
    return page


def send(page, text=QUESTION):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def words(page, speaker):
    return page.locator(f".speech[data-speaker={speaker}] .words")


def expect_idle(page):
    expect(page.locator("#turn")).to_have_attribute("data-status", "idle")


def test_first_words_show_while_the_response_is_open_and_cards_follow(page, claude):
    first, second = claude.pause(), claude.pause()
    claude.say(
        speech("mary", "Let us ", "begin", first, ".", floor="board"),
        speech(
            "victoria", "Go **big**.", reason="the upside", disposition="supportive", floor="board"
        ),
        second,
        speech("omar", "Who runs it?"),
    )
    expect(page.locator("#board-overview")).to_contain_text("views will appear here")

    send(page)

    expect(words(page, "mary")).to_have_text("Let us begin")
    expect(page.locator("#card-mary")).to_contain_text("Speaking")
    first.release()
    expect(page.locator("#card-victoria")).to_contain_text("victoria stance")
    expect(page.locator("#card-victoria .status")).to_have_text("Supportive")
    expect(page.locator("#no-views")).to_be_hidden()
    second.release()
    expect(words(page, "omar")).to_have_text("Who runs it?")
    victoria = page.get_by_label("Victoria, Investor Lens, says:")
    expect(victoria.locator("strong")).to_have_text("big")
    expect(victoria).to_have_css("border-left", "3px solid rgb(212, 168, 75)")
    expect(page.locator(".handoff").first).to_have_text("Mary brought in Victoria: the upside")
    assert len(claude.requests) == 1
    assert page.locator("#announcer p").all_text_contents()[:3] == [
        "Checked: $9,000 a month more. No limits to check",
        "Mary, Facilitator, says:",
        "Let us begin.\n",
    ]


@pytest.mark.parametrize("accident", ["reload", "dropped socket"])
def test_a_speech_goes_on_with_each_word_once(meeting, browse, claude, accident):
    page = opened(browse, meeting)
    page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(u) { super(u); window.last = this } }"
    )
    page.reload()
    pauses = [claude.pause() for _ in range(3)]
    claude.say(
        speech("omar", "one two", pauses[0], " three", pauses[1], " four", pauses[2], " five")
    )
    send(page)
    expect(words(page, "omar")).to_have_text("one two")
    pauses[0].release()
    expect(words(page, "omar")).to_have_text("one two three")

    page.reload() if accident == "reload" else page.evaluate("last.close(1000)")
    pauses[1].release()

    expect(words(page, "omar")).to_have_text("one two three four")
    pauses[2].release()
    expect(words(page, "omar")).to_have_text("one two three four five")
    expect(page.locator(".message")).to_have_count(2)


def test_after_a_crash_the_page_reconnects_shows_what_was_saved_and_retries(
    server, browse, claude, chairman
):
    with Server(shared_database() | claude.env) as own:
        meeting = Meeting(own, chairman.user)
        page = opened(browse, meeting)
        claude.say(speech("omar", "Saved words", claude.pause()))
        send(page)
        wait_for(lambda: "Saved words" in str(meeting.state()))

        own.kill()
        expect(page.locator("#offline")).to_be_visible()
        own.start()

        expect(page.locator("[data-error=interrupted]")).to_be_visible()
        expect(page.get_by_label("Omar, Operator Lens, says:")).to_contain_text("Cut short")
        expect(words(page, "omar")).to_have_text("Saved words")
        page.get_by_role("button", name="Retry").click()
        expect(words(page, "mary")).to_have_text("Go on.")
        expect(page.locator(".said")).to_have_count(1)


def test_stop_then_send_again(page, claude):
    claude.say(speech("omar", "Half", claude.pause()))
    send(page)
    expect(words(page, "omar")).to_have_text("Half")

    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#turn")).to_contain_text("You stopped the board.")
    send(page, "Again")

    expect(words(page, "mary")).to_have_text("Go on.")
    expect(page.locator("#turn .notice")).to_have_count(0)


def test_each_failure_has_a_plain_message_the_words_so_far_and_retry(page, claude):
    half = raw_call('{"speaker_key": "omar", "speech": "So far')
    claude.say()
    claude.say()
    claude.say(half, stop_reason="max_tokens")
    claude.say(half, error="overloaded_error")
    send(page)

    for message in ("gave no answer", "length limit", "is overloaded"):
        expect(page.locator("#turn")).to_contain_text(message)
        page.get_by_role("button", name="Retry").click()

    expect(words(page, "mary")).to_have_text("Go on.")
    expect(words(page, "omar")).to_have_text(["So far", "So far"])


def test_two_tabs_show_one_exchange_and_the_refused_text_stays(page, meeting, browse, claude):
    other, pause = opened(browse, meeting), claude.pause()
    claude.say(speech("omar", "Once", pause, " only"))
    send(page, "First")
    page.keyboard.press("Enter")
    expect(words(other, "omar")).to_have_text("Once")

    send(other, "Second")

    expect(other.locator("#composer-error")).to_contain_text("still speaking")
    pause.release()
    for tab in (page, other):
        expect(tab.locator(".words")).to_have_text(["First", "Once only"])
    expect(other.locator("#composer-error")).to_be_empty()
    expect(other.get_by_label("Your message")).to_have_value("Second")
    expect(page.get_by_label("Your message")).to_have_value("")


@pytest.mark.parametrize(("text", "reason"), [("  ", "is empty"), ("x" * 20_001, "at most 20,000")])
def test_a_refused_message_gives_the_reason_and_stays_in_the_composer(page, text, reason):
    send(page, text)

    expect(page.locator("#composer-error")).to_contain_text(reason)
    expect(page.get_by_label("Your message")).to_have_value(text)


def test_the_composer_breaks_lines_waits_for_an_input_method_and_keeps_its_draft(page, claude):
    composer = page.get_by_label("Your message")
    composer.fill("one")
    page.keyboard.press("Shift+Enter")
    devtools = page.context.new_cdp_session(page)
    devtools.send(
        "Input.imeSetComposition", {"text": "ぱん", "selectionStart": 2, "selectionEnd": 2}
    )
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "パン"})

    page.reload()

    expect(composer).to_have_value("one\nパン")
    expect(page.locator(".message")).to_have_count(0)
    assert claude.requests == []


def test_when_the_sign_in_runs_out_the_whole_page_goes_to_sign_in(meeting, browse):
    page = opened(browse, meeting)
    # With no socket to notice first, it is the htmx request that finds out.
    page.add_init_script("WebSocket = class {}")
    page.reload(wait_until="networkidle")
    SignIn.objects.all().delete()

    send(page)

    page.wait_for_url(re.compile("/accounts/login/.next=.*sessions"))
    expect(page.locator("#composer")).to_have_count(0)


def test_signing_out_elsewhere_takes_an_open_page_to_sign_in(page):
    SignIn.objects.all().delete()

    page.wait_for_url(re.compile("/accounts/login/.next=.*sessions"))
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_scroll_and_focus_stay_while_the_board_speaks(page, claude):
    pause = claude.pause()
    claude.say(speech("omar", "line\n\n" * 60, "middle", pause, "\n\nmore" * 30, " end"))
    send(page)
    expect(words(page, "omar")).to_contain_text("middle")
    scroller = page.locator("#scroller")
    assert scroller.evaluate("s => s.scrollTop") > 500
    scroller.evaluate("s => s.scrollTop = 120")
    page.keyboard.type("my next")

    pause.release()
    expect_idle(page)

    assert scroller.evaluate("s => s.scrollTop") == 120
    expect(page.get_by_label("Your message")).to_be_focused()
    expect(page.get_by_label("Your message")).to_have_value("my next")


def test_a_selection_inside_the_live_speech_outlasts_its_end(page, claude):
    pause = claude.pause()
    claude.say(speech("omar", "Keep this", pause, " and *that*."))
    send(page)
    expect(words(page, "omar")).to_have_text("Keep this")
    words(page, "omar").evaluate(
        "w => getSelection().setBaseAndExtent(w.firstChild, 0, w.firstChild, 4)"
    )

    pause.release()
    expect_idle(page)

    assert page.evaluate("String(getSelection())") == "Keep"
    page.evaluate("getSelection().removeAllRanges()")
    expect(words(page, "omar").locator("em")).to_have_text("that")


def test_what_a_model_or_a_user_writes_is_inert_while_streaming_and_after(page, claude):
    pause = claude.pause()
    claude.say(speech("omar", "Go ", HOSTILE, pause, " end", stance=HOSTILE, reason=HOSTILE))
    live = ":is(#transcript, #cards) :is(script, img, b, [href^=javascript], [hx-trigger=load])"

    send(page, HOSTILE)
    expect(words(page, "omar")).to_contain_text(HOSTILE)
    expect(page.locator(live)).to_have_count(0)
    pause.release()
    expect_idle(page)

    for _ in range(2):
        expect(words(page, "omar")).to_contain_text("<script>window.hacked = 1</script>")
        expect(page.locator(live)).to_have_count(0)
        assert page.evaluate("window.hacked") is None
        page.reload()


def test_a_speech_that_fails_to_render_is_plain_text_from_mary(monkeypatch):
    monkeypatch.setattr(tags, "_markdown", None)

    html = tags.message(
        TranscriptLine(7, "omar", "Omar", "Operator", "umber", "<b>Kept</b>", "complete")
    )

    assert 'data-speaker="mary"' in html
    assert "&lt;b&gt;Kept" in html


def test_the_welcome_goes_by_itself_and_the_examples_stay(page):
    expect(page.locator("#welcome li")).to_have_count(5)
    expect(page.locator("#welcome")).to_be_hidden()

    page.get_by_role("button", name=QUESTION).click()

    expect(page.locator(".said")).to_have_text(QUESTION)


def test_on_a_small_phone_the_welcome_is_in_view(meeting, browse):
    page = opened(browse, meeting, viewport={"width": 375, "height": 600})

    assert page.locator("#scroller").evaluate("s => s.scrollTop") == 0


def test_limits_show_under_the_cards_with_their_scope(page, chairman, venture):
    set_preference(chairman=chairman, key="budget.max_monthly_usd", value=5000)
    set_preference(chairman=chairman, venture=venture, key="risk.max_drawdown_pct", value=15)

    send(page)

    expect(page.locator("#limits li")).to_contain_text(["15% venture", "$5,000 global"])


def test_on_a_phone_the_overview_is_a_drawer_that_the_keyboard_can_work(meeting, browse):
    meeting.send()
    page = opened(browse, meeting, viewport=PHONE)
    overview = page.locator("#board-overview")
    expect(overview).to_be_hidden()
    expect(page.locator(".speech .avatar")).to_be_hidden()

    page.get_by_role("button", name="Board", exact=True).press("Enter")
    expect(overview.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")

    expect(overview).to_be_hidden()
    expect(page.get_by_role("button", name="Board", exact=True)).to_be_focused()
