"""One piece of evidence: what a person was shown, and what they did about it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StrictInt, field_validator, model_validator

from coordinator.learning.choices import MOST_CRITERIA, Choice
from coordinator.scoring.kinds import Kind
from coordinator.scoring.schemas import (
    Identifier,
    InputModel,
    Name,
    NotBlank,
    Ratings,
    Recommendation,
    ScopedIn,
    Text,
    require,
    without,
)
from coordinator.scoring.traits import FIELDS, NOT_A_WEIGHT, Key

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
MODIFICATIONS = list(LEVEL_STEPS | FOCUS_STEPS)
CORRECTION_WEIGHT = 2.0
# The field that each preference is learned from. What to confirm first is never learned.
LEARNED_FROM = {key: name for name, key in FIELDS.items() if name != "breaking_changes"}
_UNREAD_FIELDS = {
    "approved": ("reason", "approach", "options", "chosen"),
    "rejected": ("corrected", "modifications", "options", "chosen"),
    "chose": ("recommendation", "corrected", "modifications", "pattern", "reason", "approach"),
}


def _comparable(options: list[dict[str, float]]) -> list[dict[str, float]]:
    for option in options:
        option.pop(NOT_A_WEIGHT, None)
    require(2 <= len(options) <= 50, "Input should hold 2 to 50 options to choose between")
    criteria = len(set().union(*options))
    require(0 < criteria <= MOST_CRITERIA, f"Input should rate 1 to {MOST_CRITERIA} criteria")
    return options


RatedOptions = Annotated[
    list[Ratings],
    AfterValidator(_comparable),
    Field(description="Two or more, each a map from criterion to a rating. Higher is better."),
]
Modification = Annotated[str, Field(json_schema_extra={"enum": [*MODIFICATIONS]})]


class Answer(InputModel):
    """Stored evidence is read with this model too, so its rules may loosen but never tighten."""

    user_action: Literal["approved", "rejected", "chose"]
    recommendation: Recommendation = Field(
        default_factory=Recommendation, description="What the user was shown."
    )
    modifications: list[Modification] = Field(default=[], description="How they changed it.")
    corrected: Recommendation = Field(
        default_factory=Recommendation, description="The fields as they wanted them."
    )
    reason: Text = Field(default="", description="Why it was rejected.")
    approach: Text = Field(default="", description="What was tried.")
    pattern: Name = Field(default="", description="A short name for the way it was done.")
    options: RatedOptions = []
    chosen: StrictInt | None = Field(default=None, ge=0, description="The index of the one picked.")

    @model_validator(mode="before")
    @classmethod
    def _drop_unread_fields(cls, value: Any) -> Any:
        """A typed client sends every field, with blanks in those that its action does not use."""
        action = value.get("user_action") if isinstance(value, Mapping) else None
        return without(value, _UNREAD_FIELDS.get(str(action), ()))

    @field_validator("modifications", mode="before")
    @classmethod
    def _modification_names(cls, value: Any) -> list[str]:
        """Take a list of names, or a map from name to true or false."""
        require(isinstance(value, list | tuple | Mapping), "Input should be a valid list")
        known = all(name in MODIFICATIONS for name in value)
        require(known, f"Each should be one of {', '.join(MODIFICATIONS)}")
        flags = value if isinstance(value, Mapping) else dict.fromkeys(value, True)
        for name, flag in flags.items():
            require(isinstance(flag, bool), f"{name} should be true or false")
        names = [name for name, flag in flags.items() if flag]
        steps = {LEVEL_STEPS[name]: name for name in names if name in LEVEL_STEPS}
        for (moved, way), name in steps.items():
            opposite = steps.get((moved, -way))
            require(not opposite, f"Input may hold {name} or {opposite}, but not both")
        return names

    @model_validator(mode="after")
    def _has_what_its_action_needs(self) -> Self:
        for name in self.corrected.unknown_fields():
            require(False, f"corrected.{name} is not a field. Use {', '.join(FIELDS)}")
        if self.kind == Kind.CHOICE:
            require(self.options, "A choice needs options, two or more")
            in_range = self.chosen in range(len(self.options))
            require(in_range, f"chosen must be an index from 0 to {len(self.options) - 1}")
        elif self.kind == Kind.REJECTION:
            said = self.pattern_name or self.approach or self.reason or self.recommendation.given
            require(said, "A rejection needs a pattern, an approach or a reason")
        elif self.kind == Kind.APPROVAL:
            named = self.pattern or "recommendation" in self.model_fields_set
            require(named, "An approval needs recommendation, an object with what was approved")
        return self

    @cached_property
    def kind(self) -> Kind:
        if self.user_action != "approved":
            return Kind.CHOICE if self.user_action == "chose" else Kind.REJECTION
        shown = self.recommendation.given
        changed = any(shown.get(name) != value for name, value in self.corrected.given.items())
        return Kind.CORRECTION if changed or self.modifications else Kind.APPROVAL

    @cached_property
    def choice(self) -> Choice | None:
        return None if self.chosen is None else Choice(self.options, self.chosen)

    @property
    def pattern_name(self) -> str:
        return self.corrected.pattern or self.pattern or self.recommendation.pattern

    def accepted(self, name: str) -> tuple[Any, float]:
        """The value of a field that the person settled on, or None, and how much it weighs."""
        if self.kind == Kind.REJECTION:
            return None, 0
        shown = self.recommendation.given.get(name)
        value = self.corrected.given.get(name, shown)
        return value, 1 if value == shown else CORRECTION_WEIGHT

    def level_step(self, name: str) -> int:
        """Which way the modifications move a level, unless it was corrected outright."""
        if name in self.corrected.given:
            return 0
        steps = (LEVEL_STEPS[change] for change in self.modifications if change in LEVEL_STEPS)
        return sum(way for moved, way in steps if moved == name)

    @property
    def raised_aspects(self) -> list[str]:
        raised = [FOCUS_STEPS[change] for change in self.modifications if change in FOCUS_STEPS]
        return [] if self.corrected.quality_focus else raised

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
        """The form in which it is stored."""
        if self.choice:
            return {"user_action": "chose", "options": self.options, "chosen": self.chosen}
        optional = {
            "corrected": self.corrected.given,
            "modifications": self.modifications,
            "pattern": self.pattern_name,
            "reason": self.reason,
            "approach": self.approach,
        }
        content = {"user_action": self.user_action, "recommendation": self.recommendation.given}
        return content | {name: part for name, part in optional.items() if part}


class EvidenceIn(Answer, ScopedIn):
    task_id: Annotated[Identifier, NotBlank] = Field(description="The same one twice counts once.")
    title: str = Field(default="", max_length=200, description="Shown in the list of evidence.")


class PredictIn(ScopedIn):
    options: RatedOptions
