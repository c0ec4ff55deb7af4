import pytest
from django.utils import timezone

from board.models.proposals import Vote
from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.votes.tally import digest_of
from board.proposals.writing import OptionText, ProposalText, create_proposal
from preferences.models import Actor
from tests.preferences.conftest import decide, limit

__all__ = ["decide", "limit"]


@pytest.fixture
def propose(chairman, venture):
    def propose(question="Which oven?", by=chairman.user):
        options = [OptionText(title, figures={"monthly_cost": 100}) for title in ("Gas", "Wood")]
        text = ProposalText(question, options, "It pays.")
        return create_proposal(venture=venture, text=text, by=Actor(by))

    return propose


@pytest.fixture
def settle(chairman):
    """`settle(proposal)` decides on its first option."""

    def settle(proposal, decision="proceed"):
        choice = DecisionChoice(proposal.options.first().pk, decision, "I am sure.")
        return decide_proposal(proposal_id=proposal.pk, choice=choice, by=Actor(chairman.user))[0]

    return settle


@pytest.fixture
def voted(propose):
    """`voted(omar=80)` gives a proposal on whose first option Omar said 80%. None is absent."""

    def voted(**chances):
        proposal = propose()
        first, second = options = list(proposal.options.all())
        vote = Vote.objects.create(
            proposal=proposal,
            number=1,
            options=[{"id": str(each.pk), "title": each.title} for each in options],
            digest=digest_of(proposal, options),
            lease_until=timezone.now(),
            finished=True,
        )
        for member, chance in chances.items():
            forecasts = {} if chance is None else {str(first.pk): chance, str(second.pk): 1}
            vote.ballots.create(
                member=member, name=member.title(), cast=bool(forecasts), forecasts=forecasts
            )
        return proposal

    return voted
