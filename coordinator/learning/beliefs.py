"""The learned profile: a pure function of the evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from coordinator.learning.choices import Weight
from coordinator.learning.confidence import SURE_ENOUGH, confidence
from coordinator.learning.criteria import estimate_criteria
from coordinator.learning.estimates import Estimate, estimate
from coordinator.learning.schemas import LEARNED_FROM, Answer
from coordinator.scoring import weights
from coordinator.scoring.kinds import Kind
from coordinator.scoring.traits import DEFAULTS, Category, Key, Pattern, Traits, pattern_key

# A value that has passed the bar stands for this many answers more, unless another displaces it.
_GRACE = 3


@dataclass(frozen=True, kw_only=True)
class Belief(Estimate):
    """`evidence` holds the numbers of the answers behind it. `held` means sure enough to use."""

    confidence: float
    evidence: tuple[int, ...]
    held: bool

    def differs_from(self, value: Any) -> bool:
        """Whether the evidence speaks against `value`, by more than noise."""
        if self.at_most:
            return bool(self.value < value)
        return not weights.alike(self.value, value, 0.9)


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


def learn(
    answers: Sequence[Answer],
    criteria: weights.Weights = DEFAULTS[Key.CRITERIA],
    numbers: Sequence[int] = (),
) -> Learned:
    """Learn from answers, oldest first. `criteria` are the ones that the person started with.

    The result names each answer by its entry in `numbers`, or else by its position.
    """
    numbered = dict(zip(numbers or range(len(answers)), answers, strict=True))
    beliefs: dict[Key, Belief] = {}
    confidences = {}
    evidence = {}
    taught: dict[Key, list[int]] = {key: [] for key in Key}
    for position, answer in numbered.items():
        for key in answer.teaches:
            taught[key].append(position)
    for category in Category:
        behind = {key: taught[key] for key in category.keys}
        positions = evidence[category] = tuple(sorted(set().union(*behind.values())))
        found, confidences[category] = _learn_category(numbered, behind, criteria)
        # Learn again without each of the last few answers, to see what had passed the bar then.
        for cut in positions[: -_GRACE - 1 : -1]:
            if all(belief.held or len(belief.evidence) <= 6 for belief in found.values()):
                break
            earlier = {key: [i for i in indices if i < cut] for key, indices in behind.items()}
            for key, was in _learn_category(numbered, earlier, criteria)[0].items():
                if was.held and weights.alike(was.value, found[key].value, weights.CLOSE_ENOUGH):
                    found[key] = replace(found[key], held=True)
        beliefs |= found
    return Learned(beliefs, confidences, evidence, *_patterns(answers))


def _learn_category(
    answers: Mapping[int, Answer], behind: Mapping[Key, list[int]], criteria: weights.Weights
) -> tuple[dict[Key, Belief], float]:
    estimates: dict[Key, Estimate] = {}
    for key, positions in behind.items():
        relevant = [answers[position] for position in positions]
        if relevant and key == Key.CRITERIA:
            choices = [answer.choice for answer in relevant if answer.choice]
            estimates[key] = estimate_criteria(choices, criteria)
        elif relevant:
            estimates[key] = estimate(relevant, LEARNED_FROM[key])

    tested = {key: e.agreement for key, e in estimates.items() if e.agreement is not None}
    overall = fmean(tested.values(), [len(behind[key]) for key in tested]) if tested else 1
    beliefs = {}
    for key, found in estimates.items():
        # What could not have conflicted is trusted as far as the rest of its category is.
        trust = confidence(len(behind[key]), tested.get(key, overall))
        beliefs[key] = Belief(
            **vars(found), confidence=trust, evidence=tuple(behind[key]), held=trust > SURE_ENOUGH
        )
    return beliefs, confidence(len(set().union(*behind.values())), overall)


def _patterns(answers: Sequence[Answer]) -> tuple[tuple[Pattern, ...], tuple[Pattern, ...]]:
    """The approved and the rejected, latest first. A rejection withdraws earlier approvals."""
    approved: dict[str, Pattern] = {}
    rejected: dict[str, Pattern] = {}
    for answer in answers:
        name = answer.pattern_name or answer.approach
        if not (key := name and pattern_key(name)):
            continue
        before = approved.pop(key, Pattern(name, 0))
        if answer.kind == Kind.REJECTION:
            was = rejected.pop(key, Pattern(name, 0))
            reason = answer.reason or was.reason
            approach = answer.approach or was.approach
            rejected[key] = Pattern(name, was.count + 1, reason, approach)
        else:
            approved[key] = Pattern(name, before.count + 1)
            if key in rejected:
                rejected[key] = replace(rejected[key], approved_since=before.count + 1)
    return tuple(reversed(approved.values())), tuple(reversed(rejected.values()))
