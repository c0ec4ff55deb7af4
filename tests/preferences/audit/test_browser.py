from playwright.sync_api import expect

from preferences.store import get_preference
from tests.support.browser import assert_accessible

BUDGET = "budget.max_monthly_usd"


def test_an_auditor_finds_an_override_and_takes_the_record_away(server, browse, record, auditor):
    page = browse(f"{server.url}/audit/", auditor)
    page.get_by_role("link", name="This quarter").click()
    page.get_by_label("Against the gate").select_option("Overridden")
    page.get_by_role("button", name="Show").click()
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
