"""What a profile says about a person: its keys, their values and their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, get_args


class Category(StrEnum):
    STYLE = "coding_style"
    QUALITY = "quality_priorities"
    WORKFLOW = "workflow"
    COMMUNICATION = "communication"
    DECISION = "decision"

    @property
    def keys(self) -> list["Key"]:
        return [key for key in Key if key.category == self]


class Key(StrEnum):
    VERBOSITY = "coding_style.verbosity"
    COMMENTS = "coding_style.comment_level"
    DOCUMENTATION = "coding_style.documentation_level"
    PRIORITIES = "quality_priorities.weights"
    AUTO_FIX = "workflow.auto_fix_threshold"
    CONFIRMATIONS = "workflow.confirmations_required"
    PARALLEL = "workflow.parallel_execution"
    QUALITY_BAR = "workflow.quality_threshold"
    DETAIL = "communication.detail_level"
    DEPTH = "communication.technical_depth"
    EXPLANATION = "communication.explanation_preference"
    CRITERIA = "decision.criteria"

    @property
    def category(self) -> Category:
        return Category(self.value.partition(".")[0])

    @property
    def short(self) -> str:
        return self.value.partition(".")[2]


# The profile's JSON puts `confidence` among the weights, so no weight may have that name.
NOT_A_WEIGHT = "confidence"
ASPECTS = ("tests", "documentation", "code_quality", "performance", "security")
CONFIRMATION_KINDS = (
    "breaking_changes",
    "security_fixes",
    "major_refactoring",
    "dependency_updates",
)
Verbosity = Literal["concise", "balanced", "verbose"]
CommentLevel = Literal["minimal", "moderate", "extensive"]
DocumentationLevel = Literal["minimal", "standard", "comprehensive"]
DetailLevel = Literal["brief", "balanced", "detailed"]
TechnicalDepth = Literal["low", "medium", "high"]
Explanation = Literal["minimal", "when_needed", "always"]
LEVELS: Mapping[Key, tuple[str, ...]] = {
    Key.VERBOSITY: get_args(Verbosity),
    Key.COMMENTS: get_args(CommentLevel),
    Key.DOCUMENTATION: get_args(DocumentationLevel),
    Key.DETAIL: get_args(DetailLevel),
    Key.DEPTH: get_args(TechnicalDepth),
    Key.EXPLANATION: get_args(Explanation),
}
# Each field of a recommendation that is scored, and the preference that it is held against.
FIELDS = {
    "verbosity": Key.VERBOSITY,
    "comment_level": Key.COMMENTS,
    "doc_level": Key.DOCUMENTATION,
    "quality_focus": Key.PRIORITIES,
    "auto_fix_confidence": Key.AUTO_FIX,
    "breaking_changes": Key.CONFIRMATIONS,
    "parallel_safe": Key.PARALLEL,
    "expected_quality": Key.QUALITY_BAR,
    "detail_level": Key.DETAIL,
    "technical_depth": Key.DEPTH,
    "needs_explanation": Key.EXPLANATION,
}
DEFAULTS: Mapping[Key, Any] = {
    **{key: levels[1] for key, levels in LEVELS.items()},
    Key.PRIORITIES: dict.fromkeys(ASPECTS, 0.2),
    Key.AUTO_FIX: 0.9,
    Key.CONFIRMATIONS: list(CONFIRMATION_KINDS[:2]),
    Key.PARALLEL: True,
    Key.QUALITY_BAR: 80,
    Key.CRITERIA: dict.fromkeys(("growth", "profit", "safety", "speed", "wellbeing"), 0.2),
}


@dataclass(frozen=True)
class Pattern:
    """A named way of doing things, and how often it met with the same answer."""

    pattern: str
    count: int
    reason: str = ""
    approach: str = ""
    approved_since: int = 0


@dataclass(frozen=True)
class Traits:
    """What scoring needs to know of a person. A key that is left out has its default."""

    values: Mapping[Key, Any] = field(default_factory=dict)
    inferred: frozenset[Key] = frozenset()
    rejected: tuple[Pattern, ...] = ()

    def __getitem__(self, key: Key) -> Any:
        return self.values.get(key, DEFAULTS[key])

    def inferred_among(self, *keys: Key) -> tuple[str, ...]:
        return tuple(key.value for key in Key if key in keys and key in self.inferred)

    def rejection_of(self, pattern: str) -> Pattern | None:
        wanted = pattern_key(pattern)
        return next((past for past in self.rejected if pattern_key(past.pattern) == wanted), None)


def pattern_key(pattern: str) -> str:
    """`God object` and `god_object` are one pattern."""
    return " ".join(pattern.casefold().replace("_", " ").replace("-", " ").split())


def auto_fix_stance(threshold: float) -> str:
    if threshold >= 0.95:
        return "conservative"
    return "balanced" if threshold >= 0.9 else "aggressive"


def words(name: str) -> str:
    return name.replace("_", " ")
