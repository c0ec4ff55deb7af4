"""What the members forecast for the options that were chosen."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from board.models.proposals import Proposal
from board.proposals.votes.tally import digest_of


@dataclass(frozen=True)
class Forecast:
    decision_id: UUID
    member: str
    name: str
    role: str
    colour: str
    #: From 0 to 1: that the chosen option would meet its test of success.
    chance: float
    backed_it: bool


def forecasts_on(decision_ids: Iterable[UUID]) -> list[Forecast]:
    """Each member's last forecast for each decision's chosen option, unless it had gone stale."""
    proposals = Proposal.objects.filter(decision__in=decision_ids, chosen_id__isnull=False)
    forecasts: dict[tuple[UUID, str], Forecast] = {}
    for proposal in proposals.prefetch_related("options", "votes__ballots"):
        assert proposal.decision_id is not None
        digest, chosen = digest_of(proposal, list(proposal.options.all())), proposal.chosen_id
        for vote in proposal.votes.all():
            for ballot in vote.ballots.all():
                if vote.digest == digest and str(chosen) in ballot.forecasts:
                    member = (ballot.member, ballot.name, ballot.role, ballot.colour)
                    chance, backed = ballot.forecasts[str(chosen)] / 100, ballot.choice == chosen
                    forecast = Forecast(proposal.decision_id, *member, chance, backed)
                    forecasts.setdefault((proposal.pk, ballot.member), forecast)
    return list(forecasts.values())
