"""Accepting, querying and answering exceptions, and signing off a period."""

import csv
import io
from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from board.proposals import deciding, writing
from preferences.accounts import access, chairmen
from preferences.accounts import services as accounts
from preferences.audit import findings
from preferences.audit.periods import period_name
from preferences.errors import Conflict, Forbidden, Missing
from preferences.ledger.verify import verify_database
from preferences.models import Actor, ApiToken, AuditNote, Role, SignOff, TokenScope
from preferences.outcomes import services as outcomes
from preferences.ventures import services as ventures
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def van(limit, decide):
    """An override, beside a decision that passed."""
    limit(BUDGET, 5000)
    decide({"monthly_cost": 100})
    return decide({"monthly_cost": 6000}, title="A van", override_reason="The old one broke")


@pytest.fixture
def step(api, van):
    def take(user, verb, note="A note", decision=van, **body):
        return api(user).post(f"/audit/exceptions/{decision.pk}/{verb}", {"note": note, **body})

    return take


@pytest.fixture
def sign(api, venture):
    today = venture.chairman.today()
    period = {"venture_id": str(venture.pk), "since": today - timedelta(40), "until": today}
    return lambda user, **body: api(user).post("/audit/sign-offs", period | body)


def breach(decision, cost=9000):
    by = Actor(decision.chairman.user)
    outcomes.record_outcome(
        decision=decision, result="not_met", actuals={"monthly_cost": cost}, by=by
    )


def signed(venture):
    today = venture.chairman.today()
    return findings.sign_offs(venture, today, today)


def test_a_query_is_answered_accepted_and_signed_off_each_in_its_own_name(
    api, step, sign, chairman, venture, director
):
    def still_open():
        reply = api(director).get("/audit/exceptions", {"status": "open"}).json()
        return [item["status"] for item in reply["items"]]

    assert still_open() == ["unreviewed"]
    assert "1 exception is still open" in sign(director).json()["error"]
    step(director, "query", "Why not lease?")
    assert still_open() == ["queried"]
    [waiting] = findings.open_queries(chairman)
    assert [query.note for query in waiting.queries] == ["Why not lease?"]

    step(chairman.user, "answer", "No lease was offered")
    assert (still_open(), findings.open_queries(chairman)) == (["answered"], [])
    assert sign(director).status_code == 409
    assert [need["kind"] for need in api(director).get("/home").json()["needs"]] == ["answer"]
    step(director, "accept", "Fair")
    assert api(director).get("/home").json()["needs"] == []
    reply = sign(director, note="Read it all").json()

    assert still_open() == []
    assert (reply["decision_count"], reply["exception_count"], reply["stands"]) == (2, 1, True)
    assert reply["sentence"].endswith("2 decisions, with 1 exception accepted.")
    entries = [entry.document for entry in chairman.entries.order_by("number")][-4:]
    assert [(e["kind"], e["by"]["name"], e["content"]["role"]) for e in entries] == [
        ("exception_queried", "dora", "director"),
        ("query_answered", "ada", "chairman"),
        ("exception_accepted", "dora", "director"),
        ("period_signed_off", "dora", "director"),
    ]
    assert verify_database(access.all_chairmen()).intact
    ledger = signed_in(chairman.user).get("/audit/entries/").text
    assert "Period signed off" in ledger
    assert "Damaged" not in ledger


def test_a_colleagues_acceptance_does_not_bury_a_query(step, chairman, auditor, director):
    step(auditor, "query")

    assert step(director, "accept").json()["status"] == "queried"
    assert len(findings.open_queries(chairman)) == 1
    assert step(auditor, "accept").json()["status"] == "accepted"
    assert findings.open_queries(chairman) == []


def test_a_later_breach_reopens_the_exception_and_qualifies_the_sign_off(
    step, sign, van, venture, auditor
):
    step(auditor, "accept")
    sign(auditor)

    assert "which aude accepted on" in signed_in(auditor).get(van.get_absolute_url()).text

    breach(van)
    assert "still open: a new ground" in signed_in(auditor).get(van.get_absolute_url()).text
    [period] = signed(venture)
    assert period.caveat == "It does not cover 1 exception raised or reopened since (1 still open)."
    assert sign(auditor).status_code == 409

    step(auditor, "accept")
    assert "(now accepted)" in signed(venture)[0].sentence

    assert sign(auditor).status_code == 201
    assert [period.stands for period in signed(venture)] == [True]
    assert SignOff.objects.count() == 2


def test_a_clean_decision_can_become_an_exception_in_a_signed_period(
    limit, decide, sign, venture, auditor
):
    limit(BUDGET, 5000)
    oven = decide({"monthly_cost": 100})
    assert sign(auditor).json()["sentence"].endswith("1 decision, with no exception.")

    breach(oven)
    decide({}, decision="pause")

    [period] = signed(venture)
    assert (period.later_decisions, period.later_exceptions, period.still_open) == (1, 1, 1)


def test_nobody_reviews_or_signs_off_their_own_decisions(step, sign, chairman, auditor):
    accounts.grant_role(user=chairman.user, role=Role.AUDITOR)
    step(auditor, "accept")

    for reply in (step(chairman.user, "accept"), step(chairman.user, "query"), sign(chairman.user)):
        assert reply.status_code == 403
        assert "their own decisions" in reply.json()["error"]


def test_what_the_system_approved_is_its_submitters_own(
    limit, step, sign, venture, teammate, auditor
):
    limit("gate.auto_proceed", True)
    limit(BUDGET, 50_000)
    venture.directors.add(teammate)
    text = writing.ProposalText("A sign?", [writing.OptionText("Yes", figures={"monthly_cost": 5})])
    made = writing.create_proposal(venture=venture, text=text, by=Actor(teammate))
    approved = deciding.submit_proposal(proposal_id=made.pk, by=Actor(teammate)).decision
    assert step(teammate, "accept").status_code == 201

    assert step(teammate, "accept", decision=approved).status_code == 403
    assert step(auditor, "accept", decision=approved).status_code == 201
    assert sign(teammate).status_code == 403
    assert sign(auditor).status_code == 201


def test_each_write_authorises_its_actor(van, chairman, venture, stranger, teammate, director):
    other = ventures.create_venture(name="Other", by=Actor(chairman.user))
    elsewhere = accounts.create_account(name="eli", role=Role.DIRECTOR)
    other.directors.add(elsewhere)
    days = {"venture": venture, "since": chairman.today(), "until": chairman.today()}
    writes = {write: {"decision": van} for write in findings.STEPS.values()}

    for write, arguments in (writes | {findings.sign_off: days}).items():
        for user in (stranger.user, teammate, elsewhere):
            with pytest.raises(Missing):
                write(**arguments, note="Mine", by=Actor(user))
        with pytest.raises(Forbidden, match="scope"):
            write(**arguments, note="Mine", by=Actor(director, ApiToken(scope=TokenScope.READ)))
    with pytest.raises(Forbidden):
        findings.answer_query(decision=van, note="Mine", by=Actor(director))


def test_a_step_that_is_sent_twice_is_recorded_once(step, sign, chairman, auditor):
    for user, verb in ((auditor, "query"), (chairman.user, "answer"), (auditor, "accept")):
        assert [step(user, verb).status_code for _ in range(2)] == [201, 409]

    assert [sign(auditor).status_code for _ in range(2)] == [201, 409]
    assert (AuditNote.objects.count(), SignOff.objects.count()) == (3, 1)


def test_nobody_accepts_or_signs_what_they_were_not_shown(api, step, sign, van, decide, auditor):
    seen = api(auditor).get(f"/audit/exceptions/{van.pk}").json()["last_entry"]
    breach(van)

    page = signed_in(auditor).post(
        f"/audit/exceptions/{van.pk}/", {"step": "accepted", "note": "<b>Fine</b>", "seen": seen}
    )

    assert "a newer ground" in page.text
    assert "&lt;b&gt;Fine&lt;/b&gt;</textarea>" in page.text
    assert not AuditNote.objects.exists()
    seen = step(auditor, "accept").json()["last_entry"]
    decide({}, decision="pause")
    assert "changed since it was shown" in sign(auditor, seen=seen).json()["error"]


def test_a_refusal_names_its_cause(step, sign, van, chairman, auditor):
    today = chairman.today()
    passed = van.venture.decisions.get(verdict="pass")
    refusals = {
        "cannot be empty": step(auditor, "accept", " \n"),
        "at most 2,000": step(auditor, "query", "x" * 2001),
        "no such exception": step(auditor, "accept", decision=passed),
        "No query": step(chairman.user, "answer"),
        "Days to come": sign(auditor, until=today + timedelta(1)),
        "end before it begins": sign(auditor, since=today, until=today - timedelta(1)),
        "begin before 2000": sign(auditor, since="0001-01-01"),
    }

    for cause, reply in refusals.items():
        assert cause in reply.json()["error"]


def test_a_period_is_in_the_chairmans_days_as_they_were_when_it_was_signed(
    monkeypatch, limit, decide, chairman, venture, auditor
):
    by = Actor(chairman.user)
    chairmen.update_chairman(time_zone="Asia/Tokyo", by=by)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: datetime(2024, 3, 31, 20, tzinfo=UTC))
        decide({"monthly_cost": 1}, override_reason="No limits yet")
    march = {"venture": venture, "since": date(2024, 3, 1), "until": date(2024, 3, 31)}
    april = {"venture": venture, "since": date(2024, 4, 1), "until": date(2024, 4, 30)}

    assert findings.sign_off(**march, by=Actor(auditor)).decision_count == 0
    with pytest.raises(Conflict, match="still open"):
        findings.sign_off(**april, by=Actor(auditor))
    chairmen.update_chairman(time_zone="UTC", by=by)
    findings.query_exception(decision=venture.decisions.get(), note="Why?", by=Actor(auditor))
    assert [period.stands for period in findings.sign_offs(**march)] == [True]
    assert findings.sign_offs(venture, date(2024, 4, 1), timezone.localdate()) == []


def test_the_export_says_what_is_open_and_keeps_a_note_as_text(api, step, auditor):
    step(auditor, "query", "=1+1")

    reply = api(auditor).get("/audit/exceptions/export", {"status": "open"})

    [row] = csv.DictReader(io.StringIO(b"".join(reply).decode("utf-8-sig")))
    assert (row["status"], row["notes"]) == ("queried", "Queried by aude: =1+1")


def test_open_queries_take_one_query(step, decide, chairman, auditor, django_assert_num_queries):
    for _ in range(3):
        step(auditor, "query", decision=decide({"monthly_cost": 1}, override_reason="Needed"))

    with django_assert_num_queries(1):
        assert [one.decision.venture.name for one in findings.open_queries(chairman)] == [
            "Bakery"
        ] * 3


@pytest.mark.parametrize(
    ("since", "until", "name"),
    [
        ("2027-02-01", "2027-02-28", "February 2027"),
        ("2027-01-01", "2027-03-31", "January to March 2027"),
        ("2026-12-01", "2027-01-31", "December 2026 to January 2027"),
        ("2027-01-01", "2027-02-10", "1 January to 10 February 2027"),
        ("2027-01-05", "2027-01-05", "5 January 2027"),
    ],
)
def test_a_period_is_named_as_a_person_would(since, until, name):
    assert period_name(date.fromisoformat(since), date.fromisoformat(until)) == name


def test_an_exception_needs_its_reviewers_until_one_takes_it_up(
    api, step, van, chairman, director, auditor
):
    def to_review(user):
        needs = api(user).get("/home").json()["needs"]
        return [need["title"] for need in needs if need["kind"] == "exception"]

    accounts.grant_role(user=chairman.user, role=Role.AUDITOR)
    assert [to_review(user) for user in (director, auditor, chairman.user)] == [["A van"]] * 2 + [
        []
    ]
    step(auditor, "accept")
    assert to_review(director) == []
    breach(van)
    assert to_review(director) == ["A van"]
