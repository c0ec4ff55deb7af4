from playwright.sync_api import expect

from preferences.models import Actor, Decision
from preferences.store import get_preferences
from preferences.ventures import positions
from preferences.ventures import services as ventures
from tests.support.browser import assert_accessible

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()


def save(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    click(page, "Save", "button")


def test_a_decision_keeps_the_limit_that_applied(server, browse, chairman, venture):
    ventures.create_venture(by=Actor(chairman.user), name="Van")
    page = browse(f"{server.url}/admin/", chairman.user)

    click(page, "Add a limit")
    page.get_by_role("link", name="Maximum drawdown").click()
    save(page, "Maximum drawdown", "30%")
    click(page, "Bakery")
    expect(page.locator("#in-force")).to_contain_text("inherited")
    click(page, "Override Maximum drawdown")
    save(page, "Maximum drawdown", "15%")
    expect(page.locator("#in-force")).to_contain_text("overridden from 30%")

    for name, verdict in (("Van", "Passes"), ("Bakery", "Flagged for kill review")):
        click(page, "Decisions")
        click(page, "Check")
        page.get_by_role("link", name=name).click()
        page.get_by_label("Drawdown", exact=True).fill("20%")
        expect(page.locator("#verdict h2")).to_have_text(verdict)

    page.get_by_label("What are you deciding?").fill("A second shop")
    page.get_by_label("Proceed").check()
    click(page, "Record the decision", "button")
    expect(page.get_by_text("Give a reason to proceed despite: Maximum drawdown.")).to_be_visible()
    page.get_by_label("Your reason").fill("The lease will not wait.")
    page.get_by_role("button", name="Record the decision").dblclick()
    expect(page.get_by_role("heading", name="Proceed, overriding the gate")).to_be_visible()

    click(page, "Limits")
    click(page, "Bakery")
    click(page, "Change Maximum drawdown")
    save(page, "Maximum drawdown", "25")
    expect(page.locator("#in-force")).to_contain_text("25%")
    click(page, "Decisions")
    click(page, "A second shop")
    expect(page.locator("#limits-then td")).to_have_text(["15% venture", "25% venture"])
    assert Decision.objects.count() == 1


def test_from_starting_limits_to_an_applied_fix(server, browse, chairman, venture):
    page = browse(f"{server.url}/check/", chairman.user)
    click(page, "Choose some starting limits")
    assert_accessible(page)
    page.get_by_label("Monthly budget", exact=True).check()
    page.get_by_label("Monthly budget, value").fill("4k")
    click(page, "Set these limits", "button")

    page.get_by_label("What are you deciding?").fill("A baker")
    page.get_by_label("Monthly cost").fill("$5,500")
    click(page, "Apply: Cut the monthly cost by 1,500", "button")
    expect(page.locator("#verdict h2")).to_have_text("Passes")
    assert_accessible(page)
    page.get_by_label("Proceed").check()
    click(page, "Record the decision", "button")

    expect(page.get_by_text("Changes made: Cut the monthly cost by 1,500")).to_be_visible()
    assert_accessible(page)
    assert list(get_preferences(chairman=chairman)) == [BUDGET]
    page.get_by_text("End the commitment").click()
    click(page, "End it", "button")
    expect(page.get_by_role("status")).to_contain_text("has ended")
    assert positions.position_of(venture).monthly_cost == 0


def test_the_admin_is_accessible(server, browse, chairman, venture, teammate, limit, decide):
    limit(BUDGET, 5000)
    limit(BUDGET, 4000, venture=venture)
    limit(DRAWDOWN, 15, source="inferred")
    decide({"monthly_cost": 1})
    page = browse(f"{server.url}/admin/", chairman.user)
    assert_accessible(page)

    for path in (
        "preference/",
        "preference/add/?key=rules.",
        "decision/",
        f"venture/{venture.pk}/change/",
    ):
        page.goto(f"{server.url}/admin/preferences/{path}")
        assert_accessible(page)
