"""Warnings for work in progress that is drifting from a person's style or priorities."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from coordinator.scoring import weights
from coordinator.scoring.fit import score
from coordinator.scoring.inputs import read_object, unknown_names
from coordinator.scoring.recommendations import FIELDS, Recommendation, read_recommendation
from coordinator.scoring.traits import Category, Key, Traits


@dataclass(frozen=True)
class Execution:
    style: Mapping[str, str] = field(default_factory=dict)
    time_spent: Mapping[str, float] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drift:
    type: Literal["style_deviation", "priority_deviation"]
    severity: Literal["low", "medium"]
    message: str
    suggestion: str
    inferred_used: tuple[str, ...]


def read_execution(value: object) -> Execution:
    given = {k: v for k, v in read_object(value, "execution").items() if v is not None}
    style = read_recommendation(given.get("code_style_analysis", {}), "code_style_analysis")
    assessed = {k: v for k, v in style.fields.items() if FIELDS[k].category == Category.STYLE}
    return Execution(
        assessed,
        weights.read_split(given.get("time_spent", {}), "time_spent"),
        unknown_names(given, ("code_style_analysis", "time_spent"), "execution")
        + unknown_names((*style.fields, *style.ignored), assessed, "code_style_analysis"),
    )


def monitor(execution: Execution, traits: Traits) -> list[Drift]:
    warnings = []
    style = score(Recommendation(execution.style), traits)
    if style.alignment_score is not None and style.alignment_score < 100 * weights.CLOSE_ENOUGH:
        warnings.append(
            Drift(
                "style_deviation",
                "low",
                f"The code matches {style.alignment_score:.0f}% of your style.",
                " ".join(change.rationale for change in style.suggested_adjustments),
                style.inferred_used,
            )
        )
    overlap = weights.overlap(execution.time_spent, traits[Key.PRIORITIES])
    if execution.time_spent and overlap < weights.CLOSE_ENOUGH:
        warnings.append(
            Drift(
                "priority_deviation",
                "medium",
                f"{1 - overlap:.0%} of the time went where your priorities would not put it.",
                weights.describe_shift(execution.time_spent, traits[Key.PRIORITIES]),
                traits.inferred_among(Key.PRIORITIES),
            )
        )
    return warnings
