from datetime import timedelta

import pytest

from preferences.accounts import access
from preferences.decisions import ReasonNeeded, derive_again
from preferences.ledger.verify import verify_database
from preferences.models import Actor, Chairman
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.waivers import services as waivers
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def waiver(chairman, venture, limit):
    limit(BUDGET, 5000)
    return waivers.grant_waiver(
        venture=venture,
        key=BUDGET,
        reason="Launch",
        ends_on=chairman.today(),
        by=Actor(chairman.user),
    )


@pytest.fixture
def next_day(chairman, monkeypatch):
    tomorrow = chairman.today() + timedelta(1)
    return lambda: monkeypatch.setattr(Chairman, "today", lambda self: tomorrow)


def due(chairman):
    return [use.decision for use in waivers.reviews_due(chairman)]


def test_a_waiver_lifts_one_limit_for_one_venture_through_its_last_day(
    waiver, chairman, decide, next_day, api
):
    decision = decide({"monthly_cost": 6000})
    assert (decision.verdict, decision.findings[0]["status"]) == ("pass", "waived")
    with pytest.raises(ReasonNeeded):
        decide(
            {"monthly_cost": 6000},
            venture=ventures.create_venture(by=Actor(chairman.user), name="Mill"),
        )
    next_day()
    with pytest.raises(ReasonNeeded):
        decide({"monthly_cost": 1})
    assert derive_again(decision).verdict == "pass"
    (exception,) = api(chairman.user).get("/audit/exceptions").json()["items"]
    assert exception["reasons"][0]["ground"] == "waived"


def test_only_decisions_that_leaned_on_it_come_back(waiver, chairman, decide, next_day):
    decide({"monthly_cost": 100})
    decide({"monthly_cost": 9000}, decision="pause")
    leaned = decide({"monthly_cost": 6000})
    assert due(chairman) == []
    next_day()
    assert due(chairman) == [leaned]
    assert "is back for review" in signed_in(chairman.user).get("/admin/").text


def test_keeping_superseding_or_ending_settles_a_review(waiver, chairman, decide, api):
    kept, replaced, ended = (decide({"monthly_cost": 6000}) for _ in range(3))
    client, page = api(chairman.user), signed_in(chairman.user)
    assert client.post(f"/decisions/{kept.pk}/keep", {"reason": "Early"}).status_code == 409
    assert client.post(f"/waivers/{waiver.pk}/end").json()["in_force"] is False
    assert client.post(f"/waivers/{waiver.pk}/end").status_code == 409
    assert client.get("/waiver-reviews").json()["count"] == 3

    assert "Let it stand" in page.get(kept.get_absolute_url()).text
    reply = page.post(f"/decisions/{kept.pk}/keep/", {"reason": "It pays"}, follow=True)
    decide({}, decision="pause", supersedes=replaced)
    positions.end_commitment(decision=ended, by=Actor(chairman.user))

    assert "after its waiver ended: It pays" in reply.text
    assert due(chairman) == []
    assert verify_database(access.all_chairmen()).faults == []


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, 409),
        ({"reason": " "}, 422),
        ({"ends_on": "2020-01-01"}, 422),
        ({"key": "budget.max_one_off"}, 422),
    ],
)
def test_a_bad_waiver_is_refused(waiver, chairman, venture, api, change, status):
    body = {"venture_id": venture.pk, "key": BUDGET, "reason": "More", "ends_on": "2999-01-01"}
    assert api(chairman.user).post("/waivers", body | change).status_code == status
    assert venture.waivers.count() == 1


def test_the_admin_grants_one_and_hides_it_from_a_stranger(chairman, venture, limit, stranger, api):
    limit(BUDGET, 5000)
    form = {"venture": venture.pk, "key": BUDGET, "reason": "Launch", "ends_on": "2999-01-01"}
    page = signed_in(chairman.user)
    assert "In force until" in page.post("/admin/preferences/waiver/add/", form, follow=True).text
    assert "Launch" in page.get("/admin/preferences/waiver/").text
    waiver = venture.waivers.get()
    assert (
        signed_in(stranger.user).get(f"/admin/preferences/waiver/{waiver.pk}/change/").status_code
        == 404
    )
    assert api(stranger.user).post(f"/waivers/{waiver.pk}/end").status_code == 404
    assert api(stranger.user).get("/waivers").json()["count"] == 0
