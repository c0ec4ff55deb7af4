from statistics import fmean

import pytest

from benchmarks.simulated_users import simulate
from coordinator.learning.beliefs import learn
from coordinator.learning.confidence import ceiling
from coordinator.learning.schemas import Answer
from coordinator.scoring.traits import Category, Key
from tests.coordinator.examples import MATCHING, approval, choice


def learned(*bodies):
    return learn([Answer(**body) for body in bodies])


def test_the_ceiling_is_linear_between_its_points():
    found = [ceiling(amount) for amount in (0, 5, 10, 15, 30, 65, 100, 500)]
    assert found == pytest.approx([0.5, 0.6, 0.675, 0.75, 0.85, 0.9, 0.95, 0.95])


@pytest.mark.slow
def test_simulated_users_are_learned_and_followed():
    outcomes = [simulate(f"test/{seed}") for seed in range(10)]
    assert {value for outcome in outcomes for value in outcome.steady.values()} == {0.85}
    assert min(outcome.alignment for outcome in outcomes) >= 90
    assert fmean(outcome.default_alignment for outcome in outcomes) < 75
    for category in Category:
        assert fmean(outcome.at_random[category] for outcome in outcomes) < 0.6
    assert max(outcome.followed_after for outcome in outcomes) <= 20


@pytest.mark.parametrize("steady", [6, 10, 40])
def test_one_odd_answer_flips_nothing(steady):
    odd = {
        "verbosity": "verbose",
        "parallel_safe": False,
        "needs_explanation": False,
        "quality_focus": {"security": 1},
        "auto_fix_confidence": 0.1,
    }
    usual = [approval(**MATCHING)] * steady
    before = learned(*usual).inferred()
    assert learned(*usual, approval(**MATCHING) | {"corrected": odd}).inferred() == before


def test_one_odd_choice_flips_nothing():
    usual = [choice("safety", "growth")] * 6
    found = learned(*usual, choice("growth", "safety")).inferred()[Key.CRITERIA]
    assert found["safety"] > found["growth"]


@pytest.mark.parametrize(
    ("modification", "key", "expected"),
    [
        ("increased_verbosity", Key.VERBOSITY, "verbose"),
        ("reduced_verbosity", Key.VERBOSITY, "concise"),
        ("added_comments", Key.COMMENTS, "extensive"),
        ("removed_comments", Key.COMMENTS, "minimal"),
        ("added_documentation", Key.DOCUMENTATION, "comprehensive"),
    ],
)
def test_a_modification_is_a_step(modification, key, expected):
    body = approval(verbosity="balanced") | {"modifications": {modification: True}}
    assert learned(*[body] * 6).inferred()[key] == expected


@pytest.mark.parametrize("focus", [{}, {"docs": 1}, {"tests": 0.3, "code": 0.7}])
def test_adding_tests_raises_their_priority_whatever_was_offered(focus):
    found = learned(*[approval(quality_focus=focus) | {"modifications": ["added_more_tests"]}] * 30)
    assert found.inferred()[Key.PRIORITIES]["tests"] > 0.3
    assert found.confidence[Category.QUALITY] == 0.85


def test_steps_toward_the_same_level_do_not_conflict():
    more = {"modifications": ["increased_verbosity"]}
    found = learned(*[approval(verbosity=start) | more for start in ("concise", "balanced")] * 15)
    assert (found.inferred()[Key.VERBOSITY], found.confidence[Category.STYLE]) == ("verbose", 0.85)


def test_a_correction_weighs_more_than_an_approval():
    corrected = approval(verbosity="balanced") | {"corrected": {"verbosity": "concise"}}
    found = learned(corrected, approval(verbosity="verbose"))
    assert found.beliefs[Key.VERBOSITY].value == "concise"


def test_approvals_lower_a_threshold_and_only_corrections_raise_it():
    assert learned(*[approval(expected_quality=70)] * 6).inferred() == {Key.QUALITY_BAR: 70}
    assert learned(*[approval(expected_quality=99)] * 6).inferred() == {}
    raised = approval(expected_quality=85) | {"corrected": {"expected_quality": 95}}
    assert learned(*[raised] * 6).inferred() == {Key.QUALITY_BAR: 95}


def test_a_rejection_teaches_only_its_pattern():
    rejection = {"user_action": "rejected", "recommendation": MATCHING, "pattern": "Mocks"}
    found = learned(approval(pattern="mocks"), *[rejection | {"reason": "Brittle"}] * 6)
    assert (found.beliefs, found.approved) == ({}, ())
    assert [(p.pattern, p.count, p.reason) for p in found.rejected] == [("Mocks", 6, "Brittle")]


def test_criteria_that_no_choice_rated_keep_their_share():
    options = [{"growth": 1, "safety": 0}, {"growth": 0, "safety": 1}]
    found = learned(*[{"user_action": "chose", "options": options, "chosen": 0}] * 6).inferred()
    assert found[Key.CRITERIA]["speed"] == 0.2 < found[Key.CRITERIA]["growth"]
