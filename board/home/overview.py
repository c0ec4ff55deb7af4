"""All that the home page shows one person. The page and the API share it."""

from dataclasses import dataclass

from board.home.health import Spend, VentureHealth, health_of, spend_of
from board.home.needs import Need, needs_of
from board.models.proposals import Proposal
from board.proposals.access import submissions_of
from preferences.accounts import access
from preferences.models import Decision, User, Venture
from preferences.state import decisions as decision_states
from preferences.state import ventures as venture_states
from preferences.ventures import positions

RECENT = 6


@dataclass(frozen=True)
class Overview:
    needs: list[Need]
    ventures: list[VentureHealth]
    #: The ventures of other chairmen that the person was invited to.
    joined: list[Venture]
    spend: Spend | None
    decisions: list[Decision]
    #: What the person has put before another chairman, waiting or decided.
    submissions: list[Proposal]


def overview_for(user: User) -> Overview:
    ventures = []
    spend = None
    if user.is_chairman:
        portfolio = positions.portfolio_of(user.chairman)
        ventures = health_of(user.chairman, portfolio)
        spend = spend_of(user.chairman, portfolio)
    decisions = access.decisions_of(user).select_related("venture", "chairman__user")
    joined = user.joined_ventures.filter(archived_at=None).select_related("chairman__user")
    return Overview(
        needs=needs_of(user, ventures),
        ventures=ventures,
        joined=list(venture_states.with_state(joined)),
        spend=spend,
        decisions=list(decision_states.with_state(decisions)[:RECENT]),
        submissions=list(submissions_of(user).select_related("decision")[:RECENT]),
    )
