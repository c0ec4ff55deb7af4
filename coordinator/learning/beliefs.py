"""The learned profile: a pure function of the evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from coordinator.learning.answers import LEARNED_FROM, Answer, Kind
from coordinator.learning.choices import Weight
from coordinator.learning.confidence import SURE_ENOUGH, confidence
from coordinator.learning.criteria import learn_criteria
from coordinator.learning.estimates import Estimate, estimate
from coordinator.scoring import weights
from coordinator.scoring.traits import DEFAULTS, Category, Key, Pattern, Traits, pattern_key

# A value that has passed the bar stands for this many answers more, unless another displaces it.
_GRACE = 3


@dataclass(frozen=True)
class Belief:
    """`evidence` holds the positions of the answers behind it. `held` means sure enough to use."""

    value: Any
    confidence: float
    evidence: tuple[int, ...]
    held: bool
    at_most: bool = False
    ranges: Mapping[str, Weight] = field(default_factory=dict)

    def differs_from(self, value: Any) -> bool:
        """Whether the evidence speaks against `value`, by more than noise."""
        if self.at_most:
            return bool(self.value < value)
        if isinstance(self.value, Mapping):
            return weights.overlap(self.value, value) < 0.9
        return bool(self.value != value)


@dataclass(frozen=True)
class Learned:
    beliefs: Mapping[Key, Belief]
    confidence: Mapping[Category, float]
    evidence: Mapping[Category, tuple[int, ...]]
    approved: tuple[Pattern, ...]
    rejected: tuple[Pattern, ...]

    def ranges(self, key: Key) -> Mapping[str, Weight]:
        return self.beliefs[key].ranges if key in self.beliefs else {}

    def inferred(self) -> dict[Key, Any]:
        """The values to use where the person has set none."""
        return {
            key: belief.value
            for key, belief in self.beliefs.items()
            if belief.held and (not belief.at_most or belief.differs_from(DEFAULTS[key]))
        }

    def traits(self) -> Traits:
        values = self.inferred()
        return Traits(values, frozenset(values), self.rejected)


def learn(answers: Sequence[Answer], criteria: weights.Weights = DEFAULTS[Key.CRITERIA]) -> Learned:
    """Learn from answers, oldest first. `criteria` are the ones that the person started with."""
    beliefs: dict[Key, Belief] = {}
    sureness, evidence = {}, {}
    taught: dict[Key, list[int]] = {key: [] for key in Key}
    for position, answer in enumerate(answers):
        for key in answer.teaches:
            taught[key].append(position)
    for category in Category:
        behind = {key: taught[key] for key in category.keys}
        positions = evidence[category] = tuple(sorted(set().union(*behind.values())))
        found, sureness[category] = _learn_category(answers, behind, criteria)
        for cut in positions[: -_GRACE - 1 : -1]:
            if all(b.held or len(b.evidence) <= 6 for b in found.values()):
                break
            earlier = {key: [i for i in indices if i < cut] for key, indices in behind.items()}
            for key, was in _learn_category(answers, earlier, criteria)[0].items():
                if was.held and _alike(was.value, found[key].value):
                    found[key] = replace(found[key], held=True)
        beliefs |= found
    return Learned(beliefs, sureness, evidence, *_patterns(answers))


def _learn_category(
    answers: Sequence[Answer], behind: Mapping[Key, list[int]], criteria: weights.Weights
) -> tuple[dict[Key, Belief], float]:
    estimates: dict[Key, Estimate] = {}
    for key, positions in behind.items():
        relevant = [answers[position] for position in positions]
        if relevant and key == Key.CRITERIA:
            learned = learn_criteria([a.choice for a in relevant if a.choice], criteria)
            shares = weights.rounded({name: w.share for name, w in learned.weights.items()})
            estimates[key] = Estimate(shares, learned.agreement, ranges=learned.weights)
        elif relevant:
            estimates[key] = estimate(relevant, LEARNED_FROM[key])

    tested = {key: e.agreement for key, e in estimates.items() if e.agreement is not None}
    overall = fmean(tested.values(), [len(behind[key]) for key in tested]) if tested else 1
    beliefs = {}
    for key, found in estimates.items():
        # What could not have conflicted is trusted as far as the rest of its category is.
        sure = confidence(len(behind[key]), tested.get(key, overall))
        held = sure > SURE_ENOUGH
        beliefs[key] = Belief(
            found.value, sure, tuple(behind[key]), held, found.at_most, found.ranges
        )
    return beliefs, confidence(len(set().union(*behind.values())), overall)


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, Mapping):
        return weights.overlap(one, other) >= weights.CLOSE_ENOUGH
    return bool(one == other)


def _patterns(answers: Sequence[Answer]) -> tuple[tuple[Pattern, ...], tuple[Pattern, ...]]:
    """The approved and the rejected, latest first. A rejection withdraws earlier approvals."""
    approved: dict[str, Pattern] = {}
    rejected: dict[str, Pattern] = {}
    for answer in answers:
        name = answer.pattern or answer.approach
        if not (key := name and pattern_key(name)):
            continue
        before = approved.pop(key, Pattern(name, 0))
        if answer.kind == Kind.REJECTION:
            was = rejected.pop(key, Pattern(name, 0))
            reason, approach = answer.reason or was.reason, answer.approach or was.approach
            rejected[key] = Pattern(name, was.count + 1, reason, approach)
        else:
            approved[key] = Pattern(name, before.count + 1)
            if key in rejected:
                rejected[key] = replace(rejected[key], approved_since=before.count + 1)
    return tuple(reversed(approved.values())), tuple(reversed(rejected.values()))
