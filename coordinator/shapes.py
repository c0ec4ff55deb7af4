"""The JSON that the API and the `coordinator` command take and give.

Bodies hold `Any` where the pure readers do the checking, so that an error reads the same at
every door.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field

from coordinator.evidence import Change
from coordinator.learning.answers import MODIFICATIONS
from coordinator.learning.choices import Weight
from coordinator.learning.predictions import TrackRecord
from coordinator.monitoring import Drift
from coordinator.plans import Confirmation, Issue, Reallocation
from coordinator.recommendations import FIELDS
from coordinator.scoring import Alignment
from coordinator.traits import Pattern
from preferences.api.shapes import Body, Success

_RECOMMENDATION = f"Any of id, pattern, {', '.join(FIELDS)}."
_PLAN = "An object with execution_priorities, a list of tasks."


def _checked_later(kind: str, description: str, default: Any = None) -> Any:
    return Field(default, description=description, json_schema_extra={"type": kind})


class Scoped(Body):
    venture_id: UUID | None = None


class ScoreIn(Scoped):
    recommendations: Any = _checked_later("array", f"Each an object. {_RECOMMENDATION}", ...)
    method: Any = _checked_later("string", "overlap or classic")


class FitIn(Scoped):
    options: Any = _checked_later("array", "Each with impact, a map of ratings, and any id.", ...)


class ReviewIn(Scoped):
    plan: Any = _checked_later("object", _PLAN, ...)


class MonitorIn(Scoped):
    code_style_analysis: Any = _checked_later("object", "verbosity, comment_level, doc_level")
    time_spent: Any = _checked_later("object", "Minutes by aspect.")


class AdviseIn(Scoped):
    recommendations: Any = _checked_later("array", f"Each an object. {_RECOMMENDATION}")
    method: Any = _checked_later("string", "overlap or classic")
    plan: Any = _checked_later("object", _PLAN)
    execution: Any = _checked_later("object", "code_style_analysis and time_spent")


class EvidenceIn(Scoped):
    task_id: Any = _checked_later("string", "The same one twice counts once.", ...)
    user_action: Any = _checked_later("string", "approved, rejected or chose", ...)
    title: str = Field("", max_length=200)
    recommendation: Any = _checked_later("object", _RECOMMENDATION)
    modifications: Any = _checked_later("array", f"Any of {', '.join(MODIFICATIONS)}.")
    corrected: Any = _checked_later("object", "The fields as the user wanted them.")
    reason: Any = _checked_later("string", "Why it was rejected.")
    approach: Any = _checked_later("string", "What was tried.")
    pattern: Any = _checked_later("string", "A short name for the way it was done.")
    options: Any = _checked_later("array", "Each a map from criterion to a rating from 0 to 1.")
    chosen: Any = _checked_later("integer", "The index of the option picked.")


class PredictIn(Scoped):
    options: Any = _checked_later("array", "Each a map from criterion to a rating.", ...)


class StyleOut(Schema):
    verbosity: str
    comment_level: str
    documentation_level: str
    confidence: float


class WorkflowOut(Schema):
    auto_fix_threshold: float
    auto_fix_stance: str
    confirmations_required: list[str]
    parallel_execution: bool
    quality_threshold: float
    confidence: float


class CommunicationOut(Schema):
    detail_level: str
    technical_depth: str
    explanation_preference: str
    confidence: float


class ProfileOut(Schema):
    coding_style: StyleOut
    quality_priorities: dict[str, float]
    workflow: WorkflowOut
    communication: CommunicationOut
    decision_criteria: dict[str, float]
    approved_patterns: list[Pattern]
    rejected_patterns: list[Pattern]
    decision_confidence: float
    learned_criteria: dict[str, Weight]
    sources: dict[str, str]
    evidence_count: int
    track_record: TrackRecord


class ScoreOut(Schema):
    recommendation_alignments: list[Alignment]


class FitOut(Schema):
    option_alignments: list[Alignment]


class ReviewOut(Schema):
    alignment_score: float | None
    issues: list[Issue]
    suggested_adjustments: list[Reallocation | Confirmation]
    overlap: float | None
    inferred_used: list[str]


class MonitorOut(Schema):
    execution_warnings: list[Drift]


class PlanReviewOut(Schema):
    overall_alignment: float | None
    issues: list[Issue]
    adjustments: list[Reallocation | Confirmation]
    inferred_used: list[str]


class AdviceOut(ScoreOut, MonitorOut):
    plan_review: PlanReviewOut | None


class PredictionOut(Schema):
    probabilities: list[float]


class PairOut(Schema):
    options: list[dict[str, float]]
    answered: int


class EvidenceOut(Schema):
    id: UUID
    number: int
    task_id: str
    title: str
    kind: str
    venture_id: UUID | None
    content: dict[str, Any]
    credit: float | None
    alignment: float | None
    created_at: datetime
    struck_at: datetime | None


class LessonOut(Success):
    recorded: bool
    evidence: EvidenceOut | None
    changes: list[Change]
    confidence: dict[str, float]


class SuggestionOut(Schema):
    id: str
    key: str
    label: str
    venture_id: UUID | None
    grounds: str
    value: Any
    current: Any
    reason: str
    confidence: float | None
    evidence: list[int]
    decisions: list[UUID]
