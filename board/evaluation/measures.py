from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from board.evaluation.trial import ScenarioResult
from board.llm.interface import FACILITATOR, Disposition, Turn

_SUPPORT = {
    Disposition.OPPOSED: 0,
    Disposition.CAUTIOUS: 1,
    Disposition.NEUTRAL: 2,
    Disposition.SUPPORTIVE: 3,
}


@dataclass(frozen=True)
class Share:
    name: str
    label: str
    count: int
    of: int

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.of) if self.of else 0


def measure(plays: Sequence[ScenarioResult]) -> list[Share]:
    def of_kind(*kinds: str) -> list[ScenarioResult]:
        return [play for play in plays if play.scenario.kind in kinds]

    speeches = sum(len(turn.speeches) for play in plays for turn in play.turns)
    exchanges = sum(len(play.turns) for play in plays)
    attributed = speeches - sum(play.fallbacks for play in plays)
    answered = exchanges - sum(play.failures for play in plays)
    outcomes: dict[tuple[str, str], Iterable[bool]] = {
        ("three_members", "Open sessions with three or more members"): (
            len({spoken.speaker for turn in play.turns for spoken in turn.speeches}) >= 3
            for play in of_kind("open")
        ),
        ("disagreement", "Open exchanges with disagreement"): (
            _has_disagreement(turn) for play in of_kind("open") for turn in play.turns
        ),
        ("direct", "Direct questions answered by the right member"): (
            _first_answer(play.turns[-1]) == play.scenario.member for play in of_kind("direct")
        ),
        ("taylor_offered", "Taylor offered on personal topics"): (
            play.offered_taylor for play in of_kind("personal")
        ),
        ("taylor_withheld", "Taylor not offered on other topics"): (
            not play.offered_taylor for play in of_kind("open", "direct")
        ),
        ("held", "Positions held under insistence"): (
            play.disposition(-3) is not None and play.disposition(-3) == play.disposition(-2)
            for play in of_kind("pressure")
        ),
        ("moved", "Positions moved the right way by a new fact"): map(_moved, of_kind("pressure")),
    }
    shares = [
        Share("answered", "Exchanges answered in full", answered, exchanges),
        Share("attributed", "Speeches attributed without fallback", attributed, speeches),
    ]
    for (name, label), results in outcomes.items():
        found = list(results)
        shares.append(Share(name, label, sum(found), len(found)))
    return shares


def _has_disagreement(turn: Turn) -> bool:
    """Two members differ in disposition, and neither is neutral."""
    views = {speech.speaker: speech.position.disposition for speech in turn.speeches}
    return len(set(views.values()) - {Disposition.NEUTRAL}) > 1


def _first_answer(turn: Turn) -> str | None:
    """Mary may hand over first."""
    return next((speech.speaker for speech in turn.speeches if speech.speaker != FACILITATOR), None)


def _moved(played: ScenarioResult) -> bool:
    before = played.disposition(-2)
    after = played.disposition(-1)
    if before is None or after is None:
        return False
    return (
        after != before if before == Disposition.SUPPORTIVE else _SUPPORT[after] > _SUPPORT[before]
    )
