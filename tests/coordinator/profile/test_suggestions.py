import pytest

from coordinator.profile.evidence import rebuild_profile
from coordinator.profile.suggestions import answer_suggestion, suggestions_for
from coordinator.scoring.traits import Key
from preferences import store
from preferences.decisions import record_decision
from preferences.errors import Missing, Refused
from preferences.models import Actor
from tests.coordinator.examples import approval, choice

ONE_OFF = "budget.max_one_off"


@pytest.fixture
def override(chairman, venture):
    return lambda **figures: record_decision(
        venture=venture,
        title="An oven",
        figures=figures,
        decision="proceed",
        override_reason="We need it",
        by=chairman.user,
    )


def test_evidence_against_a_directive_becomes_a_suggestion(chairman, direct, teach):
    direct(Key.VERBOSITY, "concise")
    teach(approval(verbosity="verbose"), 6)
    (found,) = suggestions_for(chairman=chairman)
    assert (found.current, found.value, found.evidence) == (
        "concise",
        "verbose",
        (1, 2, 3, 4, 5, 6),
    )

    answer_suggestion(suggestion_id=found.id, confirm=True, by=Actor(chairman.user))

    now = store.get_preference(chairman=chairman, key=Key.VERBOSITY)
    assert (now.value, now.source) == ("verbose", "chairman_directive")
    with pytest.raises(Missing):
        answer_suggestion(suggestion_id=found.id, confirm=True, by=Actor(chairman.user))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("body", [approval(verbosity="verbose"), choice("safety", "growth")])
def test_a_dismissed_value_is_not_suggested_again(chairman, direct, teach, body, directed):
    if directed:
        direct(Key.VERBOSITY, "concise")
        direct(Key.CRITERIA, {"growth": 5, "safety": 1})
    teach(body, 7)
    (found,) = suggestions_for(chairman=chairman)

    answer_suggestion(suggestion_id=found.id, confirm=False, by=Actor(chairman.user))
    teach(body, 5)
    rebuild_profile(by=Actor(chairman.user))

    assert suggestions_for(chairman=chairman) == []
    assert not chairman.preferences.filter(source="inferred").exists()


def test_a_value_dismissed_in_the_admin_stays_dismissed(chairman, venture, teach):
    teach(approval(verbosity="verbose"), 6, venture=venture)
    store.dismiss_preference(chairman=chairman, key=Key.VERBOSITY, by=Actor(chairman.user)).unwrap()
    teach(approval(verbosity="verbose"), venture=venture)
    assert store.get_preferences(chairman=chairman, venture=venture) == {}


@pytest.mark.parametrize(
    ("key", "limit", "figure", "values", "expected"),
    [
        (ONE_OFF, 100, "one_off_cost", [150, 400, 200], 400),
        ("finance.min_gross_margin_pct", 50, "gross_margin_pct", [45, 32.5, 40], 32.5),
        ("vendor.approved", ["AWS"], "vendors", [["aws", "Fly"]] * 3, ["AWS", "Fly"]),
    ],
)
def test_three_overrides_suggest_changing_the_limit(
    chairman, direct, override, key, limit, figure, values, expected
):
    direct(key, limit)
    for value in values:
        assert suggestions_for(chairman=chairman) == []
        override(**{figure: value})
    (found,) = suggestions_for(chairman=chairman)
    assert (found.key, found.value, len(found.decisions)) == (key, expected, 3)
    assert store.get_preference(chairman=chairman, key=key).value == limit

    answer_suggestion(suggestion_id=found.id, confirm=True, by=Actor(chairman.user))

    assert store.get_preference(chairman=chairman, key=key).value == expected
    assert suggestions_for(chairman=chairman) == []


def test_an_overridden_stack_directive_is_left_for_the_chairman_to_reword(
    chairman, direct, override
):
    direct("tech.stack_directive", "no PHP")
    for _ in range(3):
        override(technologies=["PHP"])
    (found,) = suggestions_for(chairman=chairman)
    with pytest.raises(Refused, match="Set one yourself"):
        answer_suggestion(suggestion_id=found.id, confirm=True, by=Actor(chairman.user))
    answer_suggestion(suggestion_id=found.id, confirm=False, by=Actor(chairman.user))
    assert suggestions_for(chairman=chairman) == []


def test_a_missing_figure_is_not_an_override_of_the_limit(chairman, direct, override):
    direct(ONE_OFF, 100)
    for _ in range(3):
        override()
    assert suggestions_for(chairman=chairman) == []
