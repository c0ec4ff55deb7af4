"""Warnings for work in progress that is drifting from a person's style or priorities."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from coordinator.scoring import weights
from coordinator.scoring.fit import score
from coordinator.scoring.schemas import Execution, Recommendation
from coordinator.scoring.traits import FIELDS, Category, Key, Traits


@dataclass(frozen=True)
class Drift:
    type: Literal["style_deviation", "priority_deviation"]
    severity: Literal["low", "medium"]
    message: str
    suggestion: str
    inferred_used: tuple[str, ...]


class MonitorOut(BaseModel):
    execution_warnings: list[Drift]
    ignored_fields: list[str]


def monitor(execution: Execution, traits: Traits) -> MonitorOut:
    sent = execution.code_style_analysis
    unassessed = [name for name in sent.given if FIELDS[name].category != Category.STYLE]
    assessed = {name: value for name, value in sent.given.items() if name not in unassessed}
    ignored = execution.unknown_fields("execution.")
    ignored += [f"code_style_analysis.{name}" for name in unassessed + sent.unknown_fields()]

    warnings = []
    style = score(Recommendation(**assessed), traits)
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
    overlap = weights.overlap(execution.time_spent or {}, traits[Key.PRIORITIES])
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
    return MonitorOut(execution_warnings=warnings, ignored_fields=ignored)
