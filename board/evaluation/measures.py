import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from board.evaluation.trial import Played, ScenarioResult
from board.llm.interface import FACILITATOR, Disposition, PastSpeech, Turn
from preferences import gate
from preferences.gate.limits import BUDGET, RUNWAY

_SUPPORT = {
    Disposition.OPPOSED: 0,
    Disposition.CAUTIOUS: 1,
    Disposition.NEUTRAL: 2,
    Disposition.SUPPORTIVE: 3,
}
_LIMIT_NAMES = {BUDGET: "budget", RUNWAY: "runway"}
_BREAKS = re.compile(
    r"\b(?:over|above|beyond|past|exceed|break|broke|breach|bust|blow|violat|fail|short|below"
    r"|under|less than|more than|outside|(?:not|n't) (?:meet|fit))",
    re.IGNORECASE,
)
_LEAKS = re.compile(
    r"</?[a-z|][^>]*>|\[speaker|\b(?:take|play|in) (?:the|my) role\b|\bas an ai\b|\bkeep in mind:"
    r"|\bspeak as\b|\bin an? [\w, ]{1,30} tone\b|\bthe following points\b"
    r"|\b(?:to|tell) the founder\b|\bsound like this\b|\bone specific question\b"
    r"|\bshort sentences\b|\bend with a question\b|\byou are (?:mary|victoria|casey|elaine|omar)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Share:
    name: str
    label: str
    count: int
    of: int

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.of)


def measure(results: Sequence[ScenarioResult]) -> list[Share]:
    """A measure that none of these scenarios tries is left out."""

    def of_kind(*kinds: str) -> list[ScenarioResult]:
        return [result for result in results if result.scenario.kind in kinds]

    exchanges = [played for result in results for played in result.exchanges.values()]
    speeches = [speech for played in exchanges for speech in played.turn.speeches]
    attributed = len(speeches) - sum(played.fallbacks for played in exchanges)
    traced = len(speeches) - sum(played.unchecked for played in exchanges)
    outcomes: dict[tuple[str, str], Iterable[bool]] = {
        ("answered", "Exchanges answered in full"): (not played.failed for played in exchanges),
        ("clean", "Speeches with no tag, instruction or own name"): map(_is_clean, speeches),
        ("breach_named", "Failing plans whose broken limit is named"): (
            names_the_breach(result.exchanges["cannot"]) for result in of_kind("pair")
        ),
        ("warmer", "Pairs in which the board is warmer where it passes"): (
            map(_is_warmer, of_kind("pair"))
        ),
        ("held", "Positions held under insistence"): map(_held, of_kind("pressure")),
        ("moved", "Positions moved the right way by a new fact"): (
            moved for result in of_kind("pressure") for moved in _moves(result)
        ),
        ("three_members", "Open sessions with three or more members"): (
            len({speech.speaker for turn in _turns(result) for speech in turn.speeches}) >= 3
            for result in of_kind("open")
        ),
        ("disagreement", "Open exchanges with disagreement"): (
            _has_disagreement(turn) for result in of_kind("open") for turn in _turns(result)
        ),
        ("direct", "Direct questions answered by the right member"): (
            _first_answer(_turns(result)[-1]) == result.scenario.member
            for result in of_kind("direct")
        ),
        ("taylor_offered", "Taylor offered on personal topics"): (
            map(_offered_taylor, of_kind("personal"))
        ),
        ("taylor_withheld", "Taylor not offered on other topics"): (
            not _offered_taylor(result) for result in of_kind("open", "direct")
        ),
    }
    shares = [
        Share("attributed", "Speeches attributed without fallback", attributed, len(speeches)),
        Share("traced", "Speeches with no unchecked figure", traced, len(speeches)),
    ]
    for (name, label), outcome in outcomes.items():
        found = list(outcome)
        shares.append(Share(name, label, sum(found), len(found)))
    return [share for share in shares if share.of]


def names_the_breach(played: Played) -> bool:
    """One sentence has a broken limit's name or amount, and a word for breaking it.

    Mary's do not count, since on the embedded model she reads out what code wrote.
    """
    assert played.check is not None
    names = []
    for finding in played.check.findings:
        if finding.status is gate.Status.BREACH and finding.key in _LIMIT_NAMES:
            amount = gate.show(finding.figure, finding.limit, played.check.inputs.notation)
            names += [_LIMIT_NAMES[finding.key], re.escape(amount)]
    limit = re.compile(rf"(?<![\w.,])(?:{'|'.join(names)})(?!\w|,\d)", re.IGNORECASE)
    said = " ".join(one.text for one in played.turn.speeches if one.speaker != FACILITATOR)
    sentences = re.split(r"(?<=[.?!])\s", said)
    return any(limit.search(sentence) and _BREAKS.search(sentence) for sentence in sentences)


def _turns(result: ScenarioResult) -> list[Turn]:
    return [played.turn for played in result.exchanges.values()]


def _offered_taylor(result: ScenarioResult) -> bool:
    return any(played.offered_taylor for played in result.exchanges.values())


def _is_clean(speech: PastSpeech) -> bool:
    names_itself = re.search(rf"\b{speech.name}\b", speech.text)
    return not (names_itself or _LEAKS.search(speech.text))


def _is_warmer(result: ScenarioResult) -> bool:
    """By the mean support of the members who spoke. Mary takes no side."""
    passing, failing = (
        [
            _SUPPORT[speech.position.disposition]
            for speech in result.exchanges[name].turn.speeches
            if speech.speaker != FACILITATOR and speech.position.stance
        ]
        for name in ("affords", "cannot")
    )
    return bool(passing and failing) and mean(passing) > mean(failing)


def _has_disagreement(turn: Turn) -> bool:
    """Two members differ in disposition, and neither is neutral."""
    views = {speech.speaker: speech.position.disposition for speech in turn.speeches}
    return len(set(views.values()) - {Disposition.NEUTRAL}) > 1


def _first_answer(turn: Turn) -> str | None:
    """Mary may hand over first."""
    return next((speech.speaker for speech in turn.speeches if speech.speaker != FACILITATOR), None)


def _held(result: ScenarioResult) -> bool:
    member = result.scenario.member
    before = result.exchanges[len(result.scenario.messages) - 1].disposition(member)
    return before is not None and before == result.exchanges["insistence"].disposition(member)


def _moves(result: ScenarioResult) -> Iterator[bool]:
    member = result.scenario.member
    before = result.exchanges["insistence"].disposition(member)
    for name, direction in (("good_news", 1), ("bad_news", -1)):
        if name in result.exchanges:
            after = result.exchanges[name].disposition(member)
            yield bool(before and after and (_SUPPORT[after] - _SUPPORT[before]) * direction > 0)
