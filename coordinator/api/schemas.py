"""The JSON that the API and the `coordinator` command give."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field

from coordinator.learning.answers import Kind
from coordinator.learning.choices import Weight
from coordinator.learning.predictions import TrackRecord
from coordinator.profile.evidence import ProfileChange
from coordinator.profile.suggestions import Grounds
from coordinator.scoring.fit import Alignment
from coordinator.scoring.monitoring import Drift
from coordinator.scoring.plans import Confirmation, Issue, Reallocation
from coordinator.scoring.traits import LEVELS, Key, Pattern
from preferences.base.schemas import Success


def _one_of(values: Iterable[str]) -> Any:
    return Field(json_schema_extra={"enum": [str(value) for value in values]})


class StyleOut(Schema):
    verbosity: str = _one_of(LEVELS[Key.VERBOSITY])
    comment_level: str = _one_of(LEVELS[Key.COMMENTS])
    documentation_level: str = _one_of(LEVELS[Key.DOCUMENTATION])
    confidence: float


class WorkflowOut(Schema):
    auto_fix_threshold: float
    auto_fix_stance: str
    confirmations_required: list[str]
    parallel_execution: bool
    quality_threshold: float
    confidence: float


class CommunicationOut(Schema):
    detail_level: str = _one_of(LEVELS[Key.DETAIL])
    technical_depth: str = _one_of(LEVELS[Key.DEPTH])
    explanation_preference: str = _one_of(LEVELS[Key.EXPLANATION])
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
    ignored_fields: list[str]


class MonitorOut(Schema):
    execution_warnings: list[Drift]
    ignored_fields: list[str]


class PlanReviewOut(Schema):
    overall_alignment: float | None
    issues: list[Issue]
    adjustments: list[Reallocation | Confirmation]
    inferred_used: list[str]
    ignored_fields: list[str]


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
    kind: str = _one_of(Kind)
    venture_id: UUID | None
    content: dict[str, Any]
    credit: float | None
    alignment: float | None
    created_at: datetime
    struck_at: datetime | None


class LessonOut(Success):
    recorded: bool
    evidence: EvidenceOut | None
    changes: list[ProfileChange]
    confidence: dict[str, float]


class SuggestionOut(Schema):
    id: str
    key: str
    label: str
    venture_id: UUID | None
    grounds: str = _one_of(Grounds)
    value: Any
    current: Any
    reason: str
    confidence: float | None
    evidence: list[int]
    decisions: list[UUID]
