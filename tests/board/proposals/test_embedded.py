import pytest
from playwright.sync_api import expect

from board.llm.local import catalogue
from board.models.proposals import Ballot
from tests.board.proposals.conftest import BUDGET
from tests.support.server import Server, shared_database

pytestmark = pytest.mark.embedded

QUESTION = "We have $40k in the bank. Should I open a second shop for $9,000 a month?"
PATIENT = {"timeout": 240_000}


def test_the_tiny_model_drafts_on_the_users_figures_and_every_member_votes(
    transactional_db, browse, chairman, venture, limit
):
    limit(BUDGET, 5000)
    with Server(shared_database() | {"BOARDROOM_LOCAL_MODEL": catalogue.TINY}) as server:
        page = browse(f"{server.url}/sessions/", chairman.user)
        page.get_by_role("button", name="Convene the board").click()
        page.wait_for_selector("body[data-connected]")
        page.get_by_label("Your message").fill(f"@omar {QUESTION}")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Draft options").click(**PATIENT)
        page.get_by_role("link", name="Compare the options").click(**PATIENT)

        expect(page.locator("#title-A")).to_have_text("Open a second shop for $9,000 a month")
        expect(page.locator("#trace-A-monthly_cost")).to_contain_text("stated ada said")
        expect(page.locator("#option-B header")).to_contain_text("Change nothing for now.")
        expect(page.locator("#trace-B-monthly_cost")).to_contain_text("computed")
        expect(page.locator(".reading-gate")).to_contain_text(["Fails", "Passes"])
        page.get_by_role("button", name="Call a sealed vote").click()
        expect(page.locator(".ballot")).to_have_count(4, **PATIENT)
        assert Ballot.objects.filter(cast=True).count() == 4

        page.get_by_role("radio", name="Carry on as now").check()
        page.get_by_role("button", name="Record the decision").click()
        expect(page.get_by_role("heading", name="Proceed: Carry on as now")).to_be_visible()
        expect(page.locator(".paper")).to_contain_text("deserve little weight")
