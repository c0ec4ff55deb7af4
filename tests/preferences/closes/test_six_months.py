"""Half a year of a studio in a browser, with every figure worked out by hand."""

import re
from datetime import date

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from preferences.accounts import access
from preferences.ledger.verify import verify_database
from tests.preferences.sheets.files import as_xlsx
from tests.preferences.sheets.statements import LIKE_QUICKBOOKS
from tests.support.browser import assert_accessible
from tests.support.server import MANAGE, Server, shared_database


@pytest.fixture
def visit(transactional_db, studio, clock, browse, tmp_path):
    """`visit(day)` moves the clock here and in the server, and opens the page that closes."""
    today = tmp_path / "today"
    today.write_text("2026-12-31")
    env = shared_database() | {"CLOCK_FILE": str(today), "PYTHONPATH": str(MANAGE.parent)}

    def visit(day, route="close", *arguments):
        clock(day)
        (tmp_path / "next").write_text(day.isoformat())
        (tmp_path / "next").replace(today)
        return browse(
            server.url + reverse(route, args=arguments or [studio.pk]), studio.chairman.user
        )

    with Server(env, ("-m", "tests.support.moved_clock")) as server:
        yield visit
    assert "Traceback" not in server.output, server.output


def fill(page, group, fields):
    row = page.get_by_role("group", name=group, exact=True)
    if group.startswith("Line"):
        row.get_by_text("Dates and money in").click()
    for label, text in fields.items():
        row.get_by_label(label, exact=True).fill(text)


def proceed(page, title, *, runs_out_on):
    key = page.locator(".cash-chart .key")
    expect(key).to_contain_text(f"With this runs out on {runs_out_on}")
    page.locator("[name=title]").fill(title)
    page.get_by_label("Proceed").check()
    page.get_by_role("button", name="Record the decision").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(key).to_contain_text(f"With this runs out on {runs_out_on}")


def close(page, month, *, forecast, revenue, cost, cash, one_off=None):
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Close {month} 2027")
    beside = page.locator("form > .beside-forecast > p")
    expect(beside).to_have_text([f"Forecast ${amount:,}" for amount in forecast])
    for label, amount in (("Revenue", revenue), ("Cost", cost), ("Cash", cash)):
        page.get_by_label(label, exact=True).fill(f"{amount:,}")
    if one_off:
        page.get_by_text("Part of the cost was one-off").click()
        page.get_by_label("Of the cost, one-off").fill(str(one_off))
    page.get_by_role("button", name=f"Close {month}").click()
    expect(page.get_by_role("status")).to_have_text(f"{month} 2027 is closed.")


def assert_stands(page, *, cash, runway):
    expect(page.locator("#cash-today")).to_have_text(f"${cash:,}")
    expect(page.locator("#runway")).to_have_text(f"{runway} months")


def test_six_months_match_a_hand_calculation(visit, studio, limit):
    """Each figure is read at the end of the 1st, so a day of the new month has gone."""
    limit("finance.min_runway_months", 6)
    page = visit(date(2026, 12, 31), "check-venture")
    fill(page, "Line 1", {"Monthly cost": "14,000", "Starts": "2027-03-01"})
    page.get_by_role("button", name="Add another line").click()
    fill(page, "Line 2", {"Monthly cost": "14,000", "Starts": "2027-06-01"})
    # 58,000 twice and 72,000 three times leave 288,000 on 31 May: 3.349 months at 86,000.
    proceed(page, "Two engineers", runs_out_on="11 Sep 2027")
    page.get_by_role("link", name="Open the review").click()
    page.get_by_text("Tripwires", exact=True).click()
    wire = {"Reopen if": "The venture’s runway", "this value": "5", "on or after": "2027-01-31"}
    for label, text in wire.items():
        page.get_by_role("group", name="Tripwire 1").get_by_label(label).fill(text)
    page.get_by_role("button", name="Save the plan").click()
    expect(page.get_by_text("The venture’s runway is under 5 months, from")).to_be_visible()

    page = visit(date(2026, 12, 31), "check-venture")
    contract = {"Monthly revenue": "12,000", "Starts": "2027-01-01", "Ends": "2027-04-30"}
    fill(page, "Line 1", contract)
    proceed(page, "A contract", runs_out_on="28 Sep 2027")  # 336,000 lasts 3.907 months.

    page = visit(date(2027, 2, 1))
    forecast = (42_000, 88_000, 574_000)
    close(
        page, "January", forecast=forecast, revenue=42_000, cost=93_000, cash=569_000, one_off=5000
    )
    # 569,000 - 46,000 / 28. Then 46,000, 60,000, 60,000 and 72,000 leave 331,000 on 31 May,
    # which lasts 3.849 months at 86,000.
    assert_stands(page, cash=567_357, runway=7.81)

    page = visit(date(2027, 2, 1), "check-venture")
    page.get_by_role("button", name="Add a loan").click()
    loan = {"Amount borrowed": "150k", "Yearly rate": "0", "Term": "30", "Starts": "2027-03-01"}
    fill(page, "Loan 1", loan)
    proceed(page, "A loan", runs_out_on="4 Nov 2027")

    page = visit(date(2027, 3, 1))
    forecast = (42_000, 88_000, 523_000)
    close(page, "February", forecast=forecast, revenue=42_000, cost=88_000, cash=523_000)
    # 523,000 + 150,000 - 65,000 / 31. On 31 May 466,000 is left, for 5.121 months at 91,000.
    assert_stands(page, cash=670_903, runway=8.08)

    page = visit(date(2027, 4, 1))
    forecast = (42_000, 107_000, 608_000)
    close(page, "March", forecast=forecast, revenue=44_000, cost=107_000, cash=610_000)
    # 610,000 - 63,000 / 30. On 31 May 472,000 is left, for 5.303 months at 89,000.
    assert_stands(page, cash=607_900, runway=7.27)

    page = visit(date(2027, 5, 1))
    forecast = (44_000, 107_000, 547_000)
    close(page, "April", forecast=forecast, revenue=44_000, cost=107_000, cash=547_000)
    # The contract is over, though April's books hold it: 547,000 - 75,000 / 31.
    assert_stands(page, cash=544_581, runway=6.27)
    expect(page.get_by_text("is reopened")).to_have_count(0)

    page = visit(date(2027, 6, 1))
    assert_accessible(page)
    forecast = (32_000, 107_000, 472_000)
    close(page, "May", forecast=forecast, revenue=25_000, cost=110_000, cash=462_000)
    # With the second hire the burn is 99,000: 462,000 / 99,000 is 4.667 months from 31 May.
    assert_stands(page, cash=458_700, runway=4.63)
    expect(page.locator("main .notice.error")).to_have_text(
        "Two engineers is reopened. The venture’s runway is under 5 months: it was 4.66 months "
        "at the close of May 2027."
    )

    page = visit(date(2027, 7, 1))
    forecast = (25_000, 124_000, 363_000)
    close(page, "June", forecast=forecast, revenue=25_000, cost=124_000, cash=363_000)
    # 363,000 - 99,000 / 31, at 99,000 a month.
    assert_stands(page, cash=359_806, runway=3.63)
    assert verify_database(access.all_chairmen()).intact


def test_a_sheet_is_previewed_changed_and_imported(visit, studio, tmp_path):
    (tmp_path / "accounts.xlsx").write_bytes(as_xlsx(LIKE_QUICKBOOKS))
    page = visit(date(2027, 4, 12), "import-closes")
    page.get_by_label("A CSV, XLSX or JSON file").set_input_files(tmp_path / "accounts.xlsx")
    page.get_by_role("button", name="Read it").click()
    march = page.get_by_role("row", name=re.compile("Mar 2027"))
    expect(march).to_contain_text("$91,000")

    page.get_by_label("Cash in the bank on 31 March 2027").fill("447,950")
    page.get_by_label("Penalties").select_option("Left out")

    expect(march).to_contain_text("$90,000")
    assert_accessible(page)
    page.get_by_role("button", name="Close 3 months").click()
    expect(page.get_by_role("status")).to_have_text("3 months are closed.")
    baseline = studio.baselines.first()
    assert (baseline.cash, baseline.monthly_cost) == (447_950, 90_000)
