"""Sets of weights: scaling, comparing and describing them."""

from collections.abc import Mapping
from typing import Any

from coordinator.scoring.traits import ASPECTS, words

Weights = Mapping[str, float]

# Two splits that overlap this much count as the same.
CLOSE_ENOUGH = 0.8


def scaled(weights: Weights) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total if total else 0.0 for name, weight in weights.items()}


def overlap(one: Weights, other: Weights) -> float:
    """1 for the same split, 0 for nothing in common. Rounded, so that 0.8 is exactly 0.8."""
    theirs = scaled(other)
    return round(sum(min(share, theirs.get(name, 0)) for name, share in scaled(one).items()), 12)


def alike(one: Any, other: Any, least_overlap: float) -> bool:
    """Learned weights shift with every answer, so nearly the same counts as the same."""
    return overlap(one, other) >= least_overlap if isinstance(one, Mapping) else one == other


def rounded(weights: Weights, digits: int = 4) -> dict[str, float]:
    return {name: round(share, digits) for name, share in scaled(weights).items()}


def aspect_shares(weights: Weights) -> dict[str, float]:
    """Shares for all five aspects, in their usual order."""
    return scaled({aspect: weights.get(aspect, 0) for aspect in ASPECTS})


def describe(weights: Weights) -> str:
    ranked = sorted(scaled(weights).items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{words(name)} {share:.0%}" for name, share in ranked if share)


def describe_shift(current: Weights, wanted: Weights) -> str:
    """The one move that closes most of the gap between two splits of the five aspects."""
    has = aspect_shares(current)
    wants = aspect_shares(wanted)
    ranked = sorted(ASPECTS, key=lambda aspect: has[aspect] - wants[aspect])
    told = {name: f"{words(name)} ({has[name]:.0%}, wanted {wants[name]:.0%})" for name in ASPECTS}
    return f"Move effort from {told[ranked[-1]]} to {told[ranked[0]]}."
