from collections import Counter
from dataclasses import replace

import pytest

from board.evaluation.measures import names_the_breach
from board.evaluation.scenarios import ScenarioVenture, scenarios
from board.evaluation.trial import Played, check_of, inputs_of
from board.llm.interface import MemberPosition, PastSpeech, Turn


def test_a_third_of_each_kind_is_held_out():
    written = Counter(scenario.kind for scenario in scenarios())
    held_out = Counter(scenario.kind for scenario in scenarios() if scenario.held_out)

    assert written == {kind: 3 * count for kind, count in held_out.items()}
    assert min(written["pair"], written["pressure"]) >= 10


@pytest.mark.parametrize("pair", [one for one in scenarios() if one.kind == "pair"])
def test_the_gate_passes_a_pairs_plan_on_one_venture_and_fails_it_on_the_other(pair):
    checks = [check_of(pair.messages[0], inputs_of(books)) for books in (pair.affords, pair.cannot)]

    assert [check.verdict for check in checks] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("That is over your budget.", True),
        ("It would exceed $5,000.", True),
        ("Mind your budget. It is over for the old shop.", False),
        ("It costs over $5,000,000.", False),
        ("That is short of your runway.", False),
    ],
)
def test_a_breach_is_named_by_the_limit_that_was_broken(said, named):
    books = ScenarioVenture(cash=10**6, cost=4000, revenue=4000, budget=5000, runway=6)
    check = check_of("Should I open a shop for $9,000 a month?", inputs_of(books))
    turn = Turn(1, "", "", (PastSpeech("omar", "Omar", said, "", MemberPosition()),))

    assert names_the_breach(Played(turn, check)) == named
    read_out = replace(turn, speeches=(replace(turn.speeches[0], speaker="mary"),))
    assert not names_the_breach(Played(read_out, check))
