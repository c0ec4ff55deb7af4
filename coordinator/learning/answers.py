"""One piece of evidence: what a person was shown, and what they did about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from coordinator.learning.choices import MOST_CRITERIA, Choice
from coordinator.scoring import inputs
from coordinator.scoring.inputs import InvalidInput
from coordinator.scoring.recommendations import FIELDS, read_recommendation
from coordinator.scoring.traits import NOT_A_WEIGHT, Key

# The field that each modification moves, and which way.
LEVEL_STEPS = {
    "increased_verbosity": ("verbosity", 1),
    "reduced_verbosity": ("verbosity", -1),
    "added_documentation": ("doc_level", 1),
    "added_comments": ("comment_level", 1),
    "removed_comments": ("comment_level", -1),
}
FOCUS_STEPS = {
    "added_more_tests": "tests",
    "added_documentation": "documentation",
    "improved_code_quality": "code_quality",
    "improved_performance": "performance",
    "improved_security": "security",
}
MODIFICATIONS = tuple({**LEVEL_STEPS, **FOCUS_STEPS})
ACTIONS = ("approved", "rejected", "chose")
CORRECTION_WEIGHT = 2.0
# The field that each preference is learned from. What to confirm first is never learned.
LEARNED_FROM: Mapping[Key, str] = {
    key: name for name, key in FIELDS.items() if key != Key.CONFIRMATIONS
}


class Kind(StrEnum):
    APPROVAL = "approval"
    CORRECTION = "correction"
    REJECTION = "rejection"
    CHOICE = "choice"


@dataclass(frozen=True)
class Answer:
    kind: Kind
    recommended: Mapping[str, Any] = field(default_factory=dict)
    corrected: Mapping[str, Any] = field(default_factory=dict)
    modifications: tuple[str, ...] = ()
    pattern: str = ""
    reason: str = ""
    approach: str = ""
    choice: Choice | None = None

    def accepted(self, name: str) -> tuple[Any, float]:
        """The value of a field that the person settled on, or None, and how much it weighs."""
        if self.kind == Kind.REJECTION:
            return None, 0
        value = self.corrected.get(name, self.recommended.get(name))
        return value, 1 if value == self.recommended.get(name) else CORRECTION_WEIGHT

    def level_step(self, name: str) -> int:
        """Which way the modifications move a level, unless it was corrected outright."""
        steps = (LEVEL_STEPS[m] for m in self.modifications if m in LEVEL_STEPS)
        return 0 if name in self.corrected else sum(way for moved, way in steps if moved == name)

    @property
    def raised_aspects(self) -> list[str]:
        raised = [FOCUS_STEPS[m] for m in self.modifications if m in FOCUS_STEPS]
        return [] if "quality_focus" in self.corrected else raised

    @cached_property
    def teaches(self) -> frozenset[Key]:
        if self.choice:
            return frozenset({Key.CRITERIA})
        return frozenset(
            key
            for key, name in LEARNED_FROM.items()
            if self.accepted(name)[0] is not None
            or (self.raised_aspects if key == Key.PRIORITIES else self.level_step(name))
        )

    def as_json(self) -> dict[str, Any]:
        """The form that `read_answer` reads back."""
        if self.choice:
            options = [dict(option) for option in self.choice.options]
            return {"user_action": "chose", "options": options, "chosen": self.choice.chosen}
        parts = {
            "corrected": dict(self.corrected),
            "modifications": list(self.modifications),
            "pattern": self.pattern,
            "reason": self.reason,
            "approach": self.approach,
        }
        return {
            "user_action": "rejected" if self.kind == Kind.REJECTION else "approved",
            "recommendation": dict(self.recommended),
            **{name: part for name, part in parts.items() if part},
        }


def read_answer(value: object) -> Answer:
    given = {k: v for k, v in inputs.read_object(value, "evidence").items() if v is not None}
    action = inputs.read_level(given.get("user_action"), "user_action", ACTIONS)
    if action == "chose":
        chosen: Any = given.get("chosen")
        return Answer(Kind.CHOICE, choice=Choice(read_options(given.get("options")), chosen))

    def text(name: str, longest: int = 2000) -> str:
        return inputs.read_text(given.get(name, ""), name, longest=longest)

    shown = read_recommendation(given.get("recommendation", {}))
    pattern = text("pattern", 200) or shown.pattern
    if action == "rejected":
        reason, approach = text("reason"), text("approach")
        if not (pattern or approach or reason or shown.fields):
            raise InvalidInput("A rejection needs a pattern, an approach or a reason.")
        return Answer(
            Kind.REJECTION, shown.fields, pattern=pattern, reason=reason, approach=approach
        )

    corrected = read_recommendation(given.get("corrected", {}), "corrected")
    if corrected.ignored:
        raise InvalidInput(
            f"corrected.{corrected.ignored[0]} is not a field. Use {', '.join(FIELDS)}."
        )
    modifications = _read_modifications(given.get("modifications", []))
    changed = modifications or any(shown.fields.get(k) != v for k, v in corrected.fields.items())
    if not (changed or pattern or "recommendation" in given):
        raise InvalidInput("An approval needs recommendation, an object with what was approved.")
    kind = Kind.CORRECTION if changed else Kind.APPROVAL
    return Answer(kind, shown.fields, corrected.fields, modifications, corrected.pattern or pattern)


def _read_modifications(value: object) -> tuple[str, ...]:
    """A list of names, or a map from name to true or false."""
    if isinstance(value, Mapping):
        flags = inputs.read_object(value, "modifications")
    else:
        listed = inputs.read_list(value, "modifications", longest=100)
        flags = {inputs.read_level(n, "Each of modifications", MODIFICATIONS): True for n in listed}
    names = tuple(
        name
        for name, flag in flags.items()
        if inputs.read_level(name, "Each of modifications", MODIFICATIONS)
        and inputs.read_boolean(flag, f"modifications.{name}")
    )
    for name, (moved, way) in LEVEL_STEPS.items():
        opposite = next((other for other in names if LEVEL_STEPS.get(other) == (moved, -way)), None)
        if name in names and opposite:
            raise InvalidInput(f"modifications may hold {name} or {opposite}, but not both.")
    return names


def read_options(value: object) -> list[dict[str, float]]:
    listed = inputs.read_list(value, "options", longest=50)
    options = [inputs.read_ratings(option, f"options[{i}]") for i, option in enumerate(listed)]
    for option in options:
        option.pop(NOT_A_WEIGHT, None)
    if len(options) < 2:
        raise InvalidInput("options must hold at least two options to choose between.")
    if not 0 < len(set().union(*options)) <= MOST_CRITERIA:
        raise InvalidInput(f"options must be rated on 1 to {MOST_CRITERIA} criteria.")
    return options
