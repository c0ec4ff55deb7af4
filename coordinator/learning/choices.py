"""What a person's choices say about their weights, and what they will pick next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from pydantic import StrictStr, TypeAdapter

from coordinator.learning import logit
from coordinator.learning.changes import current_draws
from coordinator.learning.logit import Array, Observations
from coordinator.scoring.schemas import InvalidInput, Rating, parse

Options = Sequence[Mapping[str, float]]

# These bound the cost of one prediction. The oldest choices and criteria are left out first.
LONGEST_HISTORY = 2000
MOST_CRITERIA = 64

_OPTIONS = TypeAdapter(list[Mapping[StrictStr, Rating]])
_USUAL_SPREAD = 0.3
_SPREAD_FLOOR = 0.25


@dataclass(frozen=True)
class Choice:
    """The options that a person saw, rated from 0 to 1, and the index of the one they picked."""

    options: Options
    chosen: int

    def __post_init__(self) -> None:
        _check_options(self.options)
        whole = isinstance(self.chosen, Integral) and not isinstance(self.chosen, bool)
        if not whole or not 0 <= self.chosen < len(self.options):
            raise InvalidInput(f"chosen must be an index from 0 to {len(self.options) - 1}.")


@dataclass(frozen=True)
class Weight:
    """A criterion's share of the whole, with the range that holds it four times in five."""

    share: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Taste:
    """The posterior over one person's weights, in the units of the ratings."""

    criteria: tuple[str, ...]
    draws: Array
    mass: Array

    def probabilities(self, options: Options) -> list[float]:
        ratings = _ratings([options], self.criteria)
        # Scoring each distinct option once makes twins tie exactly, whatever rounding does.
        _, first, twin = np.unique(ratings, axis=0, return_index=True, return_inverse=True)
        shares = logit.predict(self.draws, self.mass, ratings)[first][twin.ravel()]
        return [float(share) for share in shares]

    def weights(self, criteria: Sequence[str]) -> dict[str, Weight]:
        """The shares that `criteria` have among themselves."""
        draws = self.draws[:, [self.criteria.index(name) for name in criteria]]
        shares = draws / draws.sum(axis=1, keepdims=True)
        low, high = np.quantile(
            shares, [0.1, 0.9], axis=0, weights=self.mass, method="inverted_cdf"
        )
        means = self.mass @ shares
        return {
            name: Weight(float(means[i]), float(low[i]), float(high[i]))
            for i, name in enumerate(criteria)
        }


def choice_probabilities(history: Sequence[Choice], options: Options) -> list[float]:
    """The chance that the person picks each option, given their earlier choices, oldest first.

    Ratings run from 0 to 1 and higher is better. A rating that an option lacks counts as the
    mean of the others' ratings. The same arguments always give the same result.
    """
    _check_options(options)
    if not any(options):
        return [1 / len(options)] * len(options)
    return learn_taste(history, criteria_of(options)).probabilities(options)


def learn_taste(
    history: Sequence[Choice], wanted: Iterable[str], *, one_scale: bool = False
) -> Taste:
    """Learn the weights of the `wanted` criteria and of those in the history.

    By default each criterion is expected to sway a choice alike, however little its ratings
    differ. With `one_scale` a point of rating is expected to be worth the same on each.
    """
    history = list(history)[-LONGEST_HISTORY:]
    names = dict.fromkeys(wanted)
    for choice in reversed(history):
        unseen = set().union(*choice.options) - names.keys()
        names.update(dict.fromkeys(sorted(unseen)[: max(MOST_CRITERIA - len(names), 0)]))
    criteria = tuple(sorted(names))
    seen = observe(history, criteria)
    spread = _spread(seen)
    if one_scale:
        spread = np.full_like(spread, np.sqrt((spread**2).mean()))
    draws, mass = current_draws(Observations(seen.gaps / spread, seen.sizes))
    if not history:
        # Nothing tells the criteria apart yet, so the noise of the draws must not either.
        turns = [np.roll(draws[:: len(criteria)], turn, axis=1) for turn in range(len(criteria))]
        turns += [turn[:, ::-1] for turn in turns]
        draws = np.concatenate(turns)
        mass = np.tile(mass[:: len(criteria)], len(turns))
    return Taste(criteria, draws / spread, mass / mass.sum())


def criteria_of(options: Options) -> list[str]:
    return sorted(set().union(*options))


def observe(history: Sequence[Choice], criteria: Sequence[str]) -> Observations:
    """The history as arrays."""
    ratings = _ratings([choice.options for choice in history], criteria)
    sizes = np.array([len(choice.options) for choice in history], dtype=np.intp)
    chosen = np.array([choice.chosen for choice in history], dtype=np.intp)
    picked = ratings[np.cumsum(sizes) - sizes + chosen]
    return Observations(ratings - picked.repeat(sizes, axis=0), sizes)


def _ratings(menus: Sequence[Options], criteria: Sequence[str]) -> Array:
    """A row for each option. A missing rating is the mean of those in its own menu."""
    sizes = np.array([len(menu) for menu in menus], dtype=np.intp)
    starts = np.cumsum(sizes) - sizes
    rows = [[option.get(name, np.nan) for name in criteria] for menu in menus for option in menu]
    ratings = np.array(rows, dtype=np.float64).reshape(len(rows), len(criteria))
    rated = ~np.isnan(ratings)
    counts = np.add.reduceat(rated, starts, dtype=np.intp)
    mean = np.add.reduceat(np.where(rated, ratings, 0), starts) / np.maximum(counts, 1)
    return np.where(rated, ratings, mean.repeat(sizes, axis=0))


def _spread(seen: Observations) -> Array:
    """How much each criterion usually differs among the options of one choice."""
    variance = np.zeros(seen.criteria)
    for group in seen.groups:
        centred = group.gaps - group.gaps.mean(axis=0)
        variance[group.columns] += (centred**2).sum(axis=(0, 1)) / len(seen.gaps)
    varies = variance > 1e-12
    usual = variance[varies].mean() if varies.any() else _USUAL_SPREAD**2
    # Without a floor, a criterion that hardly varies would be credited with a huge weight.
    spread: Array = np.sqrt(np.where(varies, np.maximum(variance, usual * _SPREAD_FLOOR**2), usual))
    return spread


def _check_options(options: Options) -> None:
    if not isinstance(options, Sequence) or not options:
        raise InvalidInput("options must be a list of one or more maps from criterion to rating.")
    parse(_OPTIONS, options, "options")
