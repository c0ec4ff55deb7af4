import pytest

from board.home.scorecard import scorecard
from board.proposals.writing import set_figures
from preferences.models import Actor
from preferences.outcomes.services import record_outcome
from tests.support.people import signed_in


def test_each_member_gets_the_mean_brier_score_and_its_count(
    voted, settle, chairman, stranger, api
):
    for chances, results in (
        ({"omar": 80, "victoria": 90}, ["not_met", "met"]),
        ({"omar": 40, "victoria": None}, ["not_met"]),
    ):
        decision = settle(voted(**chances))
        for result in results:
            record_outcome(decision=decision, result=result, by=Actor(chairman.user))

    scores = api(chairman.user).get("/scorecard").json()["items"]

    assert [(each["name"], each["brier"], each["count"]) for each in scores] == [
        ("Victoria", pytest.approx(0.01), 1),
        ("Omar", pytest.approx((0.04 + 0.16) / 2), 2),
    ]
    assert (
        "0.10</span> from 2 forecasts" in signed_in(chairman.user).get("/members/scorecard/").text
    )
    assert scorecard(stranger) == []


def test_a_forecast_that_was_not_tested_is_not_scored(voted, settle, chairman):
    by, stale = chairman.user, voted(omar=80)
    option = stale.options.first()
    set_figures(
        proposal_id=stale.pk, option_id=option.pk, figures={"monthly_cost": 1}, by=Actor(by)
    )
    record_outcome(decision=settle(stale), result="met", by=Actor(by))
    record_outcome(decision=settle(voted(omar=80)), result="too_early", by=Actor(by))
    record_outcome(decision=settle(voted(omar=80), "pause"), result="not_met", by=Actor(by))
    settle(voted(omar=80))
    assert scorecard(chairman) == []
