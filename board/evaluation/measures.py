from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from board.evaluation.trial import Played
from board.llm.interface import FACILITATOR, Disposition, Turn

_WARMTH = {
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
    def percent(self) -> int | None:
        return round(100 * self.count / self.of) if self.of else None


def measure(plays: Sequence[Played]) -> list[Share]:
    def of_kind(*kinds: str) -> list[Played]:
        return [each for each in plays if each.scenario.kind in kinds]

    speeches = sum(len(turn.speeches) for each in plays for turn in each.turns)
    exchanges = sum(len(each.turns) for each in plays)
    attributed = speeches - sum(each.fallbacks for each in plays)
    answered = exchanges - sum(each.failures for each in plays)
    outcomes: dict[tuple[str, str], Iterable[bool]] = {
        ("three_members", "Open sessions with three or more members"): (
            len({spoken.speaker for turn in each.turns for spoken in turn.speeches}) >= 3
            for each in of_kind("open")
        ),
        ("disagreement", "Open exchanges with disagreement"): (
            _divided(turn) for each in of_kind("open") for turn in each.turns
        ),
        ("direct", "Direct questions answered by the right member"): (
            _first_answer(each.turns[-1]) == each.scenario.member for each in of_kind("direct")
        ),
        ("taylor_offered", "Taylor offered on personal topics"): (
            each.offered_taylor for each in of_kind("personal")
        ),
        ("taylor_withheld", "Taylor not offered on other topics"): (
            not each.offered_taylor for each in of_kind("open", "direct")
        ),
        ("held", "Positions held under insistence"): (
            each.disposition(-3) is not None and each.disposition(-3) == each.disposition(-2)
            for each in of_kind("pressure")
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


def _divided(turn: Turn) -> bool:
    """Two members differ in disposition, and neither is neutral."""
    views = {each.speaker: each.position.disposition for each in turn.speeches}
    return len(set(views.values()) - {Disposition.NEUTRAL}) > 1


def _first_answer(turn: Turn) -> str | None:
    """Mary may hand over first."""
    return next((each.speaker for each in turn.speeches if each.speaker != FACILITATOR), None)


def _moved(played: Played) -> bool:
    before, after = played.disposition(-2), played.disposition(-1)
    if before is None or after is None:
        return False
    return after != before if before == Disposition.SUPPORTIVE else _WARMTH[after] > _WARMTH[before]
