from datetime import date

import pytest
import requests

from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from preferences.models import Actor
from preferences.store import set_preference
from tests.support.people import bearer

BUDGET = "budget.max_monthly_usd"
SHOP = OptionText("Open a second shop", figures={"monthly_cost": 9000, "one_off_cost": 20000})
STALL = OptionText("Try a market stall", figures={"monthly_cost": 1500, "one_off_cost": 0})


@pytest.fixture
def limit(chairman):
    return lambda key, value: set_preference(chairman=chairman, key=key, value=value).unwrap()


@pytest.fixture
def propose(chairman, venture, limit):
    """`propose(*options, by=…)`, under a budget of 5,000 a month."""
    limit(BUDGET, 5000)

    def create(*options, by=None, question="How should we grow?", **rest):
        text = ProposalText(question, options or (SHOP, STALL), "It pays its way", date(2099, 6, 1))
        return create_proposal(venture=venture, text=text, by=Actor(by or chairman.user), **rest)

    return create


@pytest.fixture
def decide(chairman):
    """`decide(proposal, index)` proceeds with that option, and gives the decision."""

    def choose(proposal, index, decision="proceed", by=None, **rest):
        option_id = None if index is None else proposal.options.all()[index].pk
        choice = DecisionChoice(option_id, decision, **rest)
        return decide_proposal(
            proposal_id=proposal.pk, choice=choice, by=Actor(by or chairman.user)
        )[0]

    return choose


@pytest.fixture
def post(server):
    """`post(user, path, body)` goes to the real server, whose tasks do the asking."""

    def send(user, path, body=None):
        url = f"{server.url}/api/v1{path}"
        return requests.post(url, json=body or {}, headers=bearer(user), timeout=60)

    return send
