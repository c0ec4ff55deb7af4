from playwright.sync_api import expect

from preferences.models import Actor
from preferences.outcomes import services as outcomes
from tests.support.browser import assert_accessible, press


def test_a_newcomer_tries_the_sample_with_no_model(server, browse, claude, chairman, venture):
    page = browse(server.url, chairman.user)
    assert_accessible(page)
    press(page, "Explore the sample company")
    expect(page.get_by_role("complementary", name="Sample company")).to_be_visible()
    assert_accessible(page)

    press(page, "Open the waiting proposal", "link")
    shop = page.locator("#option-A")
    expect(shop.locator(".reading-gate")).to_contain_text("Fails")
    shop.get_by_label("Monthly cost", exact=True).fill("6,500")
    expect(shop.locator(".reading-gate")).to_contain_text("Passes")
    press(page, "Choose option A", "link")
    press(page, "Record the decision")
    expect(page.get_by_role("heading", name="Proceed: Open a shop by the station")).to_be_visible()

    press(page, "Tour", "link")
    expect(page.locator(".tour")).to_contain_text("Done You decided")
    press(page, "Verify the ledger", "link")
    press(page, "Verify")
    expect(page.get_by_role("heading", name="Intact", exact=True)).to_be_visible()

    press(page, "Boardroom", "link")
    press(page, "Replay past decisions", "link")
    page.locator("#id_value").fill("1,000")
    press(page, "Try on past decisions")
    expect(page.locator("#replay")).to_contain_text("verdicts would flip")

    press(page, "Leave the sample")
    expect(page.get_by_role("button", name="Go back to the sample company")).to_be_visible()
    assert not chairman.entries.exists()
    assert not claude.requests


def test_a_decision_comes_back_and_shows_who_was_right(server, browse, chairman, voted, settle):
    decision = settle(voted(omar=20, victoria=90))
    wire = outcomes.TripwireSpec("monthly_revenue", "<", 1000)
    outcomes.plan_review(
        decision=decision, review_date=chairman.today(), tripwires=[wire], by=Actor(chairman.user)
    )
    page = browse(server.url, chairman.user)

    page.locator("[data-need=review] a").click()
    assert_accessible(page)
    page.get_by_label("Not met").check()
    page.get_by_label("Monthly revenue").fill("0.4k")
    page.get_by_role("button", name="Record the outcome").dblclick()

    expect(page.locator(".reopened")).to_contain_text("under $1,000: it is $400")
    assert decision.outcomes.count() == 1
    assert_accessible(page)
    press(page, "Boardroom", "link")
    expect(page.locator("[data-need=reopened]")).to_be_visible()
    expect(page.locator("#scores tbody tr")).to_have_text(["Omar0.041", "Victoria0.811"])
    press(page, "Scorecard", "link")
    assert_accessible(page)
