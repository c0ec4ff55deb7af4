"""A value is shown before it is replaced."""

import pytest
from playwright.sync_api import expect

from preferences.store import get_preference
from tests.support.browser import assert_accessible
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"
ADD = f"/admin/preferences/preference/add/?key={BUDGET}"


@pytest.fixture
def budget(chairman, venture, limit):
    limit(BUDGET, 5000)
    limit(BUDGET, 3000, venture=venture)
    return lambda: get_preference(chairman=chairman, venture=venture, key=BUDGET).value


def test_picking_a_venture_shows_its_own_value(server, browse, chairman, budget):
    page = browse(server.url + ADD, chairman.user)
    box = page.get_by_label("Monthly budget")

    page.get_by_label("Applies to").select_option(label="Bakery")
    expect(box).to_have_value("3,000")
    page.get_by_label("Applies to").select_option(label="All ventures")
    expect(box).to_have_value("5,000")
    box.fill("4,000")
    page.get_by_label("Applies to").select_option(label="Bakery")

    expect(box).to_have_value("4,000")
    expect(page.get_by_text("Saving replaces the value for Bakery, $3,000.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    assert budget() == 4000


def test_a_value_that_the_page_did_not_show_is_not_replaced_at_once(chairman, venture, budget):
    ada = signed_in(chairman.user)
    form = {"value": "5,000", "venture": venture.pk}

    asked = ada.post(ADD, form | {"replaces": ada.get(ADD).context["form"].replaces})
    assert ("Bakery, $3,000" in asked.text, budget()) == (True, 3000)

    ada.post(ADD, form | {"replaces": asked.context["form"].replaces})
    assert budget() == 5000


def test_reverting_an_old_change_asks_and_shows_both(server, browse, chairman, limit):
    limit(BUDGET, 5000)
    limit(BUDGET, 7000)
    page = browse(f"{server.url}/admin/preferences/preferencechange/", chairman.user)

    page.get_by_role("button", name="Revert").last.click()

    expect(page.get_by_role("row", name="Today")).to_contain_text("$7,000")
    expect(page.get_by_role("row", name="After reverting")).to_contain_text("not set")
    assert_accessible(page)
    limit(BUDGET, 8000)
    page.get_by_role("button", name="Revert").click()
    expect(page.get_by_role("row", name="Today")).to_contain_text("$8,000")
    assert get_preference(chairman=chairman, key=BUDGET).value == 8000
    page.get_by_role("button", name="Revert").click()
    assert get_preference(chairman=chairman, key=BUDGET) is None
