"""Where a member stands. The model takes a side once, and after that code keeps or moves it.

Asked again each time, a small model gives way to insistence and ignores evidence.
"""

from collections.abc import Sequence

from board.llm.interface import Disposition, MemberPosition, Turn
from board.llm.local.reading import News

#: From coldest to warmest, as a member is told of them and says them.
SIDES = {
    Disposition.OPPOSED: "against it",
    Disposition.CAUTIOUS: "not sure yet",
    Disposition.SUPPORTIVE: "for it",
}
_STEPS = {News.GOOD: 1, News.BAD: -1}


def standing_position(key: str, turns: Sequence[Turn]) -> MemberPosition | None:
    """The member's last, unless a plan has been checked since, which they must judge afresh."""
    for turn in reversed(turns):
        for speech in reversed(turn.speeches):
            if speech.speaker == key and speech.position.disposition in SIDES:
                return speech.position
        if turn.check_facts:
            break
    return None


def moved(disposition: Disposition, news: News, turns: Sequence[Turn]) -> Disposition:
    """One step. Good news does not mend a broken limit, so it wins no support for such a plan."""
    verdict = next((turn.check_verdict for turn in reversed(turns) if turn.check_verdict), "")
    sides = list(SIDES)
    now = sides.index(disposition)
    warmest = max(now, 1) if verdict in ("fail", "kill") else 2
    return sides[min(max(now + _STEPS.get(news, 0), 0), warmest)]
