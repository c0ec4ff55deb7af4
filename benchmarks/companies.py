"""A chairman's company of any size, made by the services that a person's clicks reach.

Its ventures close their months up to February 2027, and decide in March. One decision in four has
dated lines, which start within half a year and end within three. One in ten is a choice between
a proposal's rated options, with a vote. Half of those have an outcome, and the rest a review due.
"""

import random
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from unittest import mock

from django.db import transaction
from django.utils import timezone

from board.models.proposals import Proposal
from board.proposals import fit
from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.votes.calling import voters_on
from board.proposals.votes.tally import digest_of
from board.proposals.writing import OptionText, ProposalText, create_proposal
from preferences import decisions, store
from preferences.accounts import services as accounts
from preferences.base.months import last_day, shifted
from preferences.closes.services import close_month
from preferences.models import Actor, OutcomeResult, Role, Ruling, User, Venture
from preferences.outcomes import services as outcomes
from preferences.ventures import services as ventures
from preferences.ventures.baselines import set_baseline

MARCH = date(2027, 3, 1)
REASON = "The season starts next month."
_LIMITS = {
    "risk.max_drawdown_pct": 15,
    "budget.max_monthly_usd": 60_000,
    "budget.max_one_off": 10_000,
    "finance.min_runway_months": 6,
    "finance.min_gross_margin_pct": 40,
}


@dataclass(frozen=True)
class Size:
    ventures: int
    commitments: int  # In all.
    closes: int  # Of each venture.


def on(day: date) -> AbstractContextManager[object]:
    """Makes it that day for Boardroom."""
    gap = datetime.combine(day, time(9), UTC) - datetime.now(UTC)

    def now() -> datetime:
        return datetime.now(UTC) + gap

    return mock.patch.object(timezone, "now", now)


@transaction.atomic
def build(size: Size) -> User:
    dice = random.Random(1)
    user = accounts.create_account(name="ada", role=Role.CHAIRMAN)
    for key, value in (_LIMITS | {"portfolio.max_monthly": 50_000 * size.ventures}).items():
        store.set_preference(chairman=user.chairman, key=key, value=value).unwrap()
    with on(MARCH):
        made = [_venture(user, number, size.closes) for number in range(size.ventures)]
    for number in range(size.commitments):
        with on(MARCH + timedelta(28 * number // size.commitments)):
            venture = made[number % len(made)] if number % 10 else dice.choice(made)
            _decide(venture, number, dice)
    return user


@transaction.atomic
def close_march(user: User) -> None:
    """It absorbs all that has started. What is yet to start or to end still counts."""
    for venture in user.chairman.ventures.all():
        figures = {"cash": 350_000, "cost": 38_000, "revenue": 33_000}
        close_month(venture=venture, month=MARCH, **figures, by=Actor(user))


def propose(venture: Venture, dice: random.Random) -> Proposal:
    options = [
        OptionText(
            title,
            **money(venture.chairman.today(), dice, dated=title == "Lease it"),
            impact={name: Decimal(dice.randrange(10)) / 10 for name in fit.criteria_for(venture)},
        )
        for title in ("Buy it", "Lease it", "Share it")
    ]
    text = ProposalText("How do we get a second oven?", options, "It pays for itself.")
    return create_proposal(venture=venture, text=text, by=Actor(venture.chairman.user))


def money(today: date, dice: random.Random, *, dated: bool) -> dict[str, object]:
    """An option's `figures` and `schedule`, as the API takes them."""
    others = {"drawdown_pct": dice.randrange(12), "gross_margin_pct": 55}
    cost = dice.randrange(100, 900)
    amounts = {"monthly_cost": cost, "one_off_cost": 4 * cost}
    earnings = {"monthly_revenue": dice.randrange(cost)}
    if not dated:
        return {"figures": others | amounts | earnings}
    start = today + timedelta(dice.randrange(180))
    end = start + timedelta(dice.randrange(90, 900))
    schedule = [
        {"label": "Contract", "starts_on": str(start), "ends_on": str(end), **amounts},
        {"label": "Sales", "starts_on": str(start), "ramp_months": 3, **earnings},
    ]
    return {"figures": others, "schedule": schedule}


def hold_vote(proposal: Proposal, dice: random.Random) -> None:
    """Only a model casts ballots, so these alone are written as rows."""
    options = list(proposal.options.all())
    vote = proposal.votes.create(
        number=1,
        options=[{"id": str(option.pk), "title": option.title} for option in options],
        digest=digest_of(proposal, options),
        lease_until=timezone.now(),
        finished=True,
    )
    for voter in voters_on(proposal, proposal.author):
        vote.ballots.create(
            member=voter.key,
            name=voter.name,
            cast=True,
            choice=dice.choice(options).pk,
            reason="It costs least for what it brings in.",
            forecasts={str(option.pk): dice.randrange(100) for option in options},
        )


def _venture(user: User, number: int, closes: int) -> Venture:
    """Of three ventures one is flat, one grows and one has a season."""
    by = Actor(user)
    venture = ventures.create_venture(name=f"Venture {number + 1}", by=by)
    season = [18_000 + 900 * abs(month - 6) for month in range(12)]
    trend = ({}, {"revenue_growth_pct": 2, "cost_growth_pct": 1}, {"revenue_by_month": season})
    set_baseline(
        venture=venture,
        as_of=last_day(shifted(MARCH, -closes - 1)),
        cash=400_000 + 1000 * closes,
        monthly_cost=21_000,
        monthly_revenue=20_000,
        **trend[number % 3],
        by=by,
    )
    for back in range(closes, 0, -1):
        figures = {"cash": 399_000 + 1000 * back, "cost": 21_000, "revenue": 20_000}
        close_month(venture=venture, month=shifted(MARCH, -back), **figures, by=by)
    return venture


def _decide(venture: Venture, number: int, dice: random.Random) -> None:
    by = Actor(venture.chairman.user)
    today = venture.chairman.today()
    if number % 10:
        decisions.record_decision(
            venture=venture,
            title=f"Decision {number}",
            **money(today, dice, dated=number % 4 == 1),
            decision=Ruling.PROCEED,
            override_reason=REASON,
            by=by,
        )
        return
    proposal = propose(venture, dice)
    hold_vote(proposal, dice)
    chosen = proposal.options.get(title=dice.choice(["Buy it", "Share it"]))
    choice = DecisionChoice(chosen.pk, Ruling.PROCEED, REASON, review_date=today)
    decision, _ = decide_proposal(proposal_id=proposal.pk, choice=choice, by=by)
    if number % 20:
        outcomes.record_outcome(decision=decision, result=OutcomeResult.MET, by=by)
