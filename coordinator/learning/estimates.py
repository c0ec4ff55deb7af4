"""What a run of answers says about one preference, with recent answers counting most."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coordinator.learning.choices import Weight
from coordinator.learning.confidence import beyond_chance
from coordinator.learning.schemas import CORRECTION_WEIGHT, Answer
from coordinator.scoring import weights
from coordinator.scoring.traits import ASPECTS, DEFAULTS, FIELDS, LEVELS, Key

HALF_LIFE = 8
# An answer this far back answer_weights under half a percent of the latest.
MEMORY = 64
_THRESHOLD_MEMORY = 20
_FOCUS_STEP = 0.15
# About half of all random splits come close enough to their own centre.
_FOCUS_CHANCE = 0.5


@dataclass(frozen=True)
class Estimate:
    """`agreement` is None where the answers could not have conflicted.

    `at_most` marks a threshold known only from above: accepting 0.97 does not refuse 0.92.
    """

    value: Any
    agreement: float | None
    at_most: bool = False
    ranges: Mapping[str, Weight] = field(default_factory=dict)


def estimate(answers: Sequence[Answer], name: str) -> Estimate:
    """`answers` all bear on the field, and come oldest first."""
    answers = answers[-MEMORY:]
    match name:
        case "quality_focus":
            return _focus(answers)
        case "auto_fix_confidence" | "expected_quality":
            return _threshold(answers[-_THRESHOLD_MEMORY:], name)
        case "needs_explanation":
            return _explanation(answers)
    return _vote(answers, name)


def _recency(count: int) -> list[float]:
    return [0.5 ** (age / HALF_LIFE) for age in reversed(range(count))]


def _vote(answers: Sequence[Answer], name: str) -> Estimate:
    """Each answer backs the levels that it allows: "more than concise" allows two."""
    levels: tuple[Any, ...] = LEVELS.get(FIELDS[name], (True, False))
    total: dict[tuple[Any, ...], float] = defaultdict(float)
    squares: dict[tuple[Any, ...], float] = defaultdict(float)
    for answer, recency in zip(answers, _recency(len(answers)), strict=True):
        value, weight = answer.accepted(name)
        allowed = (value,)
        if way := answer.level_step(name):
            start = levels.index(value or DEFAULTS[FIELDS[name]])
            allowed = levels[start::way][1:] or levels[start::way]
            weight = CORRECTION_WEIGHT
        total[allowed] += weight * recency
        squares[allowed] += (weight * recency) ** 2

    def support(level: Any) -> tuple[float, float]:
        backing = sum(weight for allowed, weight in total.items() if level in allowed)
        # Between levels that are allowed alike, the smaller step wins.
        return round(backing, 9), sum(w for allowed, w in total.items() if allowed[0] == level)

    agreed = by_chance = pairs = 0.0
    for one in total:
        for other in total:
            mass = total[one] * total[other] - (squares[one] if one == other else 0)
            pairs += mass
            agreed += mass * bool(set(one) & set(other))
            by_chance += mass * min(len(one) * len(other) / len(levels), 1)
    testable = pairs - by_chance > 1e-9
    agreement = beyond_chance(agreed, by_chance, pairs) if testable else None
    return Estimate(max(levels, key=support), agreement)


def _explanation(answers: Sequence[Answer]) -> Estimate:
    """Taking explanations only sometimes is no conflict: it is what "when needed" means."""
    values, answer_weights = zip(*(a.accepted("needs_explanation") for a in answers), strict=True)
    if len(answers) > 5 and min(sum(values), len(values) - sum(values)) == 1:
        return Estimate("always" if sum(values) > 1 else "minimal", None)
    share = np.average(values, weights=np.multiply(answer_weights, _recency(len(answers))))
    return Estimate("always" if share > 0.8 else "minimal" if share < 0.2 else "when_needed", None)


def _threshold(answers: Sequence[Answer], name: str) -> Estimate:
    """Accepting a value puts the threshold at or under it. Only a correction can raise it."""
    accepted = []
    demanded = []
    for answer, recency in zip(answers, _recency(len(answers)), strict=True):
        value, weight = answer.accepted(name)
        accepted.append((value, weight * recency))
        if value > answer.recommendation.given.get(name, -1):
            demanded.append((value, weight * recency))
    values = sorted(value for value, _ in accepted)
    if len(demanded) < 2:
        # The second lowest, so that one odd approval does not lower the bar.
        return Estimate(_readable(values[min(1, len(values) - 1)], name), None, at_most=True)

    def conflict(bar: float) -> float:
        under = sum(weight for value, weight in accepted if value < bar)
        return float(under + sum(weight for value, weight in demanded if value > bar))

    best = min(values, key=conflict)
    everything = sum(weight for _, weight in accepted + demanded)
    agreement = beyond_chance(everything - conflict(best), everything / 2, everything)
    return Estimate(_readable(best, name), agreement)


def _readable(threshold: float, name: str) -> float:
    """A thousandth of the scale, rounded down so that the value that set it still passes."""
    steps = 10 if name == "expected_quality" else 1000
    return math.floor(round(threshold * steps, 9)) / steps


def _focus(answers: Sequence[Answer]) -> Estimate:
    """The geometric median of the splits that were wanted, which an odd one barely moves."""
    so_far: Mapping[str, float] = DEFAULTS[Key.PRIORITIES]
    wanted = []
    answer_weights = []
    for answer in answers:
        focus, weight = answer.accepted("quality_focus")
        split = weights.aspect_shares(focus or so_far)
        if raised := answer.raised_aspects:
            split = _step(split, raised, so_far)
            weight = CORRECTION_WEIGHT
        wanted.append(split)
        answer_weights.append(weight)
        so_far = {a: so_far[a] + (split[a] - so_far[a]) * weight / HALF_LIFE for a in ASPECTS}

    points = np.array([[split[aspect] for aspect in ASPECTS] for split in wanted])
    mass = np.multiply(answer_weights, _recency(len(answers)))
    centre = mass @ points / mass.sum()
    for _ in range(40):  # Weiszfeld's iteration, since the median has no closed form.
        pull = mass / np.maximum(np.linalg.norm(points - centre, axis=1), 1e-9)
        centre = pull @ points / pull.sum()
    found = weights.rounded(dict(zip(ASPECTS, centre.tolist(), strict=True)))

    def agrees(answer: Answer, split: weights.Weights) -> bool:
        if raised := answer.raised_aspects:
            shown = weights.scaled(answer.recommendation.quality_focus or DEFAULTS[Key.PRIORITIES])
            return sum(found[name] - shown[name] for name in raised) > -1e-3
        return weights.overlap(split, found) >= weights.CLOSE_ENOUGH

    agreed = np.average(list(map(agrees, answers, wanted)), weights=mass)
    low, high = np.quantile(points, [0.1, 0.9], axis=0, weights=mass, method="inverted_cdf")
    ranges = {a: Weight(found[a], float(low[i]), float(high[i])) for i, a in enumerate(ASPECTS)}
    return Estimate(found, beyond_chance(float(agreed), _FOCUS_CHANCE, 1), ranges=ranges)


def _step(split: weights.Weights, raised: list[str], so_far: weights.Weights) -> dict[str, float]:
    """Asking for more of something never counts as asking for less than was believed."""
    start = split if sum(split[name] - so_far[name] for name in raised) >= -_FOCUS_STEP else so_far
    step = _FOCUS_STEP / len(raised)
    moved = {name: start[name] * (1 - _FOCUS_STEP) + step * (name in raised) for name in ASPECTS}
    return moved if sum(moved[name] - so_far[name] for name in raised) >= 0 else dict(so_far)
