"""Correcting an outcome, moving a review, and deciding again."""

from importlib import import_module

import pytest
from django.apps import apps

from preferences.ledger.verify import verify_database
from preferences.models import Actor, Review
from preferences.outcomes import services as outcomes
from preferences.outcomes.services import TripwireSpec
from preferences.ventures.services import create_venture
from tests.preferences.outcomes.test_outcomes import PLAN, day, decision, plan, travel
from tests.support.people import signed_in

__all__ = ["day", "decision", "plan", "travel"]

LOW_SALES = TripwireSpec("monthly_revenue", "<", 1800)


@pytest.fixture
def report(chairman):
    return lambda decision, result="not_met", next_review_date=None, **actuals: (
        outcomes.record_outcome(
            decision=decision,
            result=result,
            actuals=actuals,
            next_review_date=next_review_date,
            by=Actor(chairman.user),
        )
    )


def wires(decision):
    return list(outcomes.review_of(decision).tripwires.values_list("figure", "value", "date"))


def test_the_latest_outcome_says_whether_a_decision_is_reopened(decision, report, chairman):
    report(decision, monthly_cost=10_000)
    assert outcomes.reopened(chairman).count() == 1

    report(decision, "met", monthly_cost=1000)

    assert not outcomes.reopened(chairman).exists()
    assert verify_database([chairman]).intact


def test_tripwires_on_the_reviews_date_follow_an_outcome_that_moves_it(
    decision, plan, report, day, chairman
):
    plan(day(90), LOW_SALES, TripwireSpec("monthly_cost", ">", 1500, day(60)))

    report(decision, "too_early", next_review_date=day(20))

    assert wires(decision) == [("monthly_revenue", 1800, day(20)), ("monthly_cost", 1500, day(60))]
    assert verify_database([chairman]).intact


def test_a_correction_keeps_the_tripwires_and_comes_back(
    decision, plan, report, decide, day, travel, chairman
):
    plan(day(10), LOW_SALES)
    travel(10)
    report(decision, monthly_revenue=900)

    again = decide(PLAN | {"monthly_revenue": 900}, supersedes=decision)

    assert wires(again) == [("monthly_revenue", 1800, day(10))]
    assert outcomes.review_of(again).due_on == day(40)
    assert report(again, monthly_revenue=1000).crossed
    assert verify_database([chairman]).intact


def test_a_correction_that_stops_the_plan_has_nothing_to_watch(decision, plan, decide, day):
    plan(day(10), LOW_SALES)

    assert wires(decide({}, decision="pause", supersedes=decision)) == []


def test_a_killed_venture_asks_for_no_review_until_it_is_revived(
    decision, plan, decide, day, chairman
):
    plan(day(0))
    decide({}, decision="kill")
    assert not outcomes.reviews_due(chairman).exists()

    decide({"monthly_cost": 0})
    assert outcomes.reviews_due(chairman).count() == 1


def test_the_migration_closes_what_a_newer_outcome_had_corrected(
    decision, decide, report, chairman
):
    other = decide({"monthly_cost": 1})
    for wrong in (decision, other):
        report(wrong, monthly_cost=10_000)
    reopened_at = outcomes.review_of(decision).reopened_at
    report(decision, "met", monthly_cost=1000)
    Review.objects.filter(pk=decision.pk).update(reopened_at=reopened_at)

    import_module("preferences.migrations.0008_latest_outcome_counts").close_corrected(apps, None)

    assert [review.decision for review in outcomes.reopened(chairman)] == [other]
    assert verify_database([chairman]).intact


def test_a_correction_keeps_the_test_of_success(decision, decide, day, chairman):
    by = Actor(chairman.user)
    outcomes.plan_review(decision=decision, review_date=day(10), success_test="It pays", by=by)

    again = decide(PLAN, supersedes=decision)

    assert outcomes.review_of(again).success_test == "It pays"
    assert verify_database([chairman]).intact


def test_a_killed_venture_is_marked_wherever_one_is_picked(decide, chairman):
    create_venture(name="Cart", by=Actor(chairman.user))
    decide({}, decision="kill")
    client = signed_in(chairman.user)

    for path in ("/check/", "/sessions/", "/proposals/"):
        page = client.get(path).text
        assert ("Bakery (killed)" in page, "Cart (" in page) == (True, False), path


def test_ending_from_a_second_tab_leads_back_to_the_decision(decision, chairman):
    path = f"/decisions/{decision.pk}/end/"
    signed_in(chairman.user).post(path)

    page = signed_in(chairman.user).post(path, follow=True)

    assert page.status_code == 200
    assert "already" in page.text


def test_ending_its_commitment_closes_a_reopened_decision(decision, report, chairman, api):
    report(decision, monthly_cost=10_000)
    client = api(chairman.user)

    client.post(f"/decisions/{decision.pk}/end")

    assert client.get(f"/decisions/{decision.pk}").json()["state"] == "ended"
    assert client.get("/reviews?state=reopened").json()["count"] == 0
    assert client.post(f"/decisions/{decision.pk}/uphold", {"reason": "So"}).status_code == 409
    for path in ("/", f"/decisions/{decision.pk}/review/"):
        assert "is reopened" not in signed_in(chairman.user).get(path).text


def test_a_superseded_decision_sends_its_outcome_to_the_one_that_stands(decision, decide, chairman):
    latest = decide(PLAN, supersedes=decide(PLAN, supersedes=decision))

    page = signed_in(chairman.user).get(f"/decisions/{decision.pk}/review/").text

    assert "Record the outcome" not in page
    assert f"/decisions/{latest.pk}/review/" in page


def test_a_superseded_decision_takes_no_outcome(decision, decide, api, chairman):
    decide({"monthly_cost": 900, "one_off_cost": 0}, supersedes=decision)

    reply = api(chairman.user).post(f"/decisions/{decision.pk}/outcomes", {"result": "met"})

    assert (reply.status_code, decision.outcomes.count()) == (409, 0)
    assert "is superseded" in reply.text
