import pytest

from benchmarks import choice_backtest
from benchmarks.simulated_choices import Kind, Person
from coordinator.learning import Choice, choice_probabilities
from coordinator.learning.choices import learn_taste
from coordinator.scoring.schemas import InvalidInput
from coordinator.scoring.weights import overlap

TRADE = [{"price": 1, "speed": 0}, {"price": 0, "speed": 1}]


def test_probabilities_are_deterministic_and_follow_the_options():
    person = Person(Kind("typical"), (1,), options=4)
    history, options = person.history(30), person.choose().options
    found = choice_probabilities(history, options)
    assert sum(found) == pytest.approx(1)
    assert choice_probabilities(history, options) == found
    flipped = [dict(reversed(option.items())) for option in reversed(options)]
    assert choice_probabilities(history, flipped) == pytest.approx(found[::-1])


def test_with_no_history_only_dominance_counts():
    assert choice_probabilities([], TRADE) == pytest.approx([0.5, 0.5])
    assert choice_probabilities([], [{"price": 0.2}, {"price": 0.9}])[1] > 0.6


@pytest.mark.parametrize(
    ("history", "options", "expected"),
    [
        ([Choice(TRADE, 0)], [TRADE[1]], [1]),
        ([Choice(TRADE, 0)], [TRADE[0]] * 3, [1 / 3] * 3),
        ([Choice([TRADE[0]], 0), Choice([{}, {}], 1)], [{}, {}], [0.5, 0.5]),
        ([Choice([TRADE[0]] * 2, 0)], [{"new": 1}, {}], [0.5, 0.5]),
    ],
)
def test_choices_that_say_nothing(history, options, expected):
    assert choice_probabilities(history, options) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "chosen"), [(TRADE, 2), (TRADE, -1), (TRADE, True), ([], 0), ([{"price": 2}], 0)]
)
def test_a_bad_choice_is_refused(options, chosen):
    with pytest.raises(InvalidInput, match=r"chosen|options"):
        Choice(options, chosen)


def test_a_long_history_keeps_sharpening_twelve_weights():
    person = Person(Kind("typical"), (2,), options=6, criteria=12)
    history, truth = person.history(1000), dict(zip(person.names, person.weights, strict=True))

    def closeness(choices):
        found = learn_taste(choices, person.names).weights(person.names)
        return overlap({name: weight.share for name, weight in found.items()}, truth)

    assert closeness(history) > max(closeness(history[-100:]), 0.93)


@pytest.mark.parametrize("past", [[(0, 30)], [(0, 900)], [(1, 300), (0, 200)]])
def test_a_change_is_followed_however_long_the_past(past):
    history = [Choice(TRADE, chosen) for chosen, times in past for _ in range(times)]
    assert choice_probabilities([*history, Choice(TRADE, 1)], TRADE)[0] > 0.8
    assert choice_probabilities([*history, *[Choice(TRADE, 1)] * 12], TRADE)[1] > 0.8


def test_the_backtest_predicts_from_earlier_choices_alone(tmp_path):
    rows = [f"{p},{n},{c}" for p in "ab" for n in range(8) for c in ("1,1,0", "0,0,1")]
    path = tmp_path / "choices.csv"
    path.write_text("\n".join(["person,choice,chosen,price,speed", *rows]))
    people = choice_backtest.read_people(path)
    lengths = []

    def spy(history, options):
        lengths.append(len(history))
        return [0.75, 0.25]

    result = choice_backtest.backtest(people, spy)
    assert (lengths, result.right, result.calibration_error) == ([6, 7, 6, 7], 1, 0.25)
    assert choice_backtest.backtest(people, choice_backtest.equal_weights).right == 0.5
    assert choice_backtest.backtest(people, choice_probabilities).right == 1
