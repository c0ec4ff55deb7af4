"""Code keeps or moves a position on the embedded model."""

import pytest

from board.llm.interface import Disposition, Fact, MemberPosition, PastSpeech, Turn
from board.llm.local.positions import moved, standing_position
from board.llm.local.reading import News

CHECKED = (Fact("verdict", "The plan fails the check."),)


@pytest.mark.parametrize(
    ("before", "news", "verdict", "after"),
    [
        ("opposed", News.NONE, "", "opposed"),
        ("opposed", News.GOOD, "", "cautious"),
        ("cautious", News.GOOD, "pass", "supportive"),
        ("cautious", News.GOOD, "fail", "cautious"),
        ("supportive", News.GOOD, "fail", "supportive"),
        ("supportive", News.BAD, "", "cautious"),
        ("opposed", News.BAD, "", "opposed"),
    ],
)
def test_news_moves_a_member_one_step_but_never_to_back_a_broken_limit(
    before, news, verdict, after
):
    turns = [Turn(1, "A shop?", "", check_verdict=verdict), Turn(2, "News.", "")]

    assert moved(Disposition(before), news, turns) == after


def test_a_position_stands_until_another_plan_is_checked():
    against = MemberPosition("No.", disposition=Disposition.OPPOSED)
    spoken = (PastSpeech("omar", "Omar", "No.", "", against),)
    first = Turn(1, "A shop for $9,000?", "", spoken, check_facts=CHECKED)

    assert standing_position("omar", [first, Turn(2, "Please.", "")]) == against
    assert standing_position("casey", [first, Turn(2, "Please.", "")]) is None
    assert standing_position("omar", [first, Turn(2, "$900?", "", check_facts=CHECKED)]) is None
