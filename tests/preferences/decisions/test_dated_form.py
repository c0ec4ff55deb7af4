"""Dated lines, loans, no money and Kill on the Check page."""

from datetime import timedelta

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from preferences.gate import RUNWAY
from preferences.models import Actor, Chairman, Decision
from preferences.ventures import positions
from tests.preferences.decisions.test_browser import fill_in, record
from tests.preferences.decisions.test_check_page import filled_in
from tests.support.browser import assert_accessible
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"
DRAWDOWN = "risk.max_drawdown_pct"


@pytest.fixture
def baseline(chairman, venture):
    money = {"cash": 100_000, "monthly_cost": 10_000, "monthly_revenue": 5000}
    positions.set_baseline(venture=venture, by=Actor(chairman.user), **money)


@pytest.fixture
def url(venture, baseline):
    return f"/check/{venture.pk}/"


@pytest.fixture
def ada(chairman):
    return signed_in(chairman.user)


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_two_dated_lines_and_a_loan_are_recorded_as_shown(server, browse, chairman, url, limit):
    limit(BUDGET, 50_000)
    later = chairman.today() + timedelta(days=60)
    page = browse(server.url + url, chairman.user)
    expect(page.get_by_label("Starts")).to_be_hidden()
    fill_in(page, "Two hires", "4,000")
    for _ in range(2):
        press(page, "Add another line")
    page.get_by_role("group", name="Line 2").get_by_label("Monthly cost").fill("1")
    press(page, "Remove line 2")
    third = page.get_by_role("group", name="Line 3")
    third.get_by_label("Monthly cost").fill("3k")
    third.get_by_text("Dates and money in").click()
    third.get_by_label("Starts").fill(str(later))
    press(page, "Add a loan")
    page.get_by_label("Amount borrowed").fill("150k")
    expect(page.locator("#verdict")).to_contain_text("A loan needs this")
    page.get_by_label("Yearly rate").fill("10%")
    page.get_by_label("Term").fill("36")
    expect(page.locator("#verdict")).to_contain_text("costs $4,840.08 a month")
    assert_accessible(page)

    record(page)

    expect(page.locator(".schedule li")).to_have_count(3)
    lines = Decision.objects.get().inputs.schedule
    assert [(line.starts_on, line.cash_in) for line in lines] == [
        (None, 0),
        (later, 0),
        (None, 150_000),
    ]
    page.get_by_role("link", name="Supersede with a correction").click()
    expect(page.get_by_role("group", name="Line 2").get_by_label("Starts")).to_have_value(
        str(later)
    )


def test_a_later_start_and_the_computed_drawdown_are_one_click_each(
    server, browse, chairman, url, limit
):
    limit(RUNWAY, 12)
    limit(DRAWDOWN, 90)
    page = browse(server.url + url, chairman.user)
    fill_in(page, "A hire", "5,000")
    page.get_by_label("One-off cost").fill("0")

    press(page, "Start later")
    expect(page.get_by_label("Starts")).not_to_have_value("")
    expect(page.locator("#verdict .schedule")).to_be_visible()
    press(page, "from the forecast")
    expect(page.locator("#verdict")).to_contain_text("Passes")
    record(page)

    expect(page.get_by_text("Changes made: Start ")).to_be_visible()
    decision = Decision.objects.get()
    assert decision.inputs.schedule[0].starts_on > chairman.today()
    assert decision.figures["drawdown_pct"] == pytest.approx(
        decision.forecast["drawdown_pct"], abs=0.01
    )


def test_kill_asks_first_and_decline_does_not(server, browse, chairman, url):
    page = browse(server.url + url, chairman.user)
    fill_in(page, "A second shop", "")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))

    page.get_by_label("Kill").check()
    record(page)
    page.get_by_label("Decline", exact=True).check()
    record(page)

    expect(page.get_by_text("The decision is recorded.")).to_be_visible()
    assert (len(asked), Decision.objects.get().decision) == (1, "decline")
    assert "Kill Bakery?" in asked[0]


def test_no_money_is_one_tick_and_what_it_hides_counts_for_nothing(ada, url, limit):
    limit(BUDGET, 5000)
    limit(DRAWDOWN, 10)

    ada.post(url, filled_in(ada, url, no_money="on", monthly_cost="lots", one_off_cost="9"))

    decision = Decision.objects.get()
    page = ada.get(decision.get_absolute_url()).text
    assert (decision.verdict, decision.figures["one_off_cost"]) == ("pass", 0)
    assert "No money is involved" in page
    assert "No worse" in page


def test_a_wrong_date_is_marked_on_its_own_box(ada, url):
    typed = {"line_2_monthly_cost": "5", "line_2_starts_on": "", "line_2_ends_on": "2001-01-01"}

    figures = ada.post(url, typed).context["figures"]

    assert figures.errors == {"line_2_ends_on": ["This has passed."]}


def test_a_cut_is_typed_into_the_line_that_it_is_for(ada, url, limit):
    limit(BUDGET, 15_000)
    typed = {"monthly_cost": "1,000", "line_1_monthly_cost": "6,000", "line_1_starts_on": ""}

    [finding] = ada.post(url, typed).context["result"]["findings"]

    assert finding["shortcuts"][0].typed == {"id_line_1_monthly_cost": "4,000"}


@pytest.mark.parametrize(("spent", "cash"), [("yes", 93_000), ("no", 100_000)])
def test_ending_asks_whether_the_one_off_money_was_spent(
    ada, venture, baseline, decide, spent, cash
):
    decision = decide({"monthly_cost": 100, "one_off_cost": 7000})
    page = ada.get(decision.get_absolute_url()).text
    assert 'name="spent" value="yes" checked' in page

    ada.post(reverse("end-commitment", args=[decision.pk]), {"spent": spent})

    assert positions.position_of(venture).cash == cash


def test_a_correction_says_which_line_has_ended_since(ada, url, chairman, decide, monkeypatch):
    today = chairman.today()
    line = {"monthly_cost": 100, "ends_on": today + timedelta(days=5)}
    decision = decide({}, schedule=[line], override_reason="No limit is set")
    monkeypatch.setattr(Chairman, "today", lambda self: today + timedelta(days=30))

    page = ada.get(f"{url}?supersedes={decision.pk}").text

    assert "Line 1 of the schedule: ends_on has passed." in page
