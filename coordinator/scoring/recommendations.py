"""A recommendation, as a planner describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from coordinator.scoring import inputs
from coordinator.scoring.traits import LEVELS, Key
from coordinator.scoring.weights import read_split
from preferences.base.text import clean_line

# Each field that is scored, and the preference that it is held against.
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
FLAGS = ("breaking_changes", "parallel_safe", "needs_explanation")
HIGHEST = {"auto_fix_confidence": 1, "expected_quality": 100}
_ALIASES = {"documentation_level": "doc_level"}


@dataclass(frozen=True)
class Recommendation:
    fields: Mapping[str, Any] = field(default_factory=dict)
    id: str | int | None = None
    pattern: str = ""
    ignored: tuple[str, ...] = ()


def read_recommendation(value: object, where: str = "recommendation") -> Recommendation:
    """A null is a field left out. Fields that are not scored are listed, to show up a typo."""
    given = {k: v for k, v in inputs.read_object(value, where).items() if v is not None}
    identifier = given.pop("id", None)
    pattern = inputs.read_text(given.pop("pattern", ""), f"{where}.pattern", longest=200)
    fields, ignored = {}, []
    for name, content in given.items():
        known = _ALIASES.get(name, name)
        if known not in FIELDS:
            ignored.append(clean_line(name[:100]))
        elif (read := _read_field(known, content, f"{where}.{name}")) != {}:
            fields[known] = read
    if identifier is not None:
        identifier = read_identifier(identifier, f"{where}.id")
    return Recommendation(fields, identifier, pattern, tuple(ignored))


def read_recommendations(value: object) -> list[Recommendation]:
    items = inputs.read_list(value, "recommendations", longest=5000)
    return [read_recommendation(item, f"recommendations[{i}]") for i, item in enumerate(items)]


def read_identifier(value: object, where: str) -> str | int:
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**63:
        return value
    if not isinstance(value, str):
        raise inputs.refuse(where, "text or a whole number", value)
    return inputs.read_text(value, where, longest=200)


def _read_field(name: str, value: object, where: str) -> object:
    if name == "quality_focus":
        return read_split(value, where)
    if name in FLAGS:
        return inputs.read_boolean(value, where)
    if name in HIGHEST:
        return inputs.read_number(value, where, highest=HIGHEST[name])
    return inputs.read_level(value, where, LEVELS[FIELDS[name]])
