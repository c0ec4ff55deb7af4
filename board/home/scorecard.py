"""How each member's forecasts held up against outcomes."""

from dataclasses import dataclass
from statistics import fmean
from uuid import UUID

from board.models.proposals import Ballot, Proposal, Vote
from board.proposals.votes.tally import digest_of
from preferences.models import Chairman, OutcomeResult, Ruling

#: Under this many forecasts, a score is mostly luck.
ENOUGH_FORECASTS = 10
_CHECK = ("findings", "figures", "gate_inputs", "preference_snapshot")


@dataclass(frozen=True)
class MemberForecast:
    """One forecast, and what came of it."""

    decision_id: UUID
    title: str
    #: From 0 to 1: that the chosen option would meet its test of success.
    chance: float
    met: bool
    backed_it: bool

    @property
    def brier(self) -> float:
        return (self.chance - self.met) ** 2


@dataclass(frozen=True)
class Score:
    member: str
    name: str
    role: str
    colour: str
    #: Newest first.
    calls: list[MemberForecast]

    @property
    def count(self) -> int:
        return len(self.calls)

    @property
    def brier(self) -> float:
        """0 is perfect, 0.25 is what always saying 50% earns, and 1 is the worst."""
        return fmean(call.brier for call in self.calls)

    @property
    def too_few(self) -> bool:
        return self.count < ENOUGH_FORECASTS


def scorecard(chairman: Chairman) -> list[Score]:
    """Best first. Only an option that went ahead, and has a settled outcome, tests a forecast."""
    settled = Proposal.objects.filter(
        decision__chairman=chairman,
        decision__decision=Ruling.PROCEED,
        decision__review__result__in=[OutcomeResult.MET, OutcomeResult.NOT_MET],
        pk__in=Vote.objects.values("proposal"),
    ).order_by("-decision__entry_number")
    # A whole decision holds its check's inputs, which grow with the portfolio.
    settled = settled.defer(*(f"decision__{name}" for name in _CHECK))
    scores: dict[tuple[str, str], Score] = {}
    for proposal in settled.select_related("decision__review").prefetch_related(
        "options", "votes__ballots"
    ):
        decision = proposal.decision
        assert decision is not None
        met = decision.review.result == OutcomeResult.MET
        for ballot in _last_forecasts(proposal):
            chance = ballot.forecasts[str(proposal.chosen_id)] / 100
            call = MemberForecast(
                decision.pk, decision.title, chance, met, ballot.choice == proposal.chosen_id
            )
            blank = Score(ballot.member, ballot.name, ballot.role, ballot.colour, [])
            # A member whom a teammate wrote is not the chairman's member of that name.
            writer = ballot.written_by if ballot.written_by != decision.decided_by_name else ""
            scores.setdefault((ballot.member, writer), blank).calls.append(call)
    return sorted(scores.values(), key=lambda score: (score.brier, -score.count, score.name))


def _last_forecasts(proposal: Proposal) -> list[Ballot]:
    """Each member's last ballot with a forecast for the chosen option. A stale vote has none."""
    digest = digest_of(proposal, list(proposal.options.all()))
    ballots: dict[str, Ballot] = {}
    for vote in proposal.votes.all():
        for ballot in vote.ballots.all():
            if vote.digest == digest and str(proposal.chosen_id) in ballot.forecasts:
                ballots.setdefault(ballot.member, ballot)
    return list(ballots.values())
