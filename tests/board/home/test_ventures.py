"""The cards on the home page, their totals, and what the page costs."""

import re
from datetime import date

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from preferences import gate
from preferences.base.months import shifted
from preferences.closes.services import close_month
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.waivers.services import grant_waiver
from tests.preferences.closes.conftest import by, clock
from tests.support.people import signed_in

__all__ = ["by", "clock"]


def add(name, by, **figures):
    venture = ventures.create_venture(name=name, by=by)
    if figures:
        positions.set_baseline(venture=venture, **figures, by=by)
    return venture


def amounts(label, html):
    found = re.findall(rf"<dt>{label}[^<]*</dt><dd>\$([\d,]+)</dd>", html)
    return [int(amount.replace(",", "")) for amount in found]


def test_the_totals_equal_the_cards_on_each_page(chairman, venture, by, limit, decide, api):
    limit(gate.PORTFOLIO, 20_000)
    decide({}, decision="kill", venture=add("Killed", by, cash=70_000, monthly_cost=700))
    shelved = add("Shelved", by, cash=50_000, monthly_cost=500)
    ventures.set_archived(venture=shelved, archived=True, by=by)
    for number in range(1, 14):
        add(f"Shop {number}", by, cash=1000.4, monthly_cost=100 * number, monthly_revenue=number)
    client = signed_in(chairman.user)

    first, second = (client.get("/", {"page": number}).text for number in (1, 2))

    for page in (first, second):
        for label in ("Cash", "Monthly cost", "Monthly revenue"):
            total, *cards = amounts(label, page)
            assert total == sum(cards) > 0
    assert [page.count('class="card venture"') for page in (first, second)] == [12, 3]
    assert (amounts("Monthly cost", first)[0], amounts("Monthly cost", second)[0]) == (5500, 3600)
    assert "With $3,600 on other pages and $500 in" in first
    assert "$9,600 a month is committed" in first
    whole, paged = (api(chairman.user).get(path).json() for path in ("/home", "/home?page=2"))
    assert (len(whole["ventures"]), whole["totals"]["monthly_cost"]) == (15, 9100)
    assert paged["spend"] == {
        "monthly_cost": 9600,
        "highest": 9600,
        "cap": 20_000,
        "on_other_pages": 5500,
        "archived": 500,
    }


@pytest.mark.slow
def test_a_hundred_ventures_take_as_many_queries_as_three(
    chairman, teammate, by, limit, decide, api
):
    month = shifted(chairman.today(), -2)
    limit(gate.BUDGET, 900)

    def grow(numbers):
        for number in numbers:
            venture = add(f"Shop {number}", by)
            venture.teammates.add(teammate)
            close_month(venture=venture, month=month, cash=9000, cost=500, revenue=0, by=by)
            if number % 10 == 0:
                limit(gate.BUDGET, 400, venture=venture)
                waiver = {"key": gate.BUDGET, "reason": "For now.", "ends_on": chairman.today()}
                grant_waiver(venture=venture, **waiver, by=by)
                decide({"monthly_cost": 10}, venture=venture)

    def queries():
        counts = []
        for user in (chairman.user, teammate):
            browser = signed_in(user)
            for client, path in ((browser, "/"), (browser, "/ventures/"), (api(user), "/home")):
                with CaptureQueriesContext(connection) as made:
                    assert "Shop 0" in client.get(path).text
                counts.append(len(made))
        return counts

    grow(range(2))
    with_three = queries()
    grow(range(2, 99))

    assert chairman.ventures.count() == 100
    assert queries() == with_three


@pytest.mark.slow
def test_ten_times_the_commitments_and_closes_load_no_more_rows(
    chairman, venture, by, decide, clock
):
    start = date(2027, 1, 1)
    clock(start)
    add("Left behind", by, cash=1000)  # Its old baseline must not bring the other's past back.

    def work(months):
        for month in (shifted(start, number) for number in months):
            clock(month)
            line = {"monthly_cost": 10, "ends_on": str(month.replace(day=20))}
            decide({}, schedule=[line], override_reason="No limits.")
            clock(shifted(month, 1))
            close_month(venture=venture, month=month, cash=9000, cost=500, revenue=0, by=by)

    def rows_loaded():
        loaded = []
        client = signed_in(chairman.user)

        def note(sender, **rest):
            loaded.append(sender.__name__)

        post_init.connect(note)
        page = client.get("/").text
        post_init.disconnect(note)
        assert page.count("<figure") == 2
        return [name for name in loaded if name in ("Baseline", "Commitment")]

    work(range(6))
    early = rows_loaded()
    work(range(6, 60))

    assert rows_loaded() == early
