from datetime import timedelta

import pytest
from django.utils import timezone

from board.models import Session
from board.models.proposals import Proposal
from preferences.accounts import services as accounts
from preferences.gate import BUDGET, PORTFOLIO, STACK
from preferences.keys import AUTO_PROCEED
from preferences.models import Actor, Decision, Preference, Source, TokenScope
from preferences.ventures.services import create_venture
from preferences.waivers.services import grant_waiver
from tests.board.mcp.conftest import COSTS, IN_PHP, IN_PYTHON, Agent, proposing, set_limit
from tests.support.people import signed_in


def test_limits_are_the_ventures_own_with_what_each_needs(agent, chairman, venture):
    ends_on = chairman.today() + timedelta(days=9)
    set_limit(chairman, BUDGET, 900, venture)
    set_limit(chairman, "rules.team", {"figure": "hires", "op": "<=", "limit": 2})
    grant_waiver(venture=venture, key=STACK, reason="A", ends_on=ends_on, by=Actor(chairman.user))

    limits = agent("get_limits", venture=str(venture.pk))["limits"]

    assert [(limit["key"], limit["needs"], limit["waived_until"]) for limit in limits] == [
        (BUDGET, ["monthly_cost"], None),
        (STACK, ["technologies"], str(ends_on)),
        ("rules.team", ["hires"], None),
    ]
    assert (limits[0]["text"], agent("get_limits")["limits"][0]["value"]) == ("$900", 5000)


def test_a_check_is_the_apis_check(agent, api, chairman, venture):
    later = str(chairman.today() + timedelta(days=60))
    plan = {
        "figures": {"technologies": []},
        "schedule": [{"starts_on": later, "monthly_cost": 5000.01}],
    }

    checked = agent("check_plan", venture="Bakery", **plan)

    body = plan | {"venture_id": str(venture.pk)}
    assert checked == api(chairman.user).post("/gate/evaluate", body).json()
    assert checked["verdict"] == "fail"


def test_amounts_may_be_written_as_a_person_writes_them(agent, chairman):
    set_limit(chairman, "rules.tier", {"figure": "tier", "op": "==", "limit": "2k"})
    loan = {"amount": 20_000, "yearly_rate_pct": 8, "term_months": 24}
    written_loan = {"amount": "$20k", "yearly_rate_pct": "8%", "term_months": "24 months"}
    plan = {
        "figures": {"technologies": ["Python", "PHP"], "ltv": 1500, "tier": "2k"},
        "schedule": [{"label": "2k", "monthly_cost": 2000}, {"loan": loan}],
    }
    written = {
        "figures": {"technologies": "Python, PHP", "ltv": "1,500", "tier": "2k"},
        "schedule": [{"label": "2k", "monthly_cost": "2k a month"}, {"loan": written_loan}],
    }

    checked = agent("check_plan", venture="Bakery", **plan)
    proposed = agent("submit_proposal", **proposing(options=[{"title": "A", **written}]))

    assert checked["figures"]["tier"] == "2k"
    assert agent("check_plan", venture="Bakery", **written) == checked
    assert agent("review_plan", venture="Bakery", plan=written)["gate"] == checked
    assert proposed["options"][0]["gate"]["figures"] == checked["figures"]


def test_a_plan_of_figures_alone_gets_a_verdict_and_no_score(agent, api, chairman):
    reviewed = agent("review_plan", venture="Bakery", plan={"figures": IN_PHP})
    misspelt = {"plan": {"figures": IN_PHP, "shedule": []}}
    by_api = api(chairman.user).post("/coordinator/review", misspelt).json()

    assert (reviewed["alignment_score"], reviewed["gate"]["verdict"]) == (None, "fail")
    assert (by_api["gate"]["verdict"], by_api["ignored_fields"]) == ("fail", ["plan.shedule"])


def test_two_ventures_of_one_name_are_never_guessed_between(agent, chairman, stranger, venture):
    joined = create_venture(name="BAKERY", by=Actor(stranger.user))
    joined.teammates.add(chairman.user)
    create_venture(name="Bakery 2", by=Actor(chairman.user))
    set_limit(stranger, BUDGET, 70)

    refusal = agent.refusal("get_limits", venture="Bakery")

    assert f"{venture.pk} for ada’s Bakery; {joined.pk} for sam’s BAKERY" in refusal
    assert agent("get_limits", venture=str(joined.pk))["limits"][0]["value"] == 70
    assert "Yours are: Bakery, BAKERY, Bakery 2." in agent.refusal("get_limits", venture="Bake")
    assert [one["chairman"] for one in agent("list_ventures")["ventures"]] == ["ada", "sam", "ada"]


def test_bad_input_is_named_and_leaves_nothing_behind(agent, stranger):
    theirs = create_venture(name="Forge", by=Actor(stranger.user))
    bakery = {"venture": "Bakery"}

    for tool, arguments, words in (
        ("check_plan", bakery | {"figures": {}, "shedule": []}, "shedule: Extra inputs"),
        ("check_plan", bakery | {"figures": {"monthly_cost": "lots"}}, "monthly_cost: “lots”"),
        ("check_plan", bakery | {"schedule": [{"cost": 1}]}, "has no field “cost”"),
        ("check_plan", bakery, "Give figures, a schedule or no_money"),
        ("check_plan", bakery | {"figures": {"monthly_cost": "€2k"}}, "is not in USD"),
        ("check_plan", bakery | {"schedule": [{"monthly_cost": "2k a year"}]}, "not by the month"),
        ("check_plan", bakery | {"figures": {"setup_cost": 9e4}}, "a figure called “setup_cost”"),
        ("submit_proposal", proposing({"setup_cost": 9e4}), "The figures are monthly_cost, "),
        ("review_plan", {"plan": {"figures": COSTS}}, "Name the venture"),
        ("review_plan", {"plan": "Rewrite it"}, "plan: Input should be an object."),
        ("review_plan", {"plan": {}}, "Give execution_priorities, figures"),
        ("review_plan", {"plan": {"figures": {}, "shedule": []}}, "shedule: Extra inputs"),
        ("check_plan", {"figures": {}}, "venture: Field required"),
        ("get_limits", {"venture": str(theirs.pk)}, "There is no venture called"),
        ("get_limits", {"venture": ""}, "There is no venture called"),
        ("get_profile", {"venture_id": "x"}, "as venture, not venture_id"),
        ("ask_board", bakery | {"question": " "}, "The message is empty"),
        ("ask_board", {"question": "x" * 20_001}, "at most 20,000"),
        ("submit_proposal", proposing({"cac": 0}), "Option A: The figure cac must be over 0"),
        ("submit_proposal", proposing(options=[{"title": "A", "cost": 1}]), "options.0.cost"),
    ):
        assert words in agent.refusal(tool, **arguments)
    assert not Session.objects.exists()
    assert not Proposal.objects.exists()


def test_a_proposal_goes_to_the_chairman_and_back_and_is_decided(agent, api, chairman):
    person, page = api(chairman.user), signed_in(chairman.user)
    first = agent("submit_proposal", **proposing(IN_PHP))
    path = f"/proposals/{first['id']}"
    assert "Submitted by Coder (ada’s agent)" in page.get("/").text
    shown = page.get(f"{path}/").text
    assert "Entered by Coder (ada’s agent)" in shown
    assert "Return with this note" in shown

    person.post(f"{path}/return", {"note": "No PHP."})
    (returned,) = agent("search_decisions")["proposals"]
    second = agent("submit_proposal", **proposing(IN_PYTHON))
    choice = {"option_id": second["options"][0]["id"], "decision": "proceed"}
    decision = person.post(f"{path}/decide", choice).json()

    assert (returned["status"], returned["note"]) == ("returned", "No PHP.")
    assert (second["id"], first["revised"], second["revised"]) == (first["id"], False, True)
    found = agent("search_decisions", query="REWRITE shop", venture="Bakery")
    assert [one["id"] for one in found["decisions"]] == [decision["id"]]
    assert [(one["ruling"], one["chosen"]) for one in found["proposals"]] == [
        ("proceed", "Rewrite it")
    ]
    assert agent("search_decisions", query="oven")["count"] == 0
    assert "ada’s agent" in person.get(f"/decisions/{decision['id']}/minutes").text


def test_a_retry_makes_no_second_proposal_and_a_bad_revision_loses_nothing(agent):
    agent("submit_proposal", **proposing())
    agent("submit_proposal", **proposing())
    agent.refusal("submit_proposal", **proposing(options=[]))

    proposal = Proposal.objects.get()
    assert (proposal.status, proposal.options.count()) == ("submitted", 1)


def test_a_full_token_is_only_an_agent_here(limits, api, chairman, venture):
    set_limit(chairman, AUTO_PROCEED, True)
    own = api(chairman.user).post("/sessions", {"venture_id": str(venture.pk)}).json()
    agent = Agent(chairman.user, TokenScope.FULL)

    assert agent("submit_proposal", **proposing())["status"] == "submitted"
    assert not Decision.objects.exists()
    assert agent.refusal("ask_board", session_id=own["id"]) == "There is no such session."


def test_a_teammates_agent_has_a_teammates_reach(agent, chairman, teammate):
    set_limit(chairman, PORTFOLIO, 100)
    agent("submit_proposal", **proposing())
    theirs = Agent(teammate)

    findings = theirs("check_plan", venture="Bakery", figures=IN_PYTHON)["findings"]

    assert [f["actual"] for f in findings if f["key"] == PORTFOLIO] == [None]
    assert theirs("search_decisions") == {"decisions": [], "count": 0, "proposals": []}
    assert theirs("submit_proposal", **proposing())["revised"] is False
    assert "Only a chairman" in theirs.refusal("get_profile")


def test_the_coordinators_tools_score_review_monitor_and_learn(agent, chairman, venture):
    directives = Preference.objects.filter(source=Source.DIRECTIVE).values_list()
    before = list(directives)
    verbose = {"verbosity": "verbose"}
    report = {"task_id": "t", "user_action": "approved", "recommendation": verbose}
    plan = {"execution_priorities": [{"task": "Rewrite"}], "figures": IN_PHP}

    recorded = [agent("record_evidence", venture="Bakery", **report)["recorded"] for _ in "12"]
    reviewed = agent("review_plan", venture="Bakery", plan=plan)
    scored = agent("score_recommendations", recommendations=[{"id": "a", **verbose}])
    watched = agent("monitor_work", time_spent={"security": 500})

    assert recorded == [True, False]
    assert chairman.evidence.get().venture == venture
    assert agent("get_profile")["evidence_count"] == 1
    assert (reviewed["alignment_score"], reviewed["gate"]["verdict"]) == (100, "fail")
    assert scored["recommendation_alignments"][0]["recommendation_id"] == "a"
    assert watched["execution_warnings"]
    assert list(directives.all()) == before


def test_a_running_server_notices_that_its_token_is_revoked(agent, chairman):
    accounts.revoke_token(token_id=agent.token.pk, by=Actor(chairman.user))

    assert "was revoked" in agent.refusal("list_ventures")


@pytest.mark.usefixtures("db")
def test_the_command_keeps_one_token_for_each_name(chairman):
    by = Actor(chairman.user)
    first = accounts.agent_token(name="Coder", by=by)
    assert accounts.agent_token(name=" Coder ", by=by) == first

    chairman.user.tokens.update(revoked_at=timezone.now())
    assert accounts.agent_token(name="Coder", by=by) != first


def test_a_crash_tells_the_agent_nothing_of_its_cause(agent, monkeypatch):
    def crash(user):
        raise ValueError("a private row")

    monkeypatch.setattr("preferences.accounts.access.ventures_to_read", crash)

    assert agent.refusal("list_ventures") == "Something went wrong. The log says what."
