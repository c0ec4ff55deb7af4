"""Reviewing a plan against a person's priorities and the confirmations that they ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from coordinator.scoring import inputs, weights
from coordinator.scoring.traits import ASPECTS, CONFIRMATION_KINDS, Key, Traits, words

_TASK_FIELDS = {"task", "aspect", "minutes", "auto_fix", "auto_fix_confidence", *CONFIRMATION_KINDS}


@dataclass(frozen=True)
class Task:
    task: str
    aspect: str | None = None
    minutes: float = 0
    auto_fix: bool = False
    auto_fix_confidence: float = 0
    kinds: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()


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


@dataclass(frozen=True)
class Review:
    """The score of a plan with no tasks is None, and so is the overlap of one with no minutes."""

    alignment_score: float | None
    issues: tuple[Issue, ...]
    suggested_adjustments: tuple[Reallocation | Confirmation, ...]
    overlap: float | None
    inferred_used: tuple[str, ...]
    ignored_fields: tuple[str, ...]


def read_plan(value: object) -> list[Task]:
    where = "plan.execution_priorities"
    listed = inputs.read_object(value, "plan").get("execution_priorities")
    tasks = inputs.read_list(listed, where, longest=5000)
    return [_read_task(task, f"{where}[{index}]") for index, task in enumerate(tasks)]


def review_plan(tasks: Sequence[Task], traits: Traits) -> Review:
    threshold = traits[Key.AUTO_FIX]
    issues = tuple(
        Issue(
            task.task,
            f"The auto-fix confidence of {task.auto_fix_confidence:g} is under your "
            f"threshold of {threshold:g}.",
            "Ask for the user's confirmation before applying this fix.",
        )
        for task in tasks
        if task.auto_fix and task.auto_fix_confidence < threshold
    )
    adjustments: list[Reallocation | Confirmation] = [
        Confirmation(task.task, kind, f"You ask to confirm {words(kind)} first.")
        for task in tasks
        for kind in task.kinds
        if kind in traits[Key.CONFIRMATIONS]
    ]
    used = [Key.AUTO_FIX] if any(task.auto_fix for task in tasks) else []
    used += [Key.CONFIRMATIONS] if any(task.kinds for task in tasks) else []

    minutes = {a: sum(task.minutes for task in tasks if task.aspect == a) for a in ASPECTS}
    overlap = weights.overlap(minutes, traits[Key.PRIORITIES]) if any(minutes.values()) else None
    if overlap is not None:
        used.append(Key.PRIORITIES)
        if overlap < weights.CLOSE_ENOUGH:
            adjustments.insert(0, _reallocate(minutes, traits[Key.PRIORITIES]))

    total = None
    if tasks:
        clean = 1 - len(issues) / len(tasks)
        total = round(100 * clean if overlap is None else 70 * overlap + 30 * clean, 2)
    ignored = tuple(name for task in tasks for name in task.ignored)
    return Review(total, issues, tuple(adjustments), overlap, traits.inferred_among(*used), ignored)


def _reallocate(minutes: weights.Weights, priorities: weights.Weights) -> Reallocation:
    wanted, total = weights.aspect_shares(priorities), sum(minutes.values())
    return Reallocation(
        current=weights.rounded(minutes),
        suggested=weights.rounded(wanted),
        suggested_minutes={aspect: round(total * share, 2) for aspect, share in wanted.items()},
        rationale=weights.describe_shift(minutes, wanted),
    )


def _read_task(value: object, where: str) -> Task:
    given = {k: v for k, v in inputs.read_object(value, where).items() if v is not None}

    def flag(name: str) -> bool:
        return inputs.read_boolean(given.get(name, False), f"{where}.{name}")

    aspect = given.get("aspect")
    return Task(
        task=inputs.read_text(given.get("task"), f"{where}.task", longest=2000, blank=False),
        aspect=None if aspect is None else weights.read_aspect(aspect, f"{where}.aspect"),
        minutes=inputs.read_number(given.get("minutes", 0), f"{where}.minutes"),
        auto_fix=flag("auto_fix"),
        auto_fix_confidence=inputs.read_number(
            given.get("auto_fix_confidence", 0), f"{where}.auto_fix_confidence", highest=1
        ),
        kinds=tuple(kind for kind in CONFIRMATION_KINDS if flag(kind)),
        ignored=inputs.unknown_names(given, _TASK_FIELDS, where),
    )
