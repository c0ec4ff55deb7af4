"""Weighing "this person has not changed" against "they changed so many choices ago".

Forgetting at a fixed rate would make a steady person's thousandth choice no easier to predict
than their fiftieth. Here old choices are dropped only as far as the recent ones contradict them.
"""

import numpy as np

from coordinator.learning.logit import Array, Observations, find_modes, sample

# The prior chance that a taste changes between one choice and the next.
HAZARD = 0.004
_AGES = (4, 7, 11, 16, 24, 36, 60, 120, 300)
_SHORTEST_PAST = 5
_NEGLIGIBLE = 0.03


def current_draws(seen: Observations) -> tuple[Array, Array]:
    """Return draws of the weights that the person has now, and the probability of each."""
    ages = [age for age in _AGES if age <= len(seen) - _SHORTEST_PAST]
    lengths = np.array([*ages, len(seen)])
    recent = (np.arange(len(seen))[::-1] < lengths[:, None]).astype(np.float64)
    modes = find_modes(seen, np.concatenate([recent, 1 - recent[:-1]]))

    log_belief = modes.log_evidence[: len(lengths)].copy()
    # Each age stands for all the moments since the age before it.
    log_belief[:-1] += modes.log_evidence[len(lengths) :] + np.log(HAZARD * np.diff([0, *ages]))
    belief = np.exp(log_belief - log_belief.max())
    belief /= belief.sum()

    kept = np.flatnonzero(belief >= _NEGLIGIBLE)
    if lengths[kept[-1]] < len(seen):
        # The person surely changed. That change may hide a later one, so look again after it.
        return current_draws(seen.latest(lengths[kept[-1]]))
    parts = [sample(seen.latest(lengths[i]), modes.centres[i], modes.precisions[i]) for i in kept]
    mass = np.concatenate([belief[i] * mass for i, (_, mass) in zip(kept, parts, strict=True)])
    return np.concatenate([draws for draws, _ in parts]), mass / mass.sum()
