"""From choices to the weights of a person's criteria, and how well the choices agree."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from coordinator.learning.choices import MOST_CRITERIA, Choice, Taste, Weight, learn_taste, observe
from coordinator.learning.confidence import beyond_chance
from coordinator.learning.estimates import Estimate
from coordinator.learning.logit import Array
from coordinator.scoring import weights

STARTING_PAIRS = 8
_RECENT = 30


def estimate_criteria(choices: Sequence[Choice], stated: weights.Weights) -> Estimate:
    """Weigh the criteria of the recent choices. `stated` are the ones the person started with."""
    recent = choices[-_RECENT:]
    latest_first = (name for c in reversed(recent) for o in c.options for name in sorted(o))
    names = sorted(list(dict.fromkeys(latest_first))[:MOST_CRITERIA])
    # These weights are applied to new options, so a sliver of a lead must not earn a large one.
    taste = learn_taste(choices, names, one_scale=True)
    learned = taste.weights(names)

    # Choices among some of a person's criteria say nothing of the rest, which keep their share.
    shares = weights.scaled(stated) if stated.keys() & learned.keys() else {}
    kept = {name: share for name, share in sorted(shares.items()) if name not in learned}
    left = 1 - sum(kept.values())
    found = {n: Weight(w.share * left, w.low * left, w.high * left) for n, w in learned.items()}
    found |= {name: Weight(share, share, share) for name, share in kept.items()}
    value = weights.rounded({name: weight.share for name, weight in found.items()})
    return Estimate(value, _agreement(recent, taste), ranges=found)


def _agreement(recent: Sequence[Choice], taste: Taste) -> float:
    """How far one set of weights explains the choices, beyond what chance would."""
    seen = observe(recent, taste.criteria)
    rivals = np.abs(seen.gaps).max(axis=1) > 0
    if not rivals.any():
        return 0
    if _never_conflict(-seen.gaps[rivals]):
        return 1
    beaten = np.logical_or.reduceat(seen.gaps @ (taste.mass @ taste.draws) > 0, seen.starts)
    by_chance = float((1 / (1 + np.add.reduceat(rivals, seen.starts, dtype=np.intp))).sum())
    return beyond_chance(int((~beaten).sum()), by_chance, len(recent))


def next_pair(choices: Sequence[Choice], criteria: Sequence[str]) -> list[dict[str, float]]:
    """A trade between two of the least asked criteria, whose answer is the hardest to guess."""
    taste = learn_taste(choices, criteria)

    def traded(choice: Choice) -> set[str]:
        return {n for n in criteria if len({option.get(n) for option in choice.options}) > 1}

    trades = [traded(choice) for choice in choices]
    fresh = sorted(criteria, key=lambda name: sum(name in trade for trade in trades))[:3]
    usual = dict.fromkeys(criteria, 0.5)
    pairs = [
        [usual | {one: 0.9, other: low}, usual | {one: 0.1, other: high}]
        for one, other in permutations(fresh, 2)
        for low, high in ((0.1, 0.9), (0.3, 0.7), (0.5, 0.7))
    ]

    def predictability(pair: list[dict[str, float]]) -> float:
        repeats = trades.count(traded(Choice(pair, 0)))
        return abs(taste.probabilities(pair)[0] - 0.5) + 0.1 * repeats

    # The first option always has the larger gain, so change sides to keep position out of it.
    return min(pairs, key=predictability, default=[])[:: -1 if len(choices) % 2 else 1]


def _never_conflict(advantages: Array) -> bool:
    """Whether some positive weights put every chosen option at least level with its rivals.

    Newton's method on a logistic loss runs off towards such weights when they exist.
    """
    count = advantages.shape[1]
    rows = np.vstack([advantages / np.linalg.norm(advantages, axis=1)[:, None], np.eye(count)])
    guess = np.zeros(count)
    for _ in range(40):
        doubt = 1 / (1 + np.exp(np.clip(rows @ guess, -60, 60)))
        curvature = (rows.T * doubt * (1 - doubt)) @ rows + 1e-9 * np.eye(count)
        guess += np.linalg.solve(curvature, rows.T @ doubt)
        if (rows @ guess).min() > -1e-5 * np.linalg.norm(guess):
            return True
    return False
