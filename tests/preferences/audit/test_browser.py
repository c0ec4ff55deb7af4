from playwright.sync_api import expect

from preferences.accounts import chairmen
from preferences.decisions.display import moment
from preferences.models import Actor
from preferences.store import get_preference, set_preference
from tests.support.browser import assert_accessible

BUDGET = "budget.max_monthly_usd"


def test_an_auditor_finds_an_override_and_takes_the_record_away(server, browse, record, auditor):
    page = browse(f"{server.url}/audit/", auditor)
    page.get_by_label("Against the gate").select_option("Overridden")
    page.get_by_role("button", name="This quarter").click()
    expect(page.get_by_label("From")).not_to_be_empty()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert_accessible(page)
    page.get_by_role("link", name="A van").click()
    expect(page.get_by_text("Ledger entry 8 verifies")).to_be_visible()

    page.get_by_role("link", name="Verify the whole record").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the ledger").click()
    page.get_by_label("An export to verify").set_input_files(download.value.path())
    page.get_by_role("button", name="Verify", exact=True).click()
    expect(page.get_by_role("heading", name="Intact", exact=True)).to_be_visible()
    assert_accessible(page)
    for tab in ("Exceptions", "Over time", "Past limits"):
        page.get_by_role("link", name=tab).click()
        assert_accessible(page)


def test_a_chairman_imports_a_limit_and_tries_a_tighter_one(server, browse, record, chairman):
    page = browse(f"{server.url}/admin/preferences/preference/", chairman.user)
    page.get_by_role("link", name="Import and export").click()
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Key;Value\nMonthly budget;6k\n"}
    page.get_by_label("A CSV, XLSX or JSON file").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("$5,000 → $6,000")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Apply").click()

    page.get_by_role("link", name="Monthly budget").click()
    page.get_by_role("textbox").fill("500")
    page.get_by_role("button", name="Try on past decisions").click()
    expect(page.locator("#replay")).to_contain_text("1 of 3 verdicts would flip")
    assert_accessible(page)
    assert get_preference(chairman=chairman, key=BUDGET).value == 6000

    set_preference(chairman=chairman, venture=record[0].venture, key=BUDGET, value=9000).unwrap()
    page.get_by_role("button", name="Try on past decisions").click()
    expect(page.locator("#replay")).to_contain_text("No verdict would flip, of 3")


def test_a_decision_has_one_date_and_its_venture_on_every_page(
    server, browse, record, chairman, auditor
):
    chairmen.update_chairman(time_zone="Pacific/Kiritimati", by=Actor(chairman.user))
    van = record[2]
    when = moment(van.created_at, chairman)
    page = browse(server.url, auditor)

    for path in (van.get_absolute_url(), "/audit/", "/audit/exceptions/", "/audit/entries/"):
        page.goto(f"{server.url}{path}")
        expect(page.locator("main")).to_contain_text(when)
        expect(page.locator("main")).not_to_contain_text("UTC", use_inner_text=True)

    summaries = page.locator(".entry summary")
    expect(summaries.filter(has_text="Bakery")).to_have_count(6)
    expect(summaries.filter(has_text="All ventures")).to_have_count(2)
    expect(summaries.first).to_contain_text("Settings changed Pacific/Kiritimati")
