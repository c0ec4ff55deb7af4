from datetime import timedelta

from playwright.sync_api import expect

from preferences import gate
from preferences.base.months import shifted
from preferences.ventures.baselines import set_baseline
from tests.support.browser import PHONE, assert_accessible


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_the_month_is_closed_from_the_ventures_page(
    server, browse, chairman, venture, teammate, by, limit, decide, propose
):
    page = browse(server.url + venture.get_absolute_url(), chairman.user)
    assert_accessible(page)
    month = shifted(chairman.today(), -1)
    as_of = month - timedelta(days=1)
    set_baseline(venture=venture, cash=90_000, monthly_cost=5000, as_of=as_of, by=by)
    limit(gate.BUDGET, 8000)
    decide({"monthly_cost": 1000, "one_off_cost": 4000})
    propose()

    follow(page, "Ventures")
    assert_accessible(page)
    page.get_by_role("link", name="Bakery").click()
    expect(page.locator("#room")).to_contain_text("$2,000 a month left")
    assert_accessible(page)
    follow(page, f"Close {month:%B %Y}")
    for label, amount in (("Revenue", "0"), ("Cost", "6,500"), ("Cash", "83,500")):
        page.locator(f"#id_{label.lower()}").fill(amount)
    page.get_by_role("button", name=f"Close {month:%B}").click()
    follow(page, "Bakery")

    expect(page.locator("#room")).to_contain_text("$500 a month left")
    expect(page.locator("#close")).to_contain_text("$83,500")


def test_the_menu_works_by_keyboard_at_either_width(server, browse, chairman, venture):
    page = browse(f"{server.url}/proposals/", chairman.user)
    menu = page.get_by_role("navigation", name="Main")
    entries = ["Home", "Ventures", "Sessions", "Decisions", "Limits", "Audit"]
    expect(menu.get_by_role("link")).to_have_text(entries)
    expect(menu.locator("[aria-current]")).to_have_text("Decisions")

    name = menu.locator("summary")
    name.press("Enter")
    own = ["Members", "Profile", "Model", "Account", "Sign out"]
    expect(menu.get_by_role("link")).to_have_text(entries + own)
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(name).to_be_focused()
    expect(menu.get_by_role("link")).to_have_text(entries)

    page.set_viewport_size(PHONE)
    expect(menu).to_be_hidden()
    page.get_by_role("button", name="Menu").press("Enter")
    for key in ["Tab"] * 7 + ["Enter", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("How Boardroom sees you")
