"""How each member's forecasts held up against outcomes."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from uuid import UUID

from board.proposals.votes.forecasts import forecasts_on
from preferences.models import Chairman, OutcomeResult, Review, Ruling

#: Under this many forecasts, a score is mostly luck.
ENOUGH = 10


@dataclass(frozen=True)
class Call:
    """One forecast, and what came of it."""

    decision_id: UUID
    title: str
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
    calls: list[Call]

    @property
    def count(self) -> int:
        return len(self.calls)

    @property
    def brier(self) -> float:
        """0 is perfect, 0.25 is what always saying 50% earns, and 1 is the worst."""
        return fmean(call.brier for call in self.calls)

    @property
    def too_few(self) -> bool:
        return self.count < ENOUGH


def scorecard(chairman: Chairman) -> list[Score]:
    """Best first. Only an option that went ahead, and has a settled outcome, tests a forecast."""
    settled = Review.objects.filter(
        decision__chairman=chairman,
        decision__decision=Ruling.PROCEED,
        result__in=[OutcomeResult.MET, OutcomeResult.NOT_MET],
    )
    rows = settled.order_by("-decision__entry_number").values_list(
        "pk", "decision__title", "result"
    )
    outcomes = {pk: (at, title, result) for at, (pk, title, result) in enumerate(rows)}
    members: dict[str, tuple[str, str, str]] = {}
    calls = defaultdict(list)
    for each in sorted(forecasts_on(list(outcomes)), key=lambda each: outcomes[each.decision_id]):
        _, title, result = outcomes[each.decision_id]
        members.setdefault(each.member, (each.name, each.role, each.colour))
        met = result == OutcomeResult.MET
        calls[each.member].append(Call(each.decision_id, title, each.chance, met, each.backed_it))
    scores = (Score(key, *member, calls[key]) for key, member in members.items())
    return sorted(scores, key=lambda score: (score.brier, -score.count, score.name))
