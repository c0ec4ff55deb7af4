"""The check's card, in a browser."""

import re

from playwright.sync_api import expect

from board.models import PlanCheck
from tests.support.browser import assert_accessible
from tests.support.stand_in import speech
from tests.support.talk import QUESTION, reminder_in


def say(page, text):
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    page.get_by_label("Your message").fill(text)
    page.get_by_label("Your message").press("Enter")


def test_the_check_shows_before_any_speech_and_is_changed_in_place(bakery, meeting, browse, claude):
    pause = claude.pause()
    claude.say(speech("omar", pause, "At $13,000 you are over. I guess 30% will come."))
    page = browse(meeting.url, meeting.user)
    other_tab = browse(meeting.url, meeting.user)
    card = page.locator(".plan-check")

    say(page, QUESTION)

    expect(card).to_contain_text("Checked: $9,000 a month more. Fails")
    expect(card.locator("svg").first).to_be_visible()
    pause.release()
    expect(page.locator(".speech .unchecked")).to_have_text("30% unchecked")
    expect(page.locator(".speech a.traced")).to_have_attribute("href", re.compile("#check-"))
    expect(page.locator("#facts")).to_contain_text("Cash in the bank is $40,000.")

    card.get_by_text("Change the figures").click()
    amount = card.get_by_role("group", name="$9,000").get_by_label("Amount")
    amount.fill("lots")
    card.get_by_role("button", name="Check again").click()
    expect(card).to_contain_text("not a number")
    assert_accessible(page)
    amount.fill("800")
    card.get_by_role("button", name="Check again").click()

    for tab in (page, other_tab):
        expect(tab.locator(".plan-check")).to_contain_text("Checked: $800 a month more. Passes")
    page.reload()
    expect(page.locator("#message-1 + .plan-check + #message-2")).to_have_count(1)
    say(page, "Better?")
    expect(page.locator(".speech")).to_have_count(2)
    assert "changed the figures" in reminder_in(claude.requests[-1])

    card.get_by_role("button", name="Make this an option").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Should I open a second shop")


def test_the_card_asks_what_an_amount_is_and_offers_the_cash_as_the_baseline(
    meeting, browse, venture
):
    page = browse(meeting.url, meeting.user)
    card = page.locator(".plan-check")

    say(page, "We have $40k in the bank. There is this $8,000 a month thing.")
    expect(card).to_contain_text("say what each amount is")
    assert meeting.state()["checks"] == []
    card.get_by_role("button", name="A cost").click()
    expect(card).to_contain_text("Cash would run out in 5 months")
    card.get_by_role("button", name="Save $40,000 as Bakery’s cash").click()

    expect(card.get_by_role("button", name="Save $40,000")).to_have_count(0)
    assert (venture.baselines.get().cash, PlanCheck.objects.count()) == (40_000, 1)


def test_the_card_says_which_words_it_could_not_read_before_and_after_the_answer(
    bakery, meeting, browse
):
    page = browse(meeting.url, meeting.user)
    card = page.locator(".plan-check")

    say(page, "Should I hire a cook for $900 a month after Easter?")
    expect(card.locator(".check-ask")).to_contain_text("“after Easter” was not understood")
    card.get_by_role("button", name="A cost").click()

    expect(card).to_contain_text("Checked: $900 a month more.")
    expect(card.locator(".check-basis")).to_contain_text("“after Easter” was not understood")


def test_the_stream_sends_the_check_first(bakery, meeting):
    names = [name for name, _ in meeting.events()]

    assert (names[:2], names.count("check")) == (["check", "speaker_change"], 1)
