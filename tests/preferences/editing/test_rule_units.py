import pytest
from playwright.sync_api import expect

from preferences.models import Preference
from tests.support.people import signed_in


@pytest.mark.parametrize(
    ("typed", "limit", "figure"),
    [
        ("5%", "5%", "4%"),
        ("$2k", "$2,000", "$4"),
        ("6 months", "6 months", "4 months"),
        ("7", "7", "4"),
    ],
)
def test_a_rule_keeps_the_unit_that_it_was_typed_in(chairman, decide, typed, limit, figure):
    ada = signed_in(chairman.user)
    form = {"name": "Mine", "figure": "Churn", "op": "<=", "on_breach": "fail", "enabled": "on"}

    ada.post("/admin/preferences/preference/add/?key=rules.", form | {"limit": typed})

    rule = Preference.objects.get()
    decision = decide({"churn": 4})
    assert rule.text == f"Churn must be at most {limit}"
    assert f'value="{limit}"' in ada.get(f"/admin/preferences/preference/{rule.pk}/change/").text
    assert (
        decision.findings[0]["sentence"] == f"Churn is {figure}, and the limit is at most {limit}."
    )
    assert f'<td class="number">{figure}</td>' in ada.get(decision.get_absolute_url()).text


def test_the_pages_take_a_monthly_amount_and_show_a_rule_with_its_unit(server, browse, chairman):
    add = f"{server.url}/admin/preferences/preference/add/?key="
    page = browse(f"{add}rules.", chairman.user)
    for label, typed in (("Name", "Mine"), ("Figure", "Churn"), ("Limit", "5%")):
        page.get_by_label(label).fill(typed)
    page.get_by_label("Must be").select_option("at most")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("Churn must be at most 5%")

    page.goto(f"{add}budget.max_monthly_usd")
    page.get_by_label("Monthly budget").fill("$3,100/mo")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("body")).to_contain_text("Monthly budget is now $3,100")
