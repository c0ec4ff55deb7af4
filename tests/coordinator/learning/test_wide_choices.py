"""Choices of very different sizes in one history."""

import pytest

from benchmarks.simulated_choices import Kind, Person
from coordinator.learning.choices import Choice, choice_probabilities, criteria_of, observe


def test_one_wide_choice_does_not_widen_the_others():
    wide = Person(Kind("wide"), [1], options=50, criteria=64).choose()
    history = [*Person(Kind("usual"), [2], options=3, criteria=5).history(300), wide]

    seen = observe(history, criteria_of(wide.options))

    assert [group.gaps.shape for group in seen.groups] == [(3, 300, 5), (50, 1, 64)]
    assert seen.latest(2).gaps.shape == (53, 64)


def test_a_choice_with_no_rival_changes_no_prediction():
    person = Person(Kind("usual"), [3], options=3, criteria=5)
    history = person.history(6)
    options = person.choose().options

    with_it = choice_probabilities([Choice(options[:1], 0), *history], options)

    assert with_it == pytest.approx(choice_probabilities(history, options), abs=0.02)
