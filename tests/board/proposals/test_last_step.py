"""A decision on a proposal records exactly what its last step showed."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from preferences.models import Decision
from tests.board.proposals.conftest import STALL
from tests.support.browser import press


@pytest.fixture
def proposal(propose):
    return propose(STALL)


@pytest.fixture
def page(server, browse, chairman, proposal):
    page = browse(server.url + proposal.get_absolute_url(), chairman.user)
    page.get_by_role("radio", name=STALL.title).check()
    return page


def cost_box(page):
    return page.locator("#figure-A-monthly_cost")


def stored_cost(proposal):
    return proposal.options.get().figures["monthly_cost"].value


def recorded(page):
    expect(page.get_by_text("Your decision is recorded")).to_be_visible()
    return Decision.objects.get()


def test_a_half_typed_figure_is_checked_but_never_kept(page, proposal):
    cost_box(page).fill("25")
    expect(page.locator("#computed-A")).to_contain_text("$25")
    assert stored_cost(proposal) == 1500
    cost_box(page).press_sequentially(",000 incl VAT")

    press(page, "Record the decision")

    expect(page.locator("#decide [role=alert]")).to_contain_text("Monthly cost of option A")
    expect(page.locator("#trace-A-monthly_cost")).to_contain_text("Not saved.")
    assert (stored_cost(proposal), Decision.objects.count()) == (1500, 0)


def test_a_figure_that_the_last_step_shows_is_recorded_with_one_click(page):
    cost_box(page).fill("2.5k")
    expect(page.locator("#decide")).to_contain_text("$2,500")

    press(page, "Record the decision")

    assert recorded(page).figures["monthly_cost"] == 2500


def test_a_figure_typed_offline_is_shown_before_it_is_recorded(page):
    page.context.set_offline(True)
    cost_box(page).fill("4,000")
    with page.expect_event("requestfailed"):
        cost_box(page).blur()
    page.context.set_offline(False)

    press(page, "Record the decision")
    expect(page.locator("#decide")).to_contain_text("$4,000")
    assert not Decision.objects.exists()
    press(page, "Record the decision")

    assert recorded(page).figures["monthly_cost"] == 4000


def test_a_change_in_another_tab_is_shown_before_anything_is_recorded(page):
    other = page.context.new_page()
    other.goto(page.url)
    cost_box(other).fill("4,000")
    cost_box(other).press("Enter")
    expect(other.locator("#trace-A-monthly_cost")).to_have_attribute("data-saved", "4,000")

    page.locator("#figure-A-one_off_cost").fill("10")
    page.keyboard.press("Enter")

    expect(cost_box(page)).to_have_value("4,000")
    expect(page.locator("#figure-A-one_off_cost")).to_have_value("10")
    expect(page.get_by_text("was also changed elsewhere")).to_be_visible()


def test_only_the_button_records_and_it_takes_more_than_two_tripwires(page, chairman):
    page.get_by_text("Tripwires", exact=True).click()
    press(page, "Add a tripwire")
    for row, figure in enumerate(("Monthly cost", "Churn", "Visitors")):
        page.get_by_label("Reopen if").nth(row).fill(figure)
        page.get_by_label("this value").nth(row).fill("5")
        page.keyboard.press("Enter")
    page.get_by_label("on or after").last.fill(str(chairman.today() + timedelta(days=9)))
    assert not Decision.objects.exists()

    press(page, "Record the decision")

    assert recorded(page).review.tripwires.count() == 3
