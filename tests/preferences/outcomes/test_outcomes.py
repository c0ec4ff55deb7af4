import re
from datetime import timedelta

import pytest
from icalendar import Calendar

from preferences.errors import Conflict, Forbidden, Missing, Refused
from preferences.models import Actor, Chairman, Outcome
from preferences.outcomes import services as outcomes
from preferences.outcomes.services import TripwireSpec
from preferences.ventures import positions
from preferences.ventures import services as ventures
from tests.support.people import signed_in

PLAN = {"monthly_cost": 1000, "monthly_revenue": 3000, "one_off_cost": 5000}


@pytest.fixture
def day(chairman):
    today = chairman.today()
    return lambda days: today + timedelta(days=days)


@pytest.fixture
def travel(monkeypatch, day):
    return lambda days: monkeypatch.setattr(Chairman, "today", lambda self: day(days))


@pytest.fixture
def decision(limit, decide, venture, chairman):
    positions.set_baseline(venture=venture, cash=50_000, monthly_cost=2000, by=Actor(chairman.user))
    limit("budget.max_monthly_usd", 4000)
    return decide(PLAN)


@pytest.fixture
def plan(decision, chairman):
    return lambda when, *wires, **rest: outcomes.plan_review(
        decision=decision, review_date=when, tripwires=wires, by=Actor(chairman.user), **rest
    )


@pytest.fixture
def record(decision, chairman):
    usual = {"decision": decision, "by": Actor(chairman.user)}
    return lambda result, actuals=None, **rest: outcomes.record_outcome(
        result=result, actuals=actuals, **usual | rest
    )


def test_a_decision_comes_back_on_each_date_until_it_is_answered(
    plan, record, chairman, day, travel
):
    plan(day(90), TripwireSpec("monthly_revenue", "<", 2000, day(30)))
    due = []
    for days, result in ((29, None), (30, "too_early"), (89, None), (95, "met"), (400, None)):
        travel(days)
        due.append([review.due_on for review in outcomes.reviews_due(chairman)])
        if result:
            record(result)
    assert due == [[], [day(30)], [], [day(90)], []]


def test_too_early_comes_back_by_itself(plan, record, decision, day):
    plan(day(0))
    record("too_early")
    assert decision.review.due_on == day(30)
    record("too_early", next_review_date=day(7))
    assert decision.review.due_on == day(7)


def test_saving_the_plan_again_neither_revives_nor_drops_a_date(plan, record, day, travel):
    wire = TripwireSpec("cash", "<", 1, day(10))
    plan(day(90), wire)
    travel(20)
    assert plan(day(90), wire).due_on == day(10)
    record("too_early")
    assert plan(day(90), wire).due_on == day(90)


def test_an_outcome_is_in_the_ledger_and_never_changes(record, decision, chairman):
    outcome = record("met", {"monthly_revenue": 3100.5}, note="Sold out.")
    entry = chairman.entries.get(number=outcome.entry_number).document
    assert (entry["kind"], entry["content"]["decision_id"]) == ("outcome", str(decision.pk))
    assert entry["content"]["actuals"] == {"monthly_revenue": "3100.5"}
    with pytest.raises(Conflict):
        outcome.save()


def test_a_tripwire_counts_from_its_date(plan, record, chairman, day, travel):
    plan(day(30), TripwireSpec("monthly_revenue", "<", 2000))
    assert record("too_early", {"monthly_revenue": 100}).crossed == []
    travel(30)
    assert record("met", {"monthly_revenue": 2000}).crossed == []
    [crossed] = record("not_met", {"monthly_revenue": 1999}).crossed
    assert crossed["sentence"] == "Monthly revenue is under $2,000: it is $1,999."
    assert outcomes.reopened(chairman).count() == 1


def test_a_tripwire_reads_a_derived_figure_but_never_a_planned_one(plan, record, day):
    plan(day(0), TripwireSpec("runway_months", "<", 20), TripwireSpec("one_off_cost", ">", 1))
    assert [c["key"] for c in record("not_met", {"monthly_revenue": 0}).crossed] == [
        "runway_months"
    ]


def test_an_actual_figure_over_a_limit_reopens(record):
    assert record("met", {"monthly_cost": 2000}).crossed == []
    [crossed] = record("met", {"monthly_cost": 2001}).crossed
    assert (crossed["kind"], crossed["key"]) == ("limit", "budget.max_monthly_usd")


def test_a_figure_that_is_usually_derived_is_held_to_its_limit_when_given(record, limit):
    limit("finance.min_runway_months", 6)
    assert record("met", {"runway_months": 6}).crossed == []
    assert [c["key"] for c in record("met", {"runway_months": 2}).crossed] == [
        "finance.min_runway_months"
    ]


def test_an_accepted_breach_reopens_only_when_it_grows(record, decide):
    known = decide({"monthly_cost": 3000}, override_reason="Worth it.")
    assert record("met", {"monthly_cost": 3000}, decision=known).crossed == []
    assert record("met", {"monthly_cost": 3001}, decision=known).crossed != []


def test_a_reopened_decision_closes_by_upholding_or_superseding(record, decide, decision, chairman):
    record("not_met", {"monthly_cost": 9000})
    outcomes.uphold(decision=decision, reason="A one-off.", by=Actor(chairman.user))
    assert not outcomes.reopened(chairman)
    assert chairman.entries.latest("number").kind == "decision_upheld"
    record("not_met", {"monthly_cost": 9000})
    assert outcomes.reopened(chairman)
    decide(PLAN, decision="kill", supersedes=decision)
    assert not outcomes.reopened(chairman)


def test_an_archived_venture_asks_for_nothing(plan, venture, chairman, day):
    plan(day(0))
    ventures.set_archived(venture=venture, archived=True, by=Actor(chairman.user))
    assert not outcomes.reviews_due(chairman)


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (TripwireSpec("vendors", "<", 1), "is a list"),
        (TripwireSpec("cash", "==", 1), "op must be"),
        (TripwireSpec("cash", "<", "1"), "needs a number"),
        (TripwireSpec(" ", "<", 1), "cannot be empty"),
    ],
)
def test_a_bad_tripwire_is_refused_with_its_cause(plan, day, wire, cause):
    with pytest.raises(Refused, match=cause):
        plan(day(1), wire)


def test_a_past_date_and_a_changed_test_are_refused(plan, day):
    with pytest.raises(Refused, match="in the past"):
        plan(day(-1))
    plan(day(1), success_test="It pays.")
    with pytest.raises(Conflict, match="stays as it was"):
        plan(day(1), success_test="It nearly pays.")


def test_only_the_chairman_records(record, stranger, teammate, auditor):
    for user, error in ((stranger.user, Missing), (teammate, Missing), (auditor, Forbidden)):
        with pytest.raises(error):
            record("met", by=Actor(user))


def test_the_calendar_file_has_an_event_for_each_date(plan, decision, chairman, stranger, day):
    path = f"/decisions/{decision.pk}/review.ics"
    assert signed_in(chairman.user).get(path).status_code == 404
    plan(day(90), TripwireSpec("cash", "<", 9000, day(30)), success_test="Ψωμί; pays,\nEND:VEVENT")
    events = Calendar.from_ical(signed_in(chairman.user).get(path).content).walk("VEVENT")
    assert [(e["dtstart"].dt, e["summary"]) for e in events] == [
        (day(30), "Tripwire: A new oven"),
        (day(90), "Review: A new oven"),
    ]
    assert "Ψωμί; pays,\nEND:VEVENT" in events[1]["description"]
    assert signed_in(stranger.user).get(path).status_code == 404


def hidden_fields(client, path):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', client.get(path).text))


def actual(figure):
    return f"actual_{figure.encode().hex()}"


def test_a_page_that_is_corrected_and_sent_again_records_the_correction(decision, chairman):
    client, path = signed_in(chairman.user), f"/decisions/{decision.pk}/review/"
    page = hidden_fields(client, path) | {"result": "met"}

    client.post(path, page | {actual("monthly_cost"): "15,000"})
    client.post(path, page | {actual("monthly_cost"): "1,500"})

    assert [one.actuals["monthly_cost"] for one in decision.outcomes.all()] == [1500, 15_000]


def test_only_the_button_records_an_outcome(server, browse, decision, chairman):
    page = browse(f"{server.url}/decisions/{decision.pk}/review/", chairman.user)
    page.get_by_role("radio", name="Not met").check()
    page.get_by_label("Monthly cost").fill("900")
    page.keyboard.press("Enter")
    page.get_by_label("Monthly revenue").fill("2,000")

    page.get_by_role("button", name="Record the outcome").click()

    assert Outcome.objects.get().actuals == {"monthly_cost": 900, "monthly_revenue": 2000}


def test_the_page_plans_and_records_once(decision, chairman, auditor, day):
    client, path = signed_in(chairman.user), f"/decisions/{decision.pk}/review/"
    assert "Save the plan" in client.get(path).text
    wire = {"wire_figure_0": "Paying customers", "wire_op_0": "<", "wire_value_0": "1k"}
    client.post(path, {"plan": "", "review_date": day(0), **wire})
    answer = hidden_fields(client, path) | {"result": "not_met", actual("paying_customers"): 40}
    client.post(path, answer)
    page = client.get(client.post(path, answer)["Location"]).text
    assert Outcome.objects.count() == 1
    assert "Paying customers is under 1,000: it is 40." in page
    assert "Record the outcome" not in signed_in(auditor).get(path).text
    assert signed_in(auditor).post(path, answer).status_code == 403


def test_the_api_plans_records_and_upholds(api, decision, chairman, stranger, day):
    client, path = api(chairman.user), f"/decisions/{decision.pk}"
    assert client.get(f"{path}/review").json()["due_on"] is None
    wire = {"figure": "monthly_revenue", "op": "<", "value": 2000.5, "date": str(day(0))}
    planned = client.put(f"{path}/review", {"review_date": str(day(9)), "tripwires": [wire]})
    assert planned.json()["tripwires"] == [wire]
    assert client.get("/reviews?state=due").json()["count"] == 1
    body = {"result": "not_met", "actuals": {"monthly_revenue": 5}}
    assert api(stranger.user).post(f"{path}/outcomes", body).status_code == 404
    assert client.post(f"{path}/outcomes", body).json()["actuals"] == {"monthly_revenue": 5}
    assert client.get("/reviews?state=reopened").json()["count"] == 1
    assert client.post(f"{path}/uphold", {"reason": "Seasonal."}).json()["reopened_at"] is None
    assert client.get(f"{path}/calendar")["Content-Type"].startswith("text/calendar")


def test_the_review_page_asks_for_a_test_of_success_once(chairman, decide):
    client, path = signed_in(chairman.user), f"/decisions/{decide({}).pk}/review/"

    page = client.post(path, {"plan": "", "success_test": "Bread by six"}, follow=True).text

    assert "The test of success:</strong> Bread by six" in page
    assert 'name="success_test"' not in page
