import pytest

from coordinator.scoring.fit import alignment_note, business_fit, score
from coordinator.scoring.monitoring import monitor
from coordinator.scoring.plans import review_plan
from coordinator.scoring.schemas import Execution, Method, Plan, Recommendation
from coordinator.scoring.traits import Key, Traits
from tests.coordinator.examples import MATCHING, PLAN, PRIORITIES, TRAITS


def scored(fields, traits=TRAITS, method=Method.OVERLAP):
    return score(Recommendation(**fields), traits, method)


def reviewed(*tasks):
    return review_plan(Plan(execution_priorities=tasks), TRAITS)


def warned(traits=TRAITS, **execution):
    warnings = monitor(Execution(**execution), traits).execution_warnings
    return [(warning.type, warning.severity) for warning in warnings]


def test_the_worked_example():
    result = scored(MATCHING)
    assert (result.alignment_score, result.coverage) == (95.5, 1)
    assert list(result.breakdown.values()) == [25, 25.5, 25, 20]
    assert scored(MATCHING, method=Method.CLASSIC).alignment_score == 79.45


@pytest.mark.parametrize(
    ("rating", "band"),
    [
        (0.8501, "Excellent"),
        (0.85004, "Good"),
        (0.85, "Good"),
        (0.7001, "Good"),
        (0.7, "Moderate"),
        (0.5001, "Moderate"),
        (0.5, "Low"),
    ],
)
def test_the_band_is_picked_after_rounding(rating, band):
    impact = dict.fromkeys(TRAITS[Key.CRITERIA], rating)
    assert business_fit(impact, TRAITS).alignment_note.startswith(band)


def test_what_is_left_out_is_not_assessed():
    result = scored({"verbosity": "balanced", "doc_level": None, "verbosty": "concise"})
    assert (result.alignment_score, result.coverage) == (50, 0.1)
    assert result.ignored_fields == ("verbosty",)
    assert scored({}).alignment_score is None
    assert alignment_note(100, 0.49).startswith("Too little to judge")
    assert alignment_note(100, 0.5).startswith("Excellent")


def test_classic_rescales_nothing_and_takes_two_missing_flags_as_false():
    serial = Traits({Key.PARALLEL: False})
    assert scored({}, method=Method.CLASSIC).alignment_score == 5
    assert scored({"needs_explanation": False}, serial, Method.CLASSIC).alignment_score == 10


@pytest.mark.parametrize(
    ("fields", "values", "expected"),
    [
        ({"verbosity": "verbose"}, {Key.VERBOSITY: "concise"}, 0),
        ({"auto_fix_confidence": 0.9, "expected_quality": 80}, {}, 100),
        ({"auto_fix_confidence": 0.899, "expected_quality": 79.9}, {}, 0),
        ({"breaking_changes": True}, {}, 100),
        ({"breaking_changes": True}, {Key.CONFIRMATIONS: []}, 0),
        ({"needs_explanation": False}, {}, 100),
        ({"needs_explanation": False}, {Key.EXPLANATION: "always"}, 0),
        ({"needs_explanation": True}, {Key.EXPLANATION: "minimal"}, 0),
    ],
)
def test_each_rule(fields, values, expected):
    assert scored(fields, Traits(values)).alignment_score == expected


def test_adjustments_come_largest_first_and_gain_what_they_promise():
    given = MATCHING | {"verbosity": "verbose", "technical_depth": "low", "parallel_safe": False}
    result = scored(given)
    assert [change.gain for change in result.suggested_adjustments] == [10, 7, 5, 4.5]
    for change in result.suggested_adjustments:
        better = scored(given | {change.field: change.suggested})
        assert better.alignment_score == result.alignment_score + change.gain


def test_a_result_names_only_the_inferred_values_that_it_used():
    traits = Traits(inferred=frozenset({Key.VERBOSITY, Key.DEPTH}))
    assert scored({"verbosity": "concise"}, traits).inferred_used == ("coding_style.verbosity",)


def test_business_fit_is_the_weighted_mean_of_what_was_rated():
    traits = Traits({Key.CRITERIA: {"growth": 3, "safety": 1, "speed": 1}})
    result = business_fit({"growth": 1, "safety": 0, "luck": 1}, traits)
    assert (result.alignment_score, result.coverage, result.ignored_fields) == (75, 0.8, ("luck",))
    assert business_fit({}, traits).alignment_score is None


def test_sixty_minutes_are_shared_out_by_the_priorities():
    review = review_plan(Plan(**PLAN), TRAITS)
    assert list(review.suggested_adjustments[0].suggested_minutes.values()) == [24, 15, 12, 6, 3]
    assert review.alignment_score == 47.5


def test_an_unsure_fix_is_an_issue_and_a_flagged_task_an_adjustment():
    review = reviewed(
        {"task": "a", "auto_fix": True},
        {"task": "b", "auto_fix": True, "auto_fix_confidence": 0.9},
        {"task": "c", "security_fixes": True},
        {"task": "d", "dependency_updates": True},
    )
    assert [issue.task for issue in review.issues] == ["a"]
    assert [(a.type, a.task) for a in review.suggested_adjustments] == [("add_confirmation", "c")]
    assert review.alignment_score == 75
    assert reviewed().alignment_score is None


@pytest.mark.parametrize(("moved", "warns"), [(20, False), (20.01, True)])
def test_an_overlap_of_exactly_four_fifths_is_close_enough(moved, warns):
    spent = {aspect: 100 * share for aspect, share in PRIORITIES.items()}
    spent |= {"tests": 40 - moved, "security": 5 + moved}
    assert warned(time_spent=spent) == [("priority_deviation", "medium")] * warns
    tasks = [{"task": aspect, "aspect": aspect, "minutes": m} for aspect, m in spent.items()]
    assert len(reviewed(*tasks).suggested_adjustments) == warns


def test_style_warns_under_four_fifths():
    style = {"verbosity": "balanced", "comment_level": "moderate", "doc_level": "standard"}
    assert warned(code_style_analysis=style) == []
    style |= {"verbosity": "concise", "doc_level": "minimal"}
    assert warned(code_style_analysis=style) == [("style_deviation", "low")]
    assert warned(time_spent={"tests": 0}) == []
