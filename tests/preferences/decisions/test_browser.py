"""The Check page records what it showed."""

import pytest
from playwright.sync_api import expect

from preferences.models import Decision
from tests.support.browser import chromium_path
from tests.support.people import signed_in
from tests.support.server import wait_for

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def page(server, browse, chairman, venture, limit):
    limit(BUDGET, 5000)
    return browse(f"{server.url}/check/{venture.pk}/", chairman.user)


def fill_in(page, title, cost):
    page.get_by_label("What are you deciding?").fill(title)
    page.get_by_label("Monthly cost", exact=True).fill(cost)
    page.get_by_label("Proceed", exact=True).check()


def record(page):
    page.get_by_role("button", name="Record the decision").click()


def test_going_back_to_a_kept_page_makes_a_second_decision(
    server, chromium, chairman, venture, limit
):
    limit(BUDGET, 5000)
    browser = chromium.browser_type.launch(
        executable_path=chromium_path(chromium.browser_type),
        ignore_default_args=["--disable-back-forward-cache"],
    )
    with browser:
        page = browser.new_page()
        cookies = signed_in(chairman.user).cookies.items()
        page.context.add_cookies(
            [{"name": name, "value": cookie.value, "url": server.url} for name, cookie in cookies]
        )
        page.goto(f"{server.url}/check/{venture.pk}/")
        fill_in(page, "A van", "1,000")
        expect(page.locator("#verdict")).to_contain_text("is $1,000")
        # Playwright loses its hold on a page that comes out of the cache, so the page acts itself.
        page.evaluate(
            """() => addEventListener("pageshow", () => {
                id_title.value += "An oven";
                id_monthly_cost.value = "700";
                id_monthly_cost.dispatchEvent(new Event("input", { bubbles: true }));
                const timer = setInterval(() => {
                    if (!/is \\$(1,)?700/.test(verdict.textContent)) return;
                    clearInterval(timer);
                    document.querySelector("[name=record]").click();
                }, 100);
            })"""
        )
        record(page)
        expect(page.get_by_text("The decision is recorded.")).to_be_visible()

        page.evaluate("setTimeout(() => history.back())")

        wait_for(lambda: Decision.objects.count() == 2)
    assert Decision.objects.get(title="An oven").figures["total_monthly_cost"] == 1700


def test_going_back_and_pressing_again_does_not_commit_the_money_twice(page):
    fill_in(page, "A van", "1,000")
    expect(page.locator("#verdict")).to_contain_text("is $1,000")
    record(page)
    expect(page.get_by_text("The decision is recorded.")).to_be_visible()

    page.go_back()
    record(page)

    expect(page.get_by_text("Nothing is recorded yet")).to_be_visible()
    assert Decision.objects.count() == 1


def test_a_cut_that_was_taken_back_is_not_claimed(page):
    fill_in(page, "A shop", "9,000")
    page.get_by_role("button", name="Apply: Cut the monthly cost by 4,000").click()
    expect(page.locator("#verdict")).to_contain_text("Passes")
    notes = page.get_by_label("Changes made to get it through")
    notes.fill(f"{notes.input_value()}\nAsked the landlord")
    page.get_by_role("button", name="Check", exact=True).click()

    page.get_by_label("Monthly cost", exact=True).fill("9,000")
    expect(page.locator("#verdict")).to_contain_text("Fails")
    page.get_by_label("Your reason").fill("It is worth it")
    record(page)

    expect(page.get_by_text("The decision is recorded.")).to_be_visible()
    assert Decision.objects.get().quick_fixes_applied == ["Asked the landlord"]
