import re
import stat

import pytest
import requests
from django.utils import timezone
from playwright.sync_api import expect

from board.llm.choice import ModelChoice, effective_choice, saved_choice
from board.model_settings.services import choose_model
from board.sessions.services import open_session
from preferences.errors import Refused
from preferences.models import Actor
from tests.support.browser import assert_accessible, open_own_menu
from tests.support.chat_stand_in import MODEL, ChatStandIn
from tests.support.people import signed_in
from tests.support.server import Server, new_data_folder, wait_for
from tests.support.stand_in import KEY, speech, text, tool


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def test_first_run_then_a_new_model_with_no_restart(tmp_path, browse, claude):
    with Server(new_data_folder(tmp_path)) as server:
        link = wait_for(lambda: re.search(r"http\S+first-run\S+", server.output))[0]
        page = browse(link)
        assert_accessible(page)
        page.get_by_label("Your name").fill("Ada")
        page.get_by_label("Password").fill("a long walk home")
        page.get_by_label("Your first venture").fill("Bakery")
        page.get_by_label("Currency").fill("eur")
        page.get_by_label("With Claude").check()
        page.get_by_label("API key").fill("sk-first")
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("link", name="Skip the figures").click()
        page.get_by_role("link", name="Not now").click()
        expect(page.locator("#model-status")).to_contain_text("claude-sonnet-5-6")
        session = page.url

        open_own_menu(page)
        page.get_by_role("link", name="Model").click()
        page.get_by_label("API key").fill(KEY)
        page.get_by_label("Server address").fill(claude.url)
        page.get_by_role("button", name="Save").click()
        claude.answer({"ready": "yes"})
        page.get_by_role("button", name="Test it").click()
        expect(page.locator("#trial")).to_have_text("The model answered. It works.")
        assert KEY[-8:] not in page.content() + server.output

        page.goto(session)
        page.wait_for_selector("body[data-connected]")
        page.locator(".example").first.click()
        expect(page.locator(".speech")).to_contain_text("Go on.")
        assert stat.S_IMODE((tmp_path / "model.json").stat().st_mode) == 0o600
        assert requests.get(link, timeout=9).status_code == 404

        with ChatStandIn() as other:
            open_own_menu(page)
            page.get_by_role("link", name="Model").click()
            page.get_by_label("Provider").select_option("Ollama")
            address = page.get_by_label("Server address")
            expect(address).to_have_value("")
            expect(address).to_have_attribute("placeholder", "http://localhost:11434/v1")
            address.fill(other.url)
            page.get_by_label("API key").fill(KEY)
            page.get_by_label("Model name").fill(MODEL)
            other.answer({"ready": "yes"})
            page.get_by_role("button", name="Test it").click()
            expect(page.locator("#trial")).to_contain_text("It works.", timeout=60_000)
            assert_accessible(page)
            page.get_by_role("button", name="Save").click()
            expect(page.locator("#model-status")).to_contain_text(MODEL)


def test_a_refused_key_leads_only_the_superuser_to_the_model_page(chairman, teammate):
    def is_led(user):
        session = open_session(by=Actor(user))
        failed = {"status": "failed", "error_kind": "auth", "lease_until": timezone.now()}
        session.exchanges.create(number=1, **failed)
        return "Open the Model page" in signed_in(user).get(session.get_absolute_url()).text

    assert (is_led(chairman.user), is_led(teammate)) == (True, False)


def test_only_the_superuser_manages_the_model(api, chairman, stranger):
    assert signed_in(stranger.user).get("/model/").status_code == 403
    assert api(stranger.user).put("/model", {"hosted": True, "api_key": "k"}).status_code == 403
    assert api(stranger.user).get("/model/usage").status_code == 403
    assert signed_in(stranger.user).get("/admin/board/modelrequest/").status_code == 403


def test_the_environment_wins_and_the_page_says_so(chairman, settings):
    choose_model(choice=ModelChoice(hosted=True, api_key="sk-saved"), by=Actor(chairman.user))
    settings.ANTHROPIC_BASE_URL = "http://127.0.0.1:9"

    assert effective_choice() == ModelChoice(hosted=True, base_url="http://127.0.0.1:9")
    assert "The environment sets ANTHROPIC_BASE_URL" in signed_in(chairman.user).get("/model/").text


def test_a_blank_key_keeps_the_saved_one_but_never_for_another_server(chairman):
    choose_model(choice=ModelChoice(hosted=True, api_key="sk-saved"), by=Actor(chairman.user))
    choose_model(choice=ModelChoice(hosted=True, model="claude-other"), by=Actor(chairman.user))
    assert saved_choice().api_key == "sk-saved"

    choose_model(
        choice=ModelChoice(hosted=True, base_url="http://127.0.0.1:9"), by=Actor(chairman.user)
    )

    assert saved_choice().api_key == ""


@pytest.mark.parametrize("fields", [{}, {"api_key": "sk two"}, {"base_url": "ftp://a.b"}])
def test_a_choice_that_cannot_work_is_refused(chairman, fields):
    with pytest.raises(Refused):
        choose_model(choice=ModelChoice(hosted=True, **fields), by=Actor(chairman.user))

    assert saved_choice() is None


def test_usage_counts_real_sessions_and_shows_no_words(meeting, claude):
    claude.say(text("Secret."), speech("omar", "A"), speech("casey", "B"), tool("offer_taylor"))
    meeting.send("Secret?")
    meeting.call("POST", "/taylor", {"accept": True})

    usage = meeting.api("GET", "/model/usage").json()
    page = signed_in(meeting.user).get("/admin/board/modelrequest/").text

    assert (usage["speeches"], usage["speeches_attributed"], usage["output_tokens"]) == (3, 2, 60)
    assert (usage["sessions_with_three_members"], usage["taylor_accepted"]) == (1, 1)
    assert "67%" in page
    assert "Secret" not in page
