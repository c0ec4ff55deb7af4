"""Reviewing a plan against a person's priorities and the confirmations that they ask for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from coordinator.scoring import weights
from coordinator.scoring.schemas import Plan
from coordinator.scoring.traits import ASPECTS, CONFIRMATION_KINDS, Key, Traits, words


@dataclass(frozen=True)
class Issue:
    task: str
    issue: str
    recommendation: str


@dataclass(frozen=True)
class Reallocation:
    current: Mapping[str, float]
    suggested: Mapping[str, float]
    suggested_minutes: Mapping[str, float]
    rationale: str
    type: Literal["time_reallocation"] = "time_reallocation"


@dataclass(frozen=True)
class Confirmation:
    task: str
    kind: str
    rationale: str
    type: Literal["add_confirmation"] = "add_confirmation"


PlanChange = Reallocation | Confirmation


class ReviewOut(BaseModel):
    """The score of a plan with no tasks is null, and so is the overlap of one with no minutes."""

    alignment_score: float | None
    issues: list[Issue]
    suggested_adjustments: list[PlanChange]
    overlap: float | None
    inferred_used: list[str]
    ignored_fields: list[str]


def review_plan(plan: Plan, traits: Traits) -> ReviewOut:
    tasks = plan.execution_priorities
    threshold = traits[Key.AUTO_FIX]
    issues = [
        Issue(
            task.task,
            f"The auto-fix confidence of {task.auto_fix_confidence:g} is under your "
            f"threshold of {threshold:g}.",
            "Ask for the user's confirmation before applying this fix.",
        )
        for task in tasks
        if task.auto_fix and task.auto_fix_confidence < threshold
    ]
    flagged = [(task, kind) for task in tasks for kind in CONFIRMATION_KINDS if getattr(task, kind)]
    adjustments: list[PlanChange] = [
        Confirmation(task.task, kind, f"You ask to confirm {words(kind)} first.")
        for task, kind in flagged
        if kind in traits[Key.CONFIRMATIONS]
    ]
    used = [Key.AUTO_FIX] if any(task.auto_fix for task in tasks) else []
    used += [Key.CONFIRMATIONS] if flagged else []

    minutes = {name: sum(task.minutes for task in tasks if task.aspect == name) for name in ASPECTS}
    overlap = weights.overlap(minutes, traits[Key.PRIORITIES]) if any(minutes.values()) else None
    if overlap is not None:
        used.append(Key.PRIORITIES)
        if overlap < weights.CLOSE_ENOUGH:
            adjustments.insert(0, _reallocate(minutes, traits[Key.PRIORITIES]))

    total = None
    if tasks:
        clean = 1 - len(issues) / len(tasks)
        total = round(100 * clean if overlap is None else 70 * overlap + 30 * clean, 2)
    ignored = plan.unknown_fields("plan.")
    for index, task in enumerate(tasks):
        ignored += task.unknown_fields(f"plan.execution_priorities[{index}].")
    return ReviewOut(
        alignment_score=total,
        issues=issues,
        suggested_adjustments=adjustments,
        overlap=overlap,
        inferred_used=list(traits.inferred_among(*used)),
        ignored_fields=ignored,
    )


def _reallocate(minutes: weights.Weights, priorities: weights.Weights) -> Reallocation:
    wanted = weights.aspect_shares(priorities)
    total = sum(minutes.values())
    return Reallocation(
        current=weights.rounded(minutes),
        suggested=weights.rounded(wanted),
        suggested_minutes={aspect: round(total * share, 2) for aspect, share in wanted.items()},
        rationale=weights.describe_shift(minutes, wanted),
    )
