from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from functools import partial

import pytest
import requests

from board.models.traced import Label, Traced
from board.proposals import deciding
from preferences.models import Actor, Decision
from tests.board.proposals.conftest import BUDGET, SHOP, STALL
from tests.support.people import bearer

OPTIONS = [
    {"title": "Shop", "figures": {"monthly_cost": 9000}, "impact": {"growth": 1, "safety": 0.2}},
    {"title": "Stall", "figures": {"monthly_cost": 0.1}, "impact": {"growth": 0.4, "safety": 1}},
]


@pytest.fixture
def create(api, chairman, venture, limit):
    limit(BUDGET, 5000)
    limit("decision.criteria", {"growth": 0.75, "safety": 0.25})
    body = {"venture_id": str(venture.pk), "question": "Grow?", "options": OPTIONS}
    return lambda user=None, **rest: api(user or chairman.user).post("/proposals", body | rest)


def test_each_option_comes_back_with_its_verdict_and_its_fit(create):
    reply = create()

    options = reply.json()["options"]
    assert reply.status_code == 201
    assert [each["gate"]["verdict"] for each in options] == ["fail", "pass"]
    assert [each["fit"]["alignment_score"] for each in options] == [80, 55]
    assert options[1]["figures"] == {"monthly_cost": 0.1}


def test_a_teammate_gets_the_verdicts_but_not_the_chairmans_fit(create, teammate):
    shop = create(teammate).json()["options"][0]

    assert (shop["gate"]["verdict"], shop["fit"]) == ("fail", None)


def test_engineering_fields_are_scored_and_a_misspelt_one_is_refused(create):
    def with_fields(**fields):
        return create(options=[{"title": "Rewrite", "engineering": fields}])

    scored = with_fields(verbosity="balanced", quality_focus={"tests": 1}).json()["options"][0]
    assert scored["engineering_fit"]["alignment_score"] == 40
    assert "verbocity" in with_fields(verbocity="balanced").json()["error"]


def test_a_misspelt_criterion_is_refused_and_any_other_stranger_is_named(create, chairman):
    def rated(**impact):
        return create(options=[{"title": "Shop", "impact": impact}]).json()

    assert "Did you mean growth?" in rated(grwoth=1)["error"]
    assert not chairman.user.proposals.exists()
    [option] = rated(growth=0.5, glamour=1)["options"]
    assert (option["unknown_criteria"], option["fit"]["alignment_score"]) == (["glamour"], 50)


def test_a_past_date_is_refused_unless_it_has_passed_since(create, api, chairman):
    refused = create(success_by="2001-01-01")
    assert (refused.status_code, "in the past" in refused.json()["error"]) == (422, True)

    made = create(success_by=str(chairman.today())).json()
    chairman.user.proposals.update(success_by="2001-01-01")
    edit = {"question": "Still?", "options": OPTIONS, "success_by": "2001-01-01"}
    assert api(chairman.user).put(f"/proposals/{made['id']}", edit).status_code == 200


def test_deciding_records_once_plans_the_review_and_teaches(create, api, chairman):
    made, client = create(success_test="It pays").json(), api(chairman.user)
    stall, path = made["options"][1], f"/proposals/{made['id']}/decide"
    choice = {
        "option_id": stall["id"],
        "decision": "proceed",
        "gate_version": stall["gate"]["gate_version"],
        "review_date": "2099-01-01",
        "tripwires": [{"figure": "monthly_cost", "op": ">", "value": 500}],
    }

    first, again = client.post(path, choice), client.post(path, choice)

    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert client.post(path, choice | {"decision": "pause"}).status_code == 409
    review = Decision.objects.get().review
    assert (review.success_test, str(review.tripwires.get())) == (
        "It pays",
        "The decision’s monthly cost is over $500",
    )
    assert chairman.evidence.get().content["chosen"] == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"review_date": "2001-01-01"},
        {"tripwires": [{"figure": "cash\0", "op": "<", "value": "low", "date": "2099-01-01"}]},
        {"confirmed": ["nonsense"]},
        {"option_id": "00000000-0000-0000-0000-000000000000"},
    ],
)
def test_a_refused_decision_leaves_nothing_behind(create, api, chairman, fault):
    made = create().json()
    entries = chairman.entries.count()
    choice = {"option_id": made["options"][1]["id"], "decision": "proceed"} | fault

    assert api(chairman.user).post(f"/proposals/{made['id']}/decide", choice).status_code == 422
    assert (chairman.entries.count(), Decision.objects.count()) == (entries, 0)


def test_requests_at_the_same_moment_record_one_decision(propose, server, chairman):
    proposal, user = propose(), chairman.user
    choice = {"option_id": str(proposal.options.last().pk), "decision": "proceed"}
    url = f"{server.url}/api/v1/proposals/{proposal.pk}/decide"
    send = partial(requests.post, url, json=choice, headers=bearer(user), timeout=60)

    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda _: send().status_code, range(4)))

    assert (statuses, Decision.objects.count()) == ([200, 200, 200, 201], 1)


@pytest.mark.parametrize(("confirmed", "lessons"), [([], 0), (["impact"], 1), (True, 1)])
def test_assumed_ratings_teach_only_once_confirmed(propose, api, chairman, confirmed, lessons):
    def guessed(option, growth):
        return replace(option, impact={"growth": Traced(Decimal(growth), Label.ASSUMED)})

    proposal = propose(guessed(SHOP, "0.9"), guessed(STALL, "0.2"))
    choice = {"option_id": str(proposal.options.last().pk), "decision": "proceed"}

    reply = api(chairman.user).post(
        f"/proposals/{proposal.pk}/decide", choice | {"confirmed": confirmed}
    )

    assert (reply.status_code, chairman.evidence.count()) == (201, lessons)


def test_a_figure_confirmed_by_value_must_still_have_it(propose, api, chairman):
    proposal = propose(replace(STALL, figures={"monthly_cost": Traced(Decimal(9), Label.ASSUMED)}))
    choice = {"option_id": str(proposal.options.get().pk), "decision": "proceed", "tripwires": None}

    def decide(confirmed):
        path = f"/proposals/{proposal.pk}/decide"
        return api(chairman.user).post(path, choice | {"confirmed": confirmed})

    assert "[" not in decide(7.5).json()["error"]
    given = (None, {"monthly_cost": 8}, {"monthly_cost": 9})
    assert [decide(each).status_code for each in given] == [422, 409, 201]


def test_an_edit_keeps_the_options_it_names_and_refuses_an_old_revision(create, api, chairman):
    made, client = create().json(), api(chairman.user)
    path, kept = f"/proposals/{made['id']}", made["options"][1]["id"]
    edit = {"question": "Really?", "options": [OPTIONS[1] | {"id": kept}], "revision": 1}

    assert [each["id"] for each in client.put(path, edit).json()["options"]] == [kept]
    assert client.put(path, edit).status_code == 409
    changed = client.patch(f"{path}/options/{kept}", {"figures": {"monthly_cost": 6000}})
    assert changed.json()["options"][0]["gate"]["verdict"] == "fail"
    assert client.delete(path).status_code == 200
    assert client.get(path).status_code == 404


def test_a_later_rule_that_cannot_read_a_figure_is_named_and_breaks_nothing_else(
    propose, api, decide, chairman, limit
):
    proposal = propose(
        replace(SHOP, figures={"staff": "a few"}), replace(STALL, figures={"staff": 1})
    )
    limit("rules.staff", {"figure": "staff", "op": "<=", "limit": 3})

    shop = api(chairman.user).get(f"/proposals/{proposal.pk}").json()["options"][0]

    assert shop["gate"] is None
    assert "staff must be a number" in shop["gate_error"]
    assert decide(proposal, 1, "pause").decision == "pause"


def test_the_inbox_is_the_submitted_proposals(propose, api, chairman, teammate):
    propose(by=teammate)
    sent = deciding.submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate))

    inbox = api(chairman.user).get("/proposals?status=submitted").json()

    assert [(each["id"], each["author_name"]) for each in inbox["items"]] == [
        (str(sent.pk), "tess")
    ]
    assert api(chairman.user).get("/proposals").json()["count"] == 1


def test_nobody_else_reaches_a_proposal(propose, api, stranger, auditor, teammate, create):
    proposal = propose()
    path, option = f"/proposals/{proposal.pk}", f"/options/{proposal.options.first().pk}"

    for client in map(api, (stranger.user, auditor, teammate)):
        replies = [
            client.get(path),
            client.delete(path),
            client.put(path, {"question": "Q", "options": OPTIONS}),
            client.patch(path + option, {"figures": {}}),
            client.post(f"{path}{option}/confirm", {"confirmed": []}),
            client.post(f"{path}/decide", {"option_id": None, "decision": "kill"}),
            *(client.post(f"{path}/{verb}", {}) for verb in ("submit", "withdraw", "return")),
        ]
        assert {reply.status_code for reply in replies} == {404}
    assert create(stranger.user).status_code == 404
