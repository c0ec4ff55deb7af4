from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from preferences.models import Actor
from preferences.ventures.services import create_venture
from preferences.waivers.services import grant_waiver
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"
PAGES = ["/", "/audit/", "/admin/preferences/decision/"]


@pytest.fixture
def waived(limit, decide, venture, chairman):
    limit(BUDGET, 100)
    ends_on = chairman.today() + timedelta(days=60)
    by = Actor(chairman.user)
    grant_waiver(venture=venture, key=BUDGET, reason="Launch", ends_on=ends_on, by=by)
    return decide({"monthly_cost": 500})


@pytest.mark.parametrize("path", [*PAGES, "/audit/exceptions/"])
def test_a_list_marks_what_was_waived_and_what_superseded_it(waived, decide, chairman, path):
    decide({}, decision="pause", supersedes=waived)

    page = signed_in(chairman.user).get(path).text

    assert "on a waiver" in page
    assert "superseded by a decision to pause" in page


def test_an_export_marks_them_too(waived, decide, chairman, api):
    pause = decide({}, decision="pause", supersedes=waived)

    exported = api(chairman.user).get("/audit/decisions/export?format=csv").getvalue().decode()

    assert exported.splitlines()[0].endswith("state,superseded_by,waived")
    assert exported.splitlines()[2].endswith(f"superseded,{pause.pk},{BUDGET}")


def test_a_longer_list_takes_no_more_queries(waived, decide, chairman, api):
    browser = signed_in(chairman.user)
    client = api(chairman.user)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for path in PAGES:
                assert browser.get(path).status_code == 200
            for path in ("/decisions", "/audit/decisions", "/home"):
                assert client.get(path).status_code == 200
        return len(made)

    latest = decide({"monthly_cost": 500}, supersedes=waived)
    queries()  # Fills the caches.
    few = queries()
    for _ in range(4):
        latest = decide({"monthly_cost": 500}, supersedes=latest)
    assert queries() == few


def test_more_ventures_take_no_more_queries(venture, chairman, api, django_assert_max_num_queries):
    client = api(chairman.user)
    with CaptureQueriesContext(connection) as few:
        client.get("/ventures")
    count = len(few)
    for name in "ABC":
        create_venture(name=name, by=Actor(chairman.user))

    with django_assert_max_num_queries(count):
        listed = client.get("/ventures").json()["items"]
    assert [venture["state"] for venture in listed] == ["active"] * 4


def test_only_the_chairman_clears_a_flag_once_and_with_a_reason(
    limit, decide, chairman, auditor, venture, api
):
    limit("risk.max_drawdown_pct", 20)
    path = f"/decisions/{decide({'drawdown_pct': 80}, decision='pause').pk}/clear-flag"
    client = api(chairman.user)

    assert api(auditor).post(path, {"reason": "Fine"}).status_code == 403
    assert client.post(path, {"reason": " "}).status_code == 422
    assert client.post(path, {"reason": "It was only an idea"}).json()["state"] == "active"
    assert client.post(path, {"reason": "Again"}).status_code == 409
    assert chairman.entries.latest("number").document["content"]["reason"] == "It was only an idea"
