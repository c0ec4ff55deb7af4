"""From the first-run link to a checked plan and a recorded decision, counting what it takes."""

import re
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from board.llm.local.engine import Engine
from board.model_settings.services import warm_up
from preferences.accounts import links
from preferences.models import Actor, User
from preferences.ventures.baselines import set_baseline
from tests.support.browser import assert_accessible
from tests.support.people import signed_in
from tests.support.server import Server, migrated_data_folder, wait_for
from tests.support.stand_in import KEY
from tests.support.talk import InProcessMeeting


class Newcomer:
    def __init__(self, browse, server, **options):
        link = wait_for(lambda: re.search(r"http\S+first-run\S+", server.output))[0]
        self.page = browse(link, **options)
        self.clicks = 0
        self.fields = 0
        self.visited = []
        self.page.on("framenavigated", lambda frame: self.visited.append(frame.url))

    def type(self, label, text):
        self.page.get_by_label(label).first.fill(text)
        self.fields += 1

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.clicks += 1

    def name_the_venture(self):
        self.type("Your name", "Ada")
        self.type("Password", "a long walk home")
        self.type("Your first venture", "Bakery")

    def give_figures_and_take_the_limits(self):
        self.click("Continue")
        self.type("Cash in the bank", "90k")
        self.type("Monthly cost", "20k")
        self.type("Monthly revenue", "16k")
        assert_accessible(self.page)
        self.click("Continue")
        expect(self.page.get_by_label("Monthly budget, value")).to_have_value("25,000")
        assert_accessible(self.page)
        self.click("Set these limits")

    def has_decided(self):
        expect(self.page.get_by_role("heading", name="Proceed").first).to_be_visible()
        assert not [url for url in self.visited if "/admin/" in url]


def test_with_the_board(tmp_path, browse, claude):
    with Server(migrated_data_folder(tmp_path) | claude.env) as server:
        ada = Newcomer(browse, server)
        ada.name_the_venture()
        ada.give_figures_and_take_the_limits()
        ada.page.wait_for_selector("body[data-connected]")
        ada.type("Your message", "Should I hire a baker for $3,000 a month?")
        ada.click("Send")
        expect(ada.page.locator(".plan-check .status")).to_contain_text("Passes")
        assert (ada.clicks, ada.fields) == (4, 7)

        ada.click("Make this an option")
        ada.click("Choose option A", "link")
        ada.click("Record the decision")
        ada.has_decided()
        assert (ada.clicks, ada.fields) == (7, 7)


def test_with_no_model(tmp_path, browse):
    with Server(migrated_data_folder(tmp_path)) as server:
        ada = Newcomer(browse, server)
        ada.name_the_venture()
        ada.click("Not yet", "radio")
        ada.give_figures_and_take_the_limits()
        ada.type("What are you deciding?", "Hire a baker")
        ada.type("Monthly cost", "3k")
        ada.type("One-off cost", "0")
        expect(ada.page.locator("#verdict h2")).to_have_text("Passes")
        assert (ada.clicks, ada.fields) == (4, 9)

        ada.click("Proceed", "radio")
        ada.click("Record the decision")
        ada.has_decided()
        assert (ada.clicks, ada.fields) == (6, 9)


def test_dates_are_in_the_browsers_time_zone(tmp_path, browse):
    with Server(migrated_data_folder(tmp_path)) as server:
        ada = Newcomer(browse, server, timezone_id="America/Los_Angeles")
        ada.name_the_venture()
        ada.click("Not yet", "radio")
        ada.click("Continue")
        ada.page.wait_for_url("**/start/**")
        with closing(sqlite3.connect(tmp_path / "boardroom.sqlite3")) as database:
            zones = database.execute("SELECT time_zone FROM preferences_chairman").fetchall()
    assert zones == [("America/Los_Angeles",)]


def test_a_time_zone_that_the_server_does_not_know_stops_nobody(db, client, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    form = {"name": "Ada", "password": "a long walk home", "venture": "Bakery", "currency": "USD"}
    odd = {"hosted": "later", "time_zone": "Etc/Unknown"}
    client.post(urlsplit(links.first_run_link()).path, form | odd)
    assert User.objects.get().chairman.time_zone == "UTC"


def test_not_yet_downloads_nothing_until_a_model_is_chosen(
    transactional_db, client, claude, settings, tmp_path, monkeypatch
):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(Engine, "start", lambda _: pytest.fail("A download began"))
    form = {"name": "Ada", "password": "a long walk home", "venture": "Bakery", "currency": "USD"}
    client.post(urlsplit(links.first_run_link()).path, form | {"hosted": "later"})
    meeting = InProcessMeeting(User.objects.get())
    warm_up()

    page = client.get(f"/sessions/{meeting.id}/").text
    reply = meeting.send()

    assert "No model is chosen yet" in page
    assert (reply["status"], reply["error"]["kind"]) == ("failed", "model")
    assert "No model is chosen yet" in reply["error"]["message"]
    assert len(reply["checks"]) == 1
    assert "Save it first" in client.post("/model/trial/", {"hosted": "no"}).text

    client.post("/model/", {"hosted": "yes", "api_key": KEY, "base_url": claude.url})
    assert meeting.call("POST", "/retry").json()["status"] == "complete"


@pytest.mark.parametrize(
    ("figures", "limits"),
    [
        ((620_000, 88_000, 30_000), [120_000, 150_000, 5]),
        ((40_000, 0, 0), [1_700, 10_000, 6]),
        ((3_000_000, 50_000, 0), [180_000, 750_000, 12]),
        ((-500, 900, 100), [1_200, 10_000, 3]),
        ((0, 0, 0), [5_000, 10_000, 6]),
    ],
)
def test_the_limits_on_offer_suit_the_figures(api, chairman, venture, figures, limits):
    books = dict(zip(("cash", "monthly_cost", "monthly_revenue"), figures, strict=True))
    set_baseline(venture=venture, **books, by=Actor(chairman.user))

    assert list(api(chairman.user).get("/starting-limits").json().values()) == [*limits, 30]


def test_a_bad_figure_is_named_and_the_rest_is_kept(chairman, venture):
    client = signed_in(chairman.user)
    path = f"/ventures/{venture.pk}/start/"

    for cost, cause in (("lots", "“lots”"), ("-5", "0 or more")):
        page = client.post(path, {"cash": "90k", "monthly_cost": cost}).text
        assert 'value="90k"' in page
        assert cause in page

    assert not venture.baselines.exists()
