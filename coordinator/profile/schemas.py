"""The profile, its evidence and suggestions, as the API and the command give them."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema

from coordinator.learning.choices import Weight
from coordinator.learning.predictions import TrackRecord
from coordinator.profile.evidence import ProfileChange
from coordinator.profile.reading import Profile
from coordinator.profile.suggestions import Grounds
from coordinator.scoring import traits
from coordinator.scoring.kinds import Kind
from coordinator.scoring.traits import ASPECTS, Category, Key, Pattern
from preferences.base.schemas import Success


class StyleOut(Schema):
    verbosity: traits.Verbosity
    comment_level: traits.CommentLevel
    documentation_level: traits.DocumentationLevel
    confidence: float


class WorkflowOut(Schema):
    auto_fix_threshold: float
    auto_fix_stance: str
    confirmations_required: list[str]
    parallel_execution: bool
    quality_threshold: float
    confidence: float


class CommunicationOut(Schema):
    detail_level: traits.DetailLevel
    technical_depth: traits.TechnicalDepth
    explanation_preference: traits.Explanation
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

    @classmethod
    def of(cls, profile: Profile) -> "ProfileOut":
        learned = profile.learned

        def section(category: Category) -> dict[str, Any]:
            values = {key.short: profile.traits[key] for key in category.keys}
            return values | {"confidence": learned.confidence[category]}

        stance = traits.auto_fix_stance(profile.traits[Key.AUTO_FIX])
        priorities = {aspect: profile.traits[Key.PRIORITIES].get(aspect, 0) for aspect in ASPECTS}
        return cls(
            coding_style=StyleOut(**section(Category.STYLE)),
            quality_priorities=priorities | {"confidence": learned.confidence[Category.QUALITY]},
            workflow=WorkflowOut(**section(Category.WORKFLOW), auto_fix_stance=stance),
            communication=CommunicationOut(**section(Category.COMMUNICATION)),
            decision_criteria=dict(sorted(profile.traits[Key.CRITERIA].items())),
            approved_patterns=list(learned.approved),
            rejected_patterns=list(learned.rejected),
            decision_confidence=learned.confidence[Category.DECISION],
            learned_criteria=dict(learned.ranges(Key.CRITERIA)),
            sources={key.value: profile.source(key) for key in Key},
            evidence_count=profile.evidence_count,
            track_record=profile.track_record,
        )


class PredictionOut(Schema):
    probabilities: list[float]


class EvidenceOut(Schema):
    id: UUID
    number: int
    task_id: str
    title: str
    kind: Kind
    venture_id: UUID | None
    content: dict[str, Any]
    credit: float | None
    alignment: float | None
    created_at: datetime
    struck_at: datetime | None


class ProfileUpdateOut(Success):
    recorded: bool
    evidence: EvidenceOut | None
    changes: list[ProfileChange]
    confidence: dict[str, float]


class SuggestionOut(Schema):
    id: str
    key: str
    label: str
    venture_id: UUID | None
    grounds: Grounds
    value: Any
    current: Any
    reason: str
    confidence: float | None
    evidence: list[int]
    decisions: list[UUID]
