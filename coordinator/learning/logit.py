"""A Bayesian multinomial logit with positive weights.

The unknowns are the logarithms of the weights. The posterior's mode and curvature place the
draws, and importance weights correct them, so the draws stay useful however narrow a long
history makes the posterior.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

# The prior on a log-weight is a part that all criteria share (how decisive the person is) plus
# a part of its own (how much they care about this one).
LOG_MEAN = -0.6
SHARED_DEVIATION = 0.7
OWN_DEVIATION = 1.3
# The share of answers taken to be slips. It bounds what one odd answer can do.
LAPSE = 0.02

_DRAWS = 2048
_FEWEST_DRAWS = 512
_TAIL_DEGREES = 8
_BLOCK = 32


@dataclass(frozen=True)
class Group:
    """The choices that had one number of options, on the criteria that differ in any of them."""

    positions: Indices
    columns: Indices
    gaps: Array  # (option, choice, criterion)


@dataclass(frozen=True)
class Observations:
    """Choices as arrays, oldest first, with a row for each option."""

    gaps: Array  # (option, criterion): the option's ratings less the chosen option's
    sizes: Indices  # How many options each choice had.

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def criteria(self) -> int:
        return int(self.gaps.shape[1])

    @property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def groups(self) -> list[Group]:
        """Fitted one by one, so that a single wide choice does not make all the others wide."""
        groups = []
        for size in np.unique(self.sizes):
            positions = np.flatnonzero(self.sizes == size)
            gaps = self.gaps[self.starts[positions] + np.arange(size)[:, None]]
            columns = np.flatnonzero(gaps.any(axis=(0, 1)))
            groups.append(Group(positions, columns, gaps.take(columns, axis=2)))
        return groups

    def latest(self, count: int) -> "Observations":
        start = max(len(self) - count, 0)
        return Observations(self.gaps[self.sizes[:start].sum() :], self.sizes[start:])


@dataclass(frozen=True)
class Modes:
    """Laplace approximations, one for each stretch of the history."""

    centres: Array
    precisions: Array
    log_evidence: Array


def find_modes(seen: Observations, stretches: Array) -> Modes:
    """Fit every stretch at once. `stretches` has a row of ones and zeros for each."""
    mean, prior = _prior(seen.criteria)
    centres = np.tile(mean, (len(stretches), 1))
    height, slope, curvature = _log_posterior(seen, stretches, centres)
    # Newton's method, damped for each stretch: a step that goes downhill is retried shorter.
    step_size = np.ones(len(stretches))
    for _ in range(40):
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        if (step_size * (step * slope).sum(axis=1)).max() < 0.01:
            break
        step *= (step_size / np.maximum(np.abs(step).max(axis=1), 1))[:, None]
        new_height, new_slope, new_curvature = _log_posterior(seen, stretches, centres + step)
        better = new_height >= height
        centres[better] += step[better]
        height[better] = new_height[better]
        slope[better] = new_slope[better]
        curvature[better] = new_curvature[better]
        step_size = np.where(better, np.minimum(step_size * 2, 1), step_size / 4)
    volume = np.linalg.slogdet(prior)[1] - np.linalg.slogdet(curvature)[1]
    return Modes(centres, curvature, height + volume / 2)


def sample(seen: Observations, centre: Array, precision: Array) -> tuple[Array, Array]:
    """Return draws of the weights, and the probability of each."""
    # A long history has a nearly normal posterior, which fewer draws describe.
    count = _DRAWS if len(seen) <= 100 else _FEWEST_DRAWS
    noise, log_proposal = _noise(seen.criteria, count)
    logs = np.clip(centre + noise @ np.linalg.inv(np.linalg.cholesky(precision)), -20, 20)
    draws = np.exp(logs)
    mean, prior = _prior(seen.criteria)
    log_mass = -(((logs - mean) @ prior) * (logs - mean)).sum(axis=1) / 2 - log_proposal
    for group in seen.groups:
        weights = draws[:, group.columns].T
        for start in range(0, len(group.positions), _BLOCK):
            total = _exp(group.gaps[:, start : start + _BLOCK] @ weights).sum(axis=0)
            log_mass += np.log((1 - LAPSE) / total + LAPSE / len(group.gaps)).sum(axis=0)
    mass = np.exp(log_mass - log_mass.max())
    # Truncated importance sampling: no single lucky draw may speak for the whole posterior.
    mass = np.minimum(mass, mass.mean() * np.sqrt(count))
    return draws, mass / mass.sum()


def predict(draws: Array, mass: Array, ratings: Array) -> Array:
    utility = ratings @ draws.T
    odds = np.exp(utility - utility.max(axis=0))
    shares: Array = (odds / odds.sum(axis=0) * mass).sum(axis=1)
    shares *= (1 - LAPSE) / shares.sum()
    return shares + LAPSE / len(ratings)


def _log_posterior(
    seen: Observations, stretches: Array, centres: Array
) -> tuple[Array, Array, Array]:
    """The log posterior at `centres`, its gradient, and a positive definite curvature."""
    mean, prior = _prior(seen.criteria)
    weights = np.exp(centres)
    height = np.zeros(len(centres))
    slope = np.zeros_like(centres)
    curvature = np.zeros((*centres.shape, seen.criteria))
    for group in seen.groups:
        columns = group.columns
        part = _log_likelihood(group.gaps, stretches[:, group.positions], weights[:, columns])
        height += part[0]
        slope[:, columns] += part[1]
        curvature[:, columns[:, None], columns] += part[2]
    pull = (centres - mean) @ prior
    return height - (pull * (centres - mean)).sum(axis=1) / 2, slope - pull, curvature + prior


def _log_likelihood(gaps: Array, stretches: Array, weights: Array) -> tuple[Array, Array, Array]:
    """One group's share of the height, the gradient and the curvature."""
    options, choices, criteria = gaps.shape
    odds = _exp(gaps @ weights.T)
    total = odds.sum(axis=0)
    deliberate = (1 - LAPSE) / total
    likelihood = deliberate + LAPSE / options
    height = (np.log(likelihood).T * stretches).sum(axis=1)
    trust = (deliberate / likelihood).T * stretches
    shares = (odds / total).transpose(2, 0, 1)
    expected = (shares.transpose(2, 0, 1) @ gaps.transpose(1, 0, 2)).transpose(1, 0, 2)
    trusted = expected * trust[..., None]
    slope = -trusted.sum(axis=1) * weights
    flat = gaps.reshape(options * choices, criteria)
    curvature = np.empty((*weights.shape, criteria))
    for row, share in enumerate(shares):
        spread = (flat.T * (share * trust[row]).ravel()) @ flat
        curvature[row] = spread - trusted[row].T @ expected[row]
    return height, slope, curvature * weights[:, :, None] * weights[:, None, :]


def _exp(values: Array) -> Array:
    result: Array = np.exp(np.clip(values, -60, 60))
    return result


@lru_cache(maxsize=64)
def _prior(criteria: int) -> tuple[Array, Array]:
    # More criteria share the same attention, so each one's weight is expected to be smaller.
    mean = np.full(criteria, LOG_MEAN - np.log(criteria / 6) / 2)
    covariance = OWN_DEVIATION**2 * np.eye(criteria) + SHARED_DEVIATION**2
    return mean, np.asarray(np.linalg.inv(covariance), dtype=np.float64)


@lru_cache(maxsize=64)
def _noise(criteria: int, count: int) -> tuple[Array, Array]:
    """Seeded, mirrored draws from Student's t, and their log density up to a constant."""
    # RandomState's stream is frozen, so a new numpy gives the same predictions.
    random = np.random.RandomState(0)
    half = random.standard_normal((count // 2, criteria))
    half = half @ np.linalg.inv(np.linalg.cholesky(half.T @ half / len(half))).T
    half *= np.sqrt(_TAIL_DEGREES / random.chisquare(_TAIL_DEGREES, (len(half), 1)))
    noise = np.concatenate([half, -half])
    distance = (noise**2).sum(axis=1) / _TAIL_DEGREES
    return noise, -(_TAIL_DEGREES + criteria) / 2 * np.log1p(distance)
