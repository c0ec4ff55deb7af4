"""The choice learner on simulated people of many kinds, and its cost on long histories.

    python -m benchmarks.simulated_choices [--people N] [--seed S] [--only kinds|lengths]

"Knows the weights" is the best that any predictor could do. "Fixed draws" is the plain method
of weighting 2,000 draws from the prior, which is what the coordinator's sampler has to beat.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.choice_backtest import Forecast, Method, equal_weights, measure
from coordinator.learning import Choice, choice_probabilities
from coordinator.learning.choices import Options, criteria_of, observe


@dataclass(frozen=True)
class Kind:
    name: str
    evenness: float = 1.0  # The Dirichlet concentration of the weights.
    decisiveness: float = 2.5  # The spread of utility among options, over the noise's scale.
    slips: float = 0.0
    ratings: str = "smooth"
    changes_ago: int = 0


KINDS = (
    Kind("typical"),
    Kind("never errs", decisiveness=1000),
    Kind("noisy", decisiveness=0.8),
    Kind("one thing matters", evenness=0.15),
    Kind("all things matter", evenness=20),
    Kind("slips one in seven", decisiveness=6, slips=1 / 7),
    Kind("yes-or-no ratings", ratings="binary"),
    Kind("uneven ranges", ratings="uneven"),
    Kind("changed 20 ago", evenness=0.5, decisiveness=4, changes_ago=20),
    Kind("random", decisiveness=0),
)


class Person:
    def __init__(self, kind: Kind, seed: Sequence[int], *, options: int = 0, criteria: int = 0):
        self.kind = kind
        self.random = np.random.default_rng(seed)
        self.options = options or int(self.random.integers(2, 7))
        self.names = [f"c{i}" for i in range(criteria or self.random.integers(4, 13))]
        self.ranges = np.ones(len(self.names))
        if kind.ratings == "uneven":
            self.ranges = self.random.uniform(0.15, 1, len(self.names))
        self.change()

    def change(self) -> None:
        self.weights = self.random.dirichlet([self.kind.evenness] * len(self.names))

    def choose(self) -> Choice:
        ratings = self.random.random((self.options, len(self.names)))
        ratings = ratings.round() if self.kind.ratings == "binary" else ratings * self.ranges
        spread = np.linalg.norm(self.weights * self.ranges) * 0.29
        utility = ratings @ self.weights / spread * self.kind.decisiveness
        chosen = int(np.argmax(utility + self.random.gumbel(size=self.options)))
        if self.random.random() < self.kind.slips:
            chosen = int(self.random.integers(self.options))
        return Choice([dict(zip(self.names, row, strict=True)) for row in ratings.tolist()], chosen)

    def history(self, length: int) -> list[Choice]:
        since = min(self.kind.changes_ago or length, length)
        before = [self.choose() for _ in range(length - since)]
        self.change()
        return before + [self.choose() for _ in range(since)]

    def knows_the_weights(self, history: Sequence[Choice], options: Options) -> list[float]:
        utility = np.array([list(option.values()) for option in options]) @ self.weights
        best = utility == utility.max()
        return (best / best.sum()).tolist()


def fixed_draws(history: Sequence[Choice], options: Options) -> list[float]:
    criteria = criteria_of(options)
    rows = observe(history, criteria).gaps
    gaps = rows.reshape(len(history), len(options), len(criteria)).transpose(1, 0, 2)
    spread = np.sqrt(gaps.var(axis=0).mean(axis=0))
    draws = np.random.default_rng(0).lognormal(-0.6, 1.1, (2000, len(criteria)))
    draws /= np.where(spread > 0, spread, 1)
    log_mass = -np.log(np.exp(np.minimum(gaps @ draws.T, 600)).sum(axis=0)).sum(axis=0)
    utility = np.array([[option[name] for name in criteria] for option in options]) @ draws.T
    odds = np.exp(utility - utility.max(axis=0))
    shares = (odds / odds.sum(axis=0)) @ np.exp(log_mass - log_mass.max())
    return (shares / shares.sum()).tolist()


def compare_kinds(*, people: int, seed: int, lengths: Sequence[int] = (10, 100)) -> None:
    print(f"{'kind':<20}{'history':>8}{'equal':>8}{'fixed draws':>13}{'coordinator':>13}", end="")
    print(f"{'knows':>8}{'calibration':>13}")
    for number, kind in enumerate(KINDS):
        for length in lengths:
            if length <= kind.changes_ago:
                continue
            columns: list[list[Forecast]] = [[], [], [], []]
            for index in range(people):
                person = Person(kind, (seed, number, index))
                history = person.history(length)
                methods: list[Method] = [equal_weights, fixed_draws, choice_probabilities]
                for choice in (person.choose() for _ in range(4)):
                    for column, method in zip(
                        columns, [*methods, person.knows_the_weights], strict=True
                    ):
                        column.append((method(history, choice.options), choice.chosen))
            equal, fixed, ours, best = map(measure, columns)
            print(
                f"{kind.name:<20}{length:>8}{equal.right:>8.1%}{fixed.right:>13.1%}"
                f"{ours.right:>13.1%}{best.right:>8.1%}{ours.calibration_error:>13.3f}"
            )


def compare_lengths(*, people: int, seed: int) -> None:
    print(f"\n{'history':>8}{'right':>8}{'log loss':>10}{'CPU ms':>8}{'cost ratio':>12}")
    forecasts: dict[int, list[Forecast]] = {100: [], 1000: []}
    seconds = dict.fromkeys(forecasts, 0.0)
    for index in range(people):
        person = Person(KINDS[0], (seed, len(KINDS), index))
        history = person.history(1000)
        for choice in (person.choose() for _ in range(10)):
            for length in forecasts:
                started = time.process_time()
                probabilities = choice_probabilities(history[-length:], choice.options)
                seconds[length] += time.process_time() - started
                forecasts[length].append((probabilities, choice.chosen))
    for length, made in forecasts.items():
        result = measure(made)
        print(
            f"{length:>8}{result.right:>8.1%}{result.log_loss:>10.3f}"
            f"{seconds[length] / len(made) * 1000:>8.1f}{seconds[length] / seconds[100]:>12.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--people", type=int, default=100, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("kinds", "lengths"))
    arguments = parser.parse_args()
    if arguments.only != "lengths":
        compare_kinds(people=arguments.people, seed=arguments.seed)
    if arguments.only != "kinds":
        compare_lengths(people=arguments.people, seed=arguments.seed)


if __name__ == "__main__":
    main()
