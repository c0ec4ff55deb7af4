import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from preferences.audit import replay
from preferences.audit.replay import Replay
from preferences.models import Actor
from preferences.ventures import services as ventures

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def history(chairman, venture, limit, decide, monkeypatch):
    monkeypatch.setattr(replay, "_BATCH", 2)
    mill = ventures.create_venture(by=Actor(chairman.user), name="Mill")
    limit(BUDGET, 5000)
    limit(BUDGET, 8000, venture=mill)
    decide({"monthly_cost": 1000, "staff": "two"}, title="Small")
    decide({"monthly_cost": 3000}, title="Large")
    decide({"monthly_cost": 2000}, title="Over", decision="fix")
    decide({"monthly_cost": 7000}, title="Stones", venture=mill)
    limit(BUDGET, 1)
    return mill


def flips(chairman, changes, **rest):
    return [(f.title, f.was, f.now) for f in Replay(chairman=chairman, changes=changes, **rest)]


def test_no_changes_flip_nothing_and_write_nothing(history, chairman):
    run = Replay(chairman=chairman, changes={})
    with CaptureQueriesContext(connection) as queries:
        assert list(run) == []
    assert run.checked == 4
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_change_replaces_the_key_whatever_its_scope(history, chairman):
    assert flips(chairman, {BUDGET: 3500}) == [
        ("Stones", "pass", "fail"),
        ("Large", "pass", "fail"),
    ]
    assert flips(chairman, {BUDGET: 3500}, venture=history) == [("Stones", "pass", "fail")]
    assert flips(chairman, {BUDGET: 7000}) == [("Over", "fail", "pass")]


def test_a_limit_can_be_taken_away_or_added(history, chairman):
    assert {now for *_, now in flips(chairman, {BUDGET: None})} == {"incomplete"}
    rule = {"figure": "staff", "op": "<=", "limit": 3}
    assert ("Small", "pass", "incomplete") in flips(chairman, {"rules.team": rule})


def test_the_api_replays_for_a_chairman_and_an_auditor(history, chairman, auditor, api):
    for user in (chairman.user, auditor):
        reply = api(user, "read").post("/gate/replay", {"changes": {BUDGET: 7000}}).json()
        assert (reply["checked"], [(f["was"], f["now"]) for f in reply["flips"]]) == (
            4,
            [("fail", "pass")],
        )
    for changes in ({BUDGET: -1}, {BUDGET: "much"}, {"budget.max_montly": 1}):
        assert api(chairman.user).post("/gate/replay", {"changes": changes}).status_code == 422


def test_as_saved_a_global_limit_leaves_a_venture_with_its_own_alone(history, chairman):
    assert flips(chairman, {BUDGET: 3500}, as_saved=True) == [("Large", "pass", "fail")]
    own = flips(chairman, {BUDGET: 3500}, venture=history, as_saved=True)
    assert own == [("Stones", "pass", "fail")]
