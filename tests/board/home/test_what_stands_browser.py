"""What has been replaced, corrected or killed, as a person meets it."""

from datetime import timedelta

from playwright.sync_api import expect

from board.proposals.deciding import submit_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from board.sessions.services import open_session
from preferences.models import Actor
from preferences.outcomes import services as outcomes
from preferences.outcomes.services import TripwireSpec
from tests.support.browser import assert_accessible, press


def test_a_review_is_moved_corrected_and_decided_again(server, browse, chairman, limit, decide):
    limit("budget.max_monthly_usd", 2000)
    today = chairman.today()
    decision = decide({"monthly_cost": 1000, "monthly_revenue": 3000})
    outcomes.plan_review(
        decision=decision,
        review_date=today + timedelta(days=90),
        tripwires=[TripwireSpec("monthly_revenue", "<", 1800)],
        by=Actor(chairman.user),
    )
    page = browse(f"{server.url}/decisions/{decision.pk}/review/", chairman.user)
    watched = f"Monthly revenue is under $1,800, from {today.day} {today:%b %Y}"
    reopened = page.get_by_role("heading", name="This decision is reopened")

    def report(cost):
        if not page.get_by_label("Not met").is_visible():
            page.get_by_text("Record a newer outcome").click()
        page.get_by_label("Not met").check()
        page.get_by_label("Monthly cost").fill(cost)
        press(page, "Record the outcome")
        expect(page.locator(".outcome").first).to_contain_text(f"${cost}")

    page.get_by_text("Change the plan").click()
    page.get_by_label("Review it on").fill(today.isoformat())
    press(page, "Save the plan")
    expect(page.get_by_text(watched)).to_be_visible()

    report("11,000")
    expect(reopened).to_be_visible()
    report("1,100")
    expect(reopened).to_be_hidden()

    report("2,600")
    press(page, "Decide again", "link")
    expect(page.get_by_label("Monthly cost", exact=True)).to_have_value("2,600")
    expect(page.locator("#verdict")).to_contain_text("Fails")
    expect(page.get_by_text(watched)).to_be_visible()
    assert_accessible(page)


def test_a_flag_stays_until_it_is_dealt_with(server, browse, chairman, limit, decide):
    limit("risk.max_drawdown_pct", 20)
    decide({"drawdown_pct": 80}, title="Bet the shop", override_reason="Bold")
    decide({"drawdown_pct": 1})
    page = browse(server.url, chairman.user)

    press(page.locator("[data-need=flagged]"), "Bet the shop", "link")
    assert_accessible(page)
    page.get_by_label("Why the venture goes on").fill("The loan is guaranteed")
    press(page, "Clear the flag")

    expect(page.get_by_text("The loan is guaranteed")).to_be_visible()
    page.goto(server.url)
    expect(page.get_by_text("kill review")).to_have_count(0)


def test_a_killed_venture_reads_killed_and_warns_before_it_is_revived(
    server, browse, chairman, venture, decide, propose
):
    draft = propose()
    decide({}, decision="kill", title="Close it")
    page = browse(server.url, chairman.user)
    expect(page.locator("#needs")).to_contain_text("Nothing is waiting")

    page.goto(f"{server.url}/admin/preferences/venture/")
    expect(page.get_by_role("cell", name="Killed")).to_be_visible()
    for path in (draft.get_absolute_url(), f"/check/{venture.pk}/"):
        page.goto(server.url + path)
        expect(page.locator("[data-state=killed]")).to_contain_text("proceed revives it")


def test_a_teammate_follows_a_replaced_draft_to_a_superseded_decision(
    server, browse, chairman, teammate, venture, settle, decide
):
    by = Actor(teammate)
    session = open_session(venture_id=venture.pk, by=by)
    old, new = (
        create_proposal(
            venture=venture,
            text=ProposalText(question, [OptionText("Gas", figures={"monthly_cost": 100})]),
            session=session,
            drafted_by="Claude",
            by=by,
        )
        for question in ("An oven?", "A bigger oven?")
    )
    submit_proposal(proposal_id=new.pk, by=by)
    decide({}, decision="pause", supersedes=settle(new))

    page = browse(server.url + old.get_absolute_url(), teammate)
    expect(page.get_by_role("button", name="Submit the proposal")).to_have_count(0)
    press(page, "A bigger oven?", "link")
    expect(page.get_by_text("Superseded by a decision to pause")).to_be_visible()
    press(page, "Read the minutes", "link")
    expect(page.get_by_text("No longer stands")).to_be_visible()
