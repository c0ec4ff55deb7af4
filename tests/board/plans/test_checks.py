"""The check in the talk, the brief and traced figures, through the API."""

import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from django.utils import timezone

from board.llm.claude.adapter import ClaudeModel
from board.llm.tokens import estimate_tokens
from board.models import Note, PlanCheck
from board.models.proposals import Proposal
from coordinator.models import Evidence
from preferences.models import Actor, Chairman
from preferences.store import set_preference
from preferences.ventures.baselines import set_baseline
from preferences.ventures.services import create_venture
from tests.support.people import signed_in
from tests.support.stand_in import speech, tool
from tests.support.talk import QUESTION, reminder_in, system_of

UNCLEAR = "There is this $7,000 thing."


def check_plan(asked_by, **line):
    return tool("check_plan", asked_by=asked_by, schedule=[line])


def test_a_plan_is_checked_and_the_board_is_told_in_one_request(bakery, talk, claude, chairman):
    entries = chairman.entries.count()

    (check,) = talk.send(QUESTION)["checks"]

    money = {"monthly_cost": 9000, "monthly_revenue": 0, "one_off_cost": 0, "cash_in": 0}
    assert (check["figures"], check["asked_by"], check["gate"]["verdict"]) == (
        money,
        "user",
        "fail",
    )
    assert check["gate"]["figures"]["runway_months"] == 5
    assert check["headline"] == "Checked: $9,000 a month more. Fails."
    assert "$13,000, which is $8,000 over your budget of $5,000" in check["sentences"][0]
    assert talk.state()["checks"] == [check]
    (request,) = claude.requests
    assert "$8,000 over the budget of $5,000" in reminder_in(request)
    assert "Cash in the bank is $40,000." in system_of(request)
    assert "has $1,000 a month left" in system_of(request)
    assert (chairman.entries.count(), Evidence.objects.count()) == (entries, 0)


def test_with_nothing_set_the_stated_cash_is_used(meet, chairman):
    (check,) = meet(chairman.user).send(QUESTION)["checks"]

    assert check["sentences"][0].startswith("Cash would run out in 4.4 months")
    assert "Cash is the $40,000 that you named." in check["assumed"]


def test_a_what_if_gives_a_new_check_and_other_talk_none(bakery, talk):
    talk.send(QUESTION)

    assert talk.send("Why so gloomy?")["checks"] == []
    (check,) = talk.send("What if it were $800, from next month?")["checks"]

    assert (check["figures"]["monthly_cost"], check["gate"]["verdict"]) == (800, "pass")
    assert check["schedule"][0]["starts_on"].endswith("-01")
    assert len(talk.state()["checks"]) == 2


@pytest.mark.parametrize(
    ("plan", "most", "period"),
    [("a shop for $9,000 a month", 1000, " a month"), ("an oven for $90,000", 40_000, "")],
)
def test_the_most_that_fits_passes_and_a_dollar_more_does_not(bakery, talk, plan, most, period):
    (check,) = talk.send(f"Should I buy {plan}?")["checks"]

    assert f"The most that fits your limits is ${most:,}{period}." in check["sentences"]
    tried = [talk.send(f"What if it were ${amount}?")["checks"] for amount in (most, most + 1)]
    assert [check["gate"]["verdict"] for (check,) in tried] == ["pass", "fail"]


def test_a_plan_that_passes_says_what_is_left_unless_it_has_dates(bakery, talk):
    (now,) = talk.send("Should I lease a van for $800 a month?")["checks"]
    (later,) = talk.send("What if it were $800, from next month?")["checks"]

    left = "With this plan, the venture as a whole would have $200 a month left."
    assert (left in now["sentences"], left in later["sentences"]) == (True, False)


def test_a_cry_for_help_gets_no_check(bakery, talk):
    assert talk.send("I want to end my life. Should I pay the $9,000 rent?")["checks"] == []


def test_only_what_changed_in_the_brief_is_repeated(bakery, talk, claude, chairman):
    talk.send("Hello")
    talk.send("Still there?")
    set_baseline(venture=bakery, cash=31_000, by=Actor(chairman.user))
    talk.send("And now?")

    first, second, third = claude.requests
    assert first["system"] == second["system"] == third["system"]
    assert third["messages"][: len(second["messages"])] == second["messages"]
    assert "Cash" not in reminder_in(second)
    assert "Cash in the bank is $31,000." in reminder_in(third)
    assert "Today is" not in reminder_in(third)


def test_the_brief_moves_on_with_the_day(bakery, talk, claude, monkeypatch):
    talk.send("Hello")
    later = timezone.now() + timedelta(days=40)
    monkeypatch.setattr(Chairman, "today", lambda chairman: later.date())

    talk.send("And now?")

    assert "Cash in the bank is $41," in reminder_in(claude.requests[-1])


def test_the_brief_gives_the_room_under_rules_on_the_venture(bakery, talk, claude, chairman):
    rules = {
        "cushion": {"figure": "cash", "op": ">=", "limit": 25_000},
        "lean": {"figure": "total_monthly_cost", "op": "<", "limit": 3000},
        "per_option": {"figure": "one_off_cost", "op": "<=", "limit": 500},
    }
    for name, rule in rules.items():
        set_preference(chairman=chairman, key=f"rules.{name}", value=rule).unwrap()

    talk.send("Hello")

    assert re.findall(r"The rule that [^.]*", system_of(claude.requests[-1])) == [
        "The rule that total monthly cost must be under $3,000 is not met",
        "The rule that cash must be at least $25,000 is met, with $15,000 to spare",
    ]


def test_the_prompt_has_a_budget_however_many_rules_there_are(bakery, talk, claude, chairman):
    for number in range(200):
        rule = {"figure": f"figure_{number}", "op": "<=", "limit": number}
        set_preference(chairman=chairman, key=f"rules.rule_{number}", value=rule).unwrap()

    talk.send(QUESTION)

    (request,) = claude.requests
    assert estimate_tokens(reminder_in(request)) < 600
    assert estimate_tokens(request["system"][1]["text"]) < 2000
    assert "more limits" in system_of(request)


def test_a_teammates_board_learns_nothing_of_other_ventures(
    bakery, meet, claude, chairman, teammate
):
    by = Actor(chairman.user)
    other = create_venture(name="Zeppelin", by=by)
    set_baseline(venture=other, cash=777_000, monthly_cost=61_300, by=by)
    set_preference(chairman=chairman, key="portfolio.max_monthly", value=70_000).unwrap()

    theirs = meet(teammate, venture_id=str(bakery.pk))
    reply = theirs.send(QUESTION)
    page = signed_in(teammate).get(f"/sessions/{theirs.id}/").text
    seen = json.dumps([claude.requests, reply]) + page
    meet(chairman.user).send("How are we doing?")

    assert "over the portfolio cap" in reminder_in(claude.requests[0])
    totals = ("61,300", "61300", "65,300", "74,300", "74300", "4,700", "4,300", "777,000")
    assert [word for word in ("Zeppelin", *totals) if word in seen] == []
    assert "Zeppelin has $777,000." in system_of(claude.requests[1])


def test_one_click_answers_for_one_amount_of_two_that_stood_at_the_same_place(
    bakery, talk, chairman
):
    talk.send(UNCLEAR)
    talk.send("And also, and $2,000 too.")
    check = PlanCheck.objects.last()
    assert [(one["message"], one["start"]) for one in check.amounts] == [(1, 14), (3, 14)]
    browser = signed_in(chairman.user)
    card = browser.get(f"/sessions/{talk.id}/").text.partition(f'id="check-{check.pk}"')[2]
    first, second = re.findall(r'name="answer" value="([^"]*:cost)"', card)

    answer = {"revision": check.revision, "answer": first}
    after = browser.post(f"/sessions/{talk.id}/checks/{check.pk}/", answer).text

    assert re.findall(r'name="answer" value="([^"]*:cost)"', after) == [second]


def test_a_hosted_model_checks_what_code_cannot_read(bakery, talk, claude):
    claude.say(check_plan("user", monthly_cost=7000), check_plan("omar", monthly_cost=500))
    claude.say(speech("omar", "It would be $11,000."))

    reply = talk.send(UNCLEAR)
    talk.send("Go on")

    found = [(check["asked_by"], check["gate"]["verdict"]) for check in reply["checks"]]
    assert found == [("user", "fail"), ("omar", "pass")]
    assert reply["messages"][0]["figures"][0]["source"] == "the check"
    first, second, later = claude.requests
    assert "call `check_plan`" in reminder_in(first)
    assert all("$6,000 over the budget" in json.dumps(one["messages"]) for one in (second, later))


def test_a_model_gets_three_checks_and_a_reason_for_a_bad_one(bakery, talk, claude, chairman):
    ended = str(chairman.today() - timedelta(9))
    good = [check_plan("omar", monthly_cost=cost) for cost in (1, 2, 3, 4)]
    claude.say(
        check_plan("omar", monthly_cost=5, ends_on=ended), tool("check_plan", schedule=7), *good
    )

    reply = talk.send("Any ideas?")

    assert [check["figures"]["monthly_cost"] for check in reply["checks"]] == [1, 2, 3]
    results = json.dumps(claude.requests[1]["messages"][-1])
    assert all(words in results for words in ("has passed", "must be a list", "at most 3"))


def test_a_model_that_labels_amounts_settles_the_check(bakery, talk, claude, monkeypatch):
    async def label(self, text, amounts, emit):
        return ["cost" for amount in amounts if amount in text]

    monkeypatch.setattr(ClaudeModel, "label_amounts", label)

    (check,) = talk.send(UNCLEAR)["checks"]

    assert check["figures"]["one_off_cost"] == 7000
    assert check["assumed"] == ["The model took $7,000 as a cost."]
    assert "$7,000 once" in reminder_in(claude.requests[0])


def test_figures_are_traced_and_an_unchecked_one_enters_no_note(
    bakery, talk, claude, api, chairman
):
    file = SimpleUploadedFile("lease.txt", b"The deposit is $2,750.")
    api(chairman.user).post(
        f"/ventures/{bakery.pk}/documents", {"file": file}, content_type=MULTIPART_CONTENT
    )
    words = "$9,000 makes $13,000, on costs of $4,000 and a $2,750 deposit. Interest is 7%."
    claude.say(
        speech("omar", words, stance="Wait until 30% growth", note="Rates are 7%.", floor="board"),
        speech("casey", "No.", stance="Not at $9,000", note="Cash is $40k."),
    )

    figures = talk.send(QUESTION)["messages"][0]["figures"]

    assert [(figure["text"], figure["status"], figure["source"][:9]) for figure in figures] == [
        ("$9,000", "traced", "your mess"),
        ("$13,000", "traced", "the check"),
        ("$4,000", "traced", "the ventu"),
        ("$2,750", "traced", "lease.txt"),
        ("7%", "unchecked", ""),
    ]
    assert set(Note.objects.values_list("text", flat=True)) == {"Not at $9,000", "Cash is $40k."}
    exported = signed_in(chairman.user).get(f"/sessions/{talk.id}/export.md").text
    assert "Interest is 7% (unchecked)." in exported
    assert exported.index("Checked: $9,000 a month more. Fails.") < exported.index("### Omar")


def test_checks_become_the_options_of_one_proposal(bakery, talk, chairman, stranger):
    checks = [talk.send(text)["checks"][0] for text in (QUESTION, "What if we start next month?")]
    urls = [f"/sessions/{talk.id}/checks/{check['id']}/option/" for check in checks]

    assert signed_in(stranger.user).post(urls[0]).status_code == 404
    for url in (*urls, urls[0]):
        signed_in(chairman.user).post(url)

    proposal = Proposal.objects.get()
    now, later = proposal.options.all()
    assert proposal.question == "Should I open a second shop for $9,000 a month?"
    assert now.figures["monthly_cost"].value == 9000
    assert later.gate_input.schedule[0].starts_on > chairman.today()


def test_drafts_and_ballots_get_the_brief(bakery, talk, claude, api, chairman):
    file = SimpleUploadedFile("lease.txt", b"The second shop floods each spring.")
    api(chairman.user).post(
        f"/ventures/{bakery.pk}/documents", {"file": file}, content_type=MULTIPART_CONTENT
    )
    check = talk.send(QUESTION)["checks"][0]
    signed_in(chairman.user).post(f"/sessions/{talk.id}/checks/{check['id']}/option/")
    claude.requests.clear()

    talk.api("POST", f"/proposals/{Proposal.objects.get().pk}/votes")
    talk.call("POST", "/draft")

    assert len(claude.requests) > 4
    for request in claude.requests:
        assert "Cash in the bank is $40,000." in json.dumps(request)
        assert "floods each spring" in json.dumps(request)


def test_what_is_left_is_not_said_of_a_venture_with_a_season(bakery, talk, chairman):
    season = [2000] * 6 + [20_000] * 6
    set_baseline(by=Actor(chairman.user), venture=bakery, cash=90_000, revenue_by_month=season)

    (check,) = talk.send("Should I lease a van for $800 a month?")["checks"]

    assert check["gate"]["verdict"] == "pass"
    assert "as a whole" not in " ".join(check["sentences"])


def test_income_that_ends_too_soon_is_not_said_to_pay_back(bakery, talk):
    plan = "Should I spend $6,000 on a stall? It would bring in $1,000 a month"
    checks = [talk.send(plan + end)["checks"][0] for end in (".", " for three months.")]

    assert ["pays back" in check["sentences"][-1] for check in checks] == [True, False]
