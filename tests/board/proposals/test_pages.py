from dataclasses import replace
from decimal import Decimal

from playwright.sync_api import expect

from board.models.proposals import Proposal
from board.models.traced import Label, Traced
from board.proposals import writing
from preferences.models import Actor
from preferences.ventures import positions
from tests.board.proposals.conftest import BUDGET, SHOP, STALL
from tests.board.proposals.test_story import DRAFT
from tests.board.session_page.test_page import expect_idle, opened, send, words
from tests.support.browser import PHONE, assert_accessible, press
from tests.support.people import signed_in
from tests.support.stand_in import speech
from tests.support.talk import Meeting


def test_from_a_teammates_form_to_the_minutes_with_no_model(
    server, browse, claude, chairman, teammate, limit
):
    limit(BUDGET, 5000)
    tess = browse(f"{server.url}/proposals/", teammate)
    press(tess, "Write a proposal")
    tess.get_by_label("What must be decided?").fill("Buy a van?")
    first = tess.locator("#option-A")
    first.get_by_label("Monthly cost").fill("6k")
    first.get_by_label("Growth").fill("0.8")
    press(tess, "Save and compare")
    expect(first).to_contain_text("An option needs a title.")
    assert_accessible(tess)
    first.get_by_label("Title").fill("A new van")
    press(tess, "Save and compare")
    expect(tess.locator(".reading-gate")).to_contain_text("Fails")
    expect(tess.locator(".reading-fit")).to_have_count(0)
    press(tess, "Submit the proposal")
    expect(tess.get_by_text("With the chairman.")).to_be_visible()

    ada = browse(f"{server.url}/proposals/", chairman.user)
    ada.locator("#inbox").get_by_role("link").click()
    expect(ada.locator(".reading-fit")).to_contain_text("80 of 100")
    assert_accessible(ada)
    ada.get_by_label("What should tess change?").fill("Lease a used one.")
    press(ada, "Return with this note")
    expect(ada.get_by_text("Returned by the chairman")).to_be_visible()

    tess.reload()
    tess.get_by_label("Monthly cost", exact=True).fill("900")
    expect(tess.locator(".reading-gate")).to_contain_text("Passes")
    press(tess, "Submit the proposal")
    expect(tess.get_by_text("With the chairman.")).to_be_visible()

    ada.reload()
    ada.get_by_role("radio", name="A new van").check()
    press(ada, "Record the decision")
    expect(ada.get_by_role("row", name="Submitted by")).to_contain_text("tess")
    assert claude.requests == []


def test_the_editor_keeps_labels_and_what_it_has_no_field_for(server, browse, propose, chairman):
    guess = Traced(Decimal("1234.567"), Label.ASSUMED)
    kept = replace(
        STALL,
        figures={"monthly_cost": guess, "vendors": ["Acme", "Bolt"], "staff": 2},
        impact={"growth": Traced(Decimal("0.33"), Label.ASSUMED), "fame": 1},
        engineering={"verbosity": "concise"},
    )
    proposal = propose(SHOP, kept)
    before = proposal.options.last()
    page = browse(f"{server.url}{proposal.get_absolute_url()}edit/", chairman.user)

    page.locator("#option-A").get_by_label("Remove this option").check()
    press(page, "Save and compare")
    press(page, "Confirm the ratings of option A")
    expect(page.locator("#ratings-A")).to_contain_text("confirmed")

    after = proposal.options.get()
    assert (after.pk, after.figures, after.engineering) == (
        before.pk,
        before.figures,
        kept.engineering,
    )
    assert list(after.impact) == ["fame", "growth"]
    press(page, "Confirm monthly cost of option A")
    expect(page.locator("#trace-A-monthly_cost")).to_contain_text("confirmed by ada")
    expect(page.locator("#guesses-A input")).to_have_count(0)


def test_saving_over_a_change_made_elsewhere_asks_first_and_loses_nothing(propose, chairman):
    proposal, client = propose(STALL), signed_in(chairman.user)
    change = {"option_id": proposal.options.get().pk, "figures": {"monthly_cost": 1}}
    writing.set_figures(proposal_id=proposal.pk, by=Actor(chairman.user), **change)
    typed = {"question": "My new words", "A-title": "A stall", "revision": 1}

    page = client.post(f"{proposal.get_absolute_url()}edit/", typed).text

    for shown in ("changed elsewhere", "My new words", 'name="revision" value="2"'):
        assert shown in page
    assert Proposal.objects.get().question == "How should we grow?"


def test_a_decided_proposal_shows_the_verdicts_as_they_stood(propose, decide, limit, chairman):
    proposal = propose(STALL)
    decide(proposal, 0)
    limit(BUDGET, 1)

    page = signed_in(chairman.user).get(proposal.get_absolute_url()).text

    assert "at most $5,000" in page
    assert "<strong>Passes</strong>" in page


def test_a_stranger_reaches_no_page(propose, stranger, venture):
    proposal, client = propose(), signed_in(stranger.user)
    path, option = proposal.get_absolute_url(), f"options/{proposal.options.first().pk}"
    actions = (
        "",
        "edit/",
        "delete/",
        "submit/",
        "withdraw/",
        "return/",
        f"{option}/figure/",
        f"{option}/confirm/",
    )

    replies = [client.post(path + action) for action in actions]
    replies += [client.get(path), client.get(f"/proposals/new/?venture={venture.pk}")]

    assert {reply.status_code for reply in replies} == {404}


def test_the_sessions_panel_is_fetched_again_only_until_there_is_talk(
    server, browse, claude, chairman, venture
):
    page = opened(browse, Meeting(server, chairman.user, venture_id=str(venture.pk)))
    expect(page.locator("#draft-options")).to_be_disabled()
    claude.say(speech("omar", "Who bakes?"))
    send(page)
    expect(words(page, "omar")).to_have_text("Who bakes?")
    expect(page.locator("#draft-options")).to_be_enabled()
    expect_idle(page)

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    claude.say(speech("casey", "Not us, I hope."))
    send(page, "We would.")
    expect(words(page, "casey")).to_have_text("Not us, I hope.")
    expect_idle(page)

    assert not [url for url in fetched if url.endswith("/proposal/")]


def test_no_click_turns_a_cost_into_a_saving(propose, chairman, venture):
    positions.set_baseline(
        venture=venture, cash=60000, monthly_cost=8000, monthly_revenue=0, by=Actor(chairman.user)
    )

    page = signed_in(chairman.user).get(propose(STALL).get_absolute_url()).text

    assert "another $3,000 a month must be saved.</p>" in page
    assert "Apply to option" not in page


def test_a_missing_test_or_date_is_asked_for(propose, chairman):
    client, path = signed_in(chairman.user), propose().get_absolute_url()
    assert "before you call a vote" not in client.get(path).text

    Proposal.objects.update(success_by=None)
    assert "Add the date" in client.get(path).text

    Proposal.objects.update(success_test="")
    assert "Add the test" in client.get(path).text


def test_a_venture_with_no_baseline_is_said_to_count_as_zero(propose, chairman, api):
    proposal, client = propose(), signed_in(chairman.user)
    assert "has no baseline" in client.get(proposal.get_absolute_url()).text

    api(chairman.user).post(f"/ventures/{proposal.venture_id}/baseline", {"cash": 40_000})

    assert "has no baseline" not in client.get(proposal.get_absolute_url()).text


def test_drafting_options_keeps_the_focus_on_its_button(server, browse, claude, chairman, venture):
    meeting = Meeting(server, chairman.user, venture_id=str(venture.pk))
    claude.say(speech("omar", "Who bakes?"))
    meeting.send("A second shop costs $9k a month.")
    page = opened(browse, meeting)
    claude.answer(DRAFT)

    page.get_by_role("button", name="Draft options").press("Enter")

    expect(page.get_by_role("button", name="Draft again")).to_be_focused()


def test_on_a_phone_the_minutes_break_no_figure(server, browse, propose, decide, limit, chairman):
    limit("budget.max_one_off", 1_250_000_000.5)
    url = f"{server.url}/decisions/{decide(propose(STALL), 0).pk}/minutes/"

    page = browse(url, chairman.user, viewport=PHONE)

    lines = page.get_by_role("cell", name="$1,250,000,000.50", exact=True).evaluate(
        """(cell) => {
            const text = document.createRange();
            text.selectNodeContents(cell);
            return text.getClientRects().length;
        }"""
    )
    assert lines == 1
    assert_accessible(page)
