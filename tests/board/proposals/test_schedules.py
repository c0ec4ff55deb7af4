"""Dated money in proposals: the API, drafts, the comparison and the minutes."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from board.models.traced import CONVERSATION, Label
from board.proposals import writing
from board.proposals.draft_schemas import DraftShape
from board.proposals.tracing import SourceText, Tracer
from board.proposals.votes.tally import digest_of
from board.proposals.writing import OptionText
from preferences import checks, gate
from preferences.errors import Refused
from preferences.forecast import Line
from preferences.models import Actor, Decision
from preferences.ventures import positions
from tests.board.proposals.answers import CRITERIA, draft, option
from tests.support.browser import assert_accessible, press
from tests.support.people import signed_in


@pytest.fixture
def hires(chairman):
    later = chairman.today() + timedelta(days=90)
    lines = [
        Line("Baker", monthly_cost=Decimal(1000)),
        Line("Driver", later, monthly_cost=Decimal(2000)),
    ]
    return OptionText("Two hires", schedule=lines)


def test_the_api_takes_a_schedule_and_an_option_goes_back_as_it_came(api, chairman, venture):
    ada = api(chairman.user)
    loan = {"loan": {"amount": 12_000, "yearly_rate_pct": 0, "term_months": 12}}
    options = [{"title": "Borrow", "schedule": [loan]}, {"title": "Ask", "no_money": True}]
    body = {"question": "How?", "options": options}

    made = ada.post("/proposals", body | {"venture_id": str(venture.pk)}).json()
    kept = ("id", "title", "figures", "schedule", "no_money")
    again = [{name: option[name] for name in kept} for option in made["options"]]
    edited = ada.put(f"/proposals/{made['id']}", body | {"options": again}).json()

    assert edited["options"] == made["options"]
    assert made["options"][0]["figure_labels"]["monthly_cost"]["value"] == 1000
    assert made["options"][1]["gate"]["figures"]["monthly_cost"] == 0


def test_a_sum_cannot_be_given_beside_its_schedule(propose, hires, chairman):
    with pytest.raises(Refused, match="comes from the schedule"):
        propose(replace(hires, figures={"monthly_cost": 5}))

    proposal = propose(hires)
    with pytest.raises(Refused, match="comes from the schedule"):
        writing.set_figures(
            proposal_id=proposal.pk,
            option_id=proposal.options.get().pk,
            figures={"monthly_cost": 5},
            by=Actor(chairman.user),
        )


def test_moving_a_date_makes_a_vote_stale(propose, hires, chairman):
    proposal = propose(hires)
    [stored] = proposal.options.all()
    lines = [line.delayed(1, chairman.today()) for line in stored.schedule]

    writing.reschedule(
        proposal_id=proposal.pk, option_id=stored.pk, schedule=lines, by=Actor(chairman.user)
    )

    assert digest_of(proposal, [stored]) != digest_of(proposal, list(proposal.options.all()))


def test_the_lines_are_committed_and_in_the_minutes(propose, decide, hires, chairman, venture):
    decision = decide(propose(hires, OptionText("Wait", no_money=True)), 0)

    minutes = signed_in(chairman.user).get(f"/decisions/{decision.pk}/minutes/").text

    assert positions.position_of(venture).monthly_cost == 1000
    assert f"Driver: costs $2,000 a month, from {hires.schedule[1].starts_on.day} " in minutes
    assert "No money is involved." in minutes
    assert "The highest monthly cost while the option runs" in minutes


@pytest.mark.parametrize(
    ("month", "cost", "cash_in", "label"),
    [
        (3, 4000, 0, Label.STATED),
        (4, 4000, 0, Label.ASSUMED),
        (3, 4100, 0, Label.ASSUMED),
        (3, 4000, 9, Label.ASSUMED),
    ],
)
def test_a_drafted_sum_is_a_guess_if_any_part_of_it_is(
    chairman, venture, month, cost, cash_in, label
):
    today = chairman.today()
    starts_on = date(today.year + 1, month, 1)
    said = f"Should I hire a baker for $4,000 a month from March {starts_on.year}?"
    tracer = Tracer([SourceText(said, CONVERSATION, "ada")], chairman.notation, today)
    shape = DraftShape(checks.standing(chairman=chairman, venture=venture), CRITERIA, tracer, today)
    line = {"label": "Baker", "starts_on": str(starts_on), "ends_on": "", "cash_in": cash_in}
    line |= {"monthly_cost": cost, "monthly_revenue": 0, "one_off_cost": 0}
    answer = shape.full().model_validate(draft(option("Hire") | {"schedule": [line]}))

    made = writing.create_proposal(
        venture=venture, text=shape.read(answer), by=Actor(chairman.user)
    )

    stored = made.options.get()
    assert (stored.schedule[0].starts_on, stored.figures["monthly_cost"].label) == (
        starts_on,
        label,
    )


def test_from_a_later_start_through_the_editor_to_the_decision(
    server, browse, propose, chairman, venture, limit
):
    money = {"cash": 50_000, "monthly_cost": 2500, "monthly_revenue": 0}
    positions.set_baseline(venture=venture, by=Actor(chairman.user), **money)
    limit(gate.RUNWAY, 12)
    hire = OptionText("Hire", figures={"monthly_cost": 2500, "one_off_cost": 0})
    proposal = propose(hire, OptionText("Wait", no_money=True))
    page = browse(server.url + proposal.get_absolute_url(), chairman.user)

    page.get_by_role("button", name="Apply to option A: start").click()
    expect(page.locator("#option-A .reading-gate")).to_contain_text("Passes")
    lines = proposal.options.first().schedule
    page.get_by_role("link", name="Change the money of option A").click()
    expect(page.locator("#option-A").get_by_label("Starts")).to_have_value(str(lines[0].starts_on))
    assert_accessible(page)
    press(page, "Save and compare")
    page.get_by_role("radio", name="Hire").check()
    expect(page.locator("#guesses-A .schedule")).to_contain_text("Costs $2,500 a month, from")
    assert_accessible(page)
    press(page, "Record the decision")

    expect(page.get_by_text("Your decision is recorded")).to_be_visible()
    assert Decision.objects.get().inputs.schedule == lines
