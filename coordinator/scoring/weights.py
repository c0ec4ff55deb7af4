"""Sets of weights: reading, scaling and comparing them."""

from collections.abc import Mapping

from coordinator.scoring.inputs import read_level, read_number, read_object
from coordinator.scoring.traits import ASPECTS, NOT_A_WEIGHT, words

Weights = Mapping[str, float]

ALIASES = {"docs": "documentation", "code": "code_quality"}
# Two splits that overlap this much count as the same.
CLOSE_ENOUGH = 0.8


def read_aspect(value: object, field: str) -> str:
    name = read_level(value, field, (*ASPECTS, *ALIASES))
    return ALIASES.get(name, name)


def read_split(value: object, field: str) -> dict[str, float]:
    """Read weights or minutes by aspect. Nothing but zeros says nothing, and gives `{}`.

    `confidence` is passed over, so that the profile's own priorities can be sent back.
    """
    split = dict.fromkeys(ASPECTS, 0.0)
    for name, amount in read_object(value, field).items():
        if name == NOT_A_WEIGHT:
            continue
        split[read_aspect(name, f"Each key of {field}")] += read_number(amount, f"{field}.{name}")
    return split if any(split.values()) else {}


def scaled(weights: Weights) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total if total else 0.0 for name, weight in weights.items()}


def overlap(one: Weights, other: Weights) -> float:
    """1 for the same split, 0 for nothing in common. Rounded, so that 0.8 is exactly 0.8."""
    theirs = scaled(other)
    return round(sum(min(share, theirs.get(name, 0)) for name, share in scaled(one).items()), 12)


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
    has, wants = aspect_shares(current), aspect_shares(wanted)
    ranked = sorted(ASPECTS, key=lambda aspect: has[aspect] - wants[aspect])
    to, source = (f"{words(a)} ({has[a]:.0%}, wanted {wants[a]:.0%})" for a in ranked[::4])
    return f"Move effort from {source} to {to}."
