from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from board.home.overview import overview_for
from board.prompts.outcomes import record_for
from board.proposals.deciding import return_proposal, submit_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from board.sessions.services import open_session
from preferences.audit import findings
from preferences.models import Actor, AuditStep
from preferences.outcomes import services as outcomes
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.waivers import services as waivers
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def books(chairman, venture):
    usual = {"venture": venture, "by": Actor(chairman.user), "cash": 10_000, "monthly_cost": 1000}
    return lambda **rest: positions.set_baseline(**usual | rest)


def test_an_empty_home_offers_a_session_limits_and_the_sample(chairman, venture, limit):
    page = signed_in(chairman.user).get("/").text
    for offer in ("Convene the board", "Choose starting limits", "Explore the sample company"):
        assert offer in page
    limit(BUDGET, 0)
    assert "Choose starting limits" not in signed_in(chairman.user).get("/").text


def test_all_that_needs_the_chairman_is_listed_in_order_and_links_somewhere(
    chairman, venture, teammate, stranger, limit, decide, propose, books, api
):
    by, today = chairman.user, chairman.today()
    books(as_of=today - timedelta(days=91))
    limit(BUDGET, 1500)
    limit("finance.min_runway_months", 3, source="inferred")
    waive = {"venture": venture, "key": BUDGET, "reason": "For now.", "by": Actor(by)}
    waiver = waivers.grant_waiver(ends_on=today, **waive)
    decision = decide({"monthly_cost": 600})
    waivers.end_waiver(waiver=waiver, by=Actor(by))
    outcomes.record_outcome(
        decision=decision, result="met", actuals={"monthly_cost": 900}, by=Actor(by)
    )
    outcomes.plan_review(decision=decide({}, decision="pause"), review_date=today, by=Actor(by))
    waivers.grant_waiver(ends_on=today + timedelta(days=14), **waive)
    submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate))
    propose("A private draft", by=teammate)

    needs = api(by).get("/home").json()["needs"]

    assert [need["kind"] for need in needs] == [
        *("reopened", "proposal", "review", "close"),
        *("waiver_ended", "waiver_ending", "suggestions"),
    ]
    assert {signed_in(by).get(need["link"]).status_code for need in needs} == {200}
    assert "A private draft" not in signed_in(by).get("/").text
    assert api(stranger.user).get("/home").json()["needs"] == []


def test_a_venture_is_healthy_only_when_known_to_be(chairman, limit, books, decide):
    def status():
        [health] = overview_for(chairman.user).listing.own
        return health.status, health.reasons

    assert status() == ("No baseline", [])
    assert overview_for(chairman.user).listing.own[0].runway_text == "unknown"
    books()
    assert status()[0] == "Not checked"
    limit("finance.min_runway_months", 10)
    assert status() == ("Within its limits", [])
    books(cash=9000)
    assert status() == ("Needs attention", ["Runway is 9 months, but must be at least 10 months."])
    decide({}, decision="kill")
    assert status() == ("Killed", [])


def test_spend_is_held_against_the_cap(chairman, limit, books, decide):
    books(venture=ventures.create_venture(by=Actor(chairman.user), name="School"), monthly_cost=500)
    books()
    limit("portfolio.max_monthly", 2000)
    assert "$500 is left" in signed_in(chairman.user).get("/").text
    decide({"monthly_cost": 700}, override_reason="Needed.")
    assert "$200 over" in signed_in(chairman.user).get("/").text


def test_a_teammate_and_an_auditor_each_see_their_part(
    chairman, teammate, auditor, propose, decide, books
):
    books(cash=12_345)
    decide({}, decision="pause")
    proposal = submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate))
    return_proposal(proposal_id=proposal.pk, note="Ask for a quote.", by=Actor(chairman.user))
    theirs, audited = (signed_in(user).get("/").text for user in (teammate, auditor))
    marks = ("Ask for a quote.", "Convene the board", "A new oven", "12,345", "sample company")
    assert [mark in theirs for mark in marks] == [True, True, False, True, False]
    assert [mark in audited for mark in marks] == [False, False, True, False, False]


def test_a_teammate_follows_a_proposal_from_draft_to_decision(
    chairman, teammate, propose, settle, api
):
    proposal, client = propose(by=teammate), signed_in(teammate)
    assert "To submit" in client.get("/").text
    submit_proposal(proposal_id=proposal.pk, by=Actor(teammate))
    assert ">Waiting<" in client.get("/").text

    decision = settle(proposal)

    assert f'/decisions/{decision.pk}/minutes/">Which oven? — Gas' in client.get("/").text
    [submission] = api(teammate).get("/home").json()["submissions"]
    assert submission["decision_id"] == str(decision.pk)
    assert api(chairman.user).get("/home").json()["submissions"] == []


def test_a_chairmans_own_proposal_is_no_draft_once_it_is_submitted(chairman, propose):
    proposal, client = propose(by=chairman.user), signed_in(chairman.user)
    assert "Your draft" in client.get("/").text

    submit_proposal(proposal_id=proposal.pk, by=Actor(chairman.user))

    page = client.get("/").text
    assert "Submitted by you" in page
    assert "Your draft" not in page


def test_runway_reads_as_it_does_in_a_comparison(chairman, venture, books):
    books(cash=10_289)
    text = ProposalText(
        "Wait?", [OptionText("Yes", figures={"monthly_cost": 0, "one_off_cost": 0})]
    )
    proposal = create_proposal(venture=venture, text=text, by=Actor(chairman.user))

    for path in ("/", proposal.get_absolute_url()):
        assert "10.28 months" in signed_in(chairman.user).get(path).text


def test_more_decisions_cost_no_more_queries(chairman, decide, propose):
    client, counts = signed_in(chairman.user), []
    for _ in range(3):
        propose()
        decision = decide({}, decision="pause")
        outcomes.plan_review(
            decision=decision, review_date=chairman.today(), by=Actor(chairman.user)
        )
        with CaptureQueriesContext(connection) as queries:
            client.get("/")
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_the_record_reaches_later_sessions_as_far_as_their_owner_may_read(
    chairman, venture, teammate, decide, propose, settle
):
    by = chairman.user
    settle(submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate)))
    decision = decide({"monthly_cost": 400}, override_reason="Queues.")
    earlier = open_session(by=Actor(by), venture_id=venture.pk)
    before = record_for(earlier)
    outcomes.record_outcome(
        decision=decision, result="not_met", actuals={"monthly_cost": 9}, by=Actor(by)
    )

    assert record_for(earlier) == before
    assert (
        "A new oven. Decided: proceed. Planned: monthly cost $400. Reason: Queues. "
        "Outcome: not met. Actual: monthly cost $9."
    ) in record_for(open_session(by=Actor(by), venture_id=venture.pk))
    theirs = record_for(open_session(by=Actor(teammate), venture_id=venture.pk))
    assert ("Which oven?" in theirs, "A new oven" in theirs) == (True, False)


def test_a_query_is_answered_from_the_home_page(chairman, director, limit, decide, api):
    limit(BUDGET, 100)
    decision = decide({"monthly_cost": 400}, override_reason="Queues.")
    findings.STEPS[AuditStep.QUERIED](decision=decision, note="Why <now>?", by=Actor(director))
    client = signed_in(chairman.user)
    assert "dora asks: “Why &lt;now&gt;?”" in client.get("/").text
    need = api(chairman.user).get("/home").json()["needs"][0]

    answer = {"step": "answered", "note": "The lease.", "seen": need["seen"]}
    reply = client.post(f"{need['link']}?next=/", answer, follow=True)

    assert reply.redirect_chain == [("/", 302)]
    assert 'data-need="query"' not in reply.text
    assert decision.audit_notes.last().note == "The lease."
