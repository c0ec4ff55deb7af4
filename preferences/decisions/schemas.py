"""The JSON of preferences, ventures and decisions, for the API and `--json` alike."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field

from preferences.gate import Status, Verdict, json_ready
from preferences.models import (
    Action,
    Decision,
    Health,
    PreferenceChange,
    Ruling,
    Scope,
    Source,
    Stage,
    ValueType,
    Venture,
)
from preferences.ventures import positions

Number = int | float


class ResolvedOut(Schema):
    id: UUID
    value: Any
    value_type: ValueType
    scope: Scope
    source: Source


class RecordOut(Schema):
    id: UUID
    chairman_id: UUID
    venture_id: UUID | None
    preference_key: str
    preference_value: Any
    value_type: ValueType
    source: Source
    scope: Scope
    created_at: datetime
    updated_at: datetime


class WrittenOut(Schema):
    success: bool
    record: RecordOut | None
    warning: str | None


class ChangeOut(Schema):
    id: UUID
    preference_key: str
    venture_id: UUID | None
    action: Action
    value_before: Any
    value_after: Any
    source_before: str
    source_after: str
    by: str | None
    token_id: UUID | None
    created_at: datetime

    @staticmethod
    def resolve_by(change: PreferenceChange) -> str | None:
        return change.by.username if change.by else None


class VentureOut(Schema):
    id: UUID
    name: str
    description: str
    stage: Stage
    archived_at: datetime | None


class AmountsOut(Schema):
    cash: Number | None
    monthly_cost: Number
    monthly_revenue: Number


class BaselineOut(AmountsOut):
    as_of: date


class CommitmentOut(Schema):
    decision_id: UUID
    title: str
    monthly_cost: Number
    monthly_revenue: Number
    one_off_cost: Number


class VenturePositionOut(AmountsOut):
    currency: str
    baseline: BaselineOut | None
    commitments: list[CommitmentOut]


def position_reply(venture: Venture) -> dict[str, Any]:
    def pick(source: object, *names: str) -> dict[str, Any]:
        return {name: json_ready(getattr(source, name)) for name in names}

    baseline = positions.current_baseline(venture)
    monthly = ("monthly_cost", "monthly_revenue")
    return {
        **pick(positions.position_of(venture), "cash", *monthly),
        "currency": venture.chairman.currency,
        "baseline": baseline and pick(baseline, "as_of", "cash", *monthly),
        "commitments": [
            {"title": each.decision.title, **pick(each, "decision_id", "one_off_cost", *monthly)}
            for each in positions.open_commitments(venture)
        ],
    }


class FixOut(Schema):
    figure: str
    change: Number


class FindingOut(Schema):
    key: str
    label: str
    status: Status
    limit: Any
    actual: Any
    scope: Scope
    sentence: str
    figure: str
    on_breach: Verdict
    needed: Number | None
    fix: FixOut | None


class GateOut(Schema):
    verdict: Verdict
    health_score: Health
    recommendation: Ruling
    findings: list[FindingOut]
    figures: dict[str, Any]
    preference_snapshot: dict[str, Any]
    gate_version: str


class DecisionOut(GateOut):
    id: UUID
    chairman_id: UUID
    venture_id: UUID
    title: str
    lifecycle_stage: Stage
    decision: Ruling
    override_reason: str | None
    risks_acknowledged: list[str]
    quick_fixes_applied: list[str]
    preference_key: str | None
    preference_ref_id: UUID | None
    currency: str
    position: dict[str, Number | None]
    gate_inputs: dict[str, Any]
    decided_by: str | None = Field(description="Null when the system decided.")
    token_id: UUID | None
    supersedes: UUID | None
    superseded_by: UUID | None
    commitment: str | None = Field(description="open, ended, superseded or absorbed; else null.")
    entry_number: int
    created_at: datetime

    @staticmethod
    def resolve_override_reason(decision: Decision) -> str | None:
        return decision.override_reason or None

    @staticmethod
    def resolve_position(decision: Decision) -> dict[str, Any]:
        position = decision.inputs.position
        return {name: json_ready(getattr(position, name)) for name in position.__slots__}

    @staticmethod
    def resolve_decided_by(decision: Decision) -> str | None:
        return decision.decided_by_name or None

    @staticmethod
    def resolve_supersedes(decision: Decision) -> UUID | None:
        return decision.supersedes_id

    @staticmethod
    def resolve_superseded_by(decision: Decision) -> UUID | None:
        return decision.superseded_by.pk if hasattr(decision, "superseded_by") else None

    @staticmethod
    def resolve_commitment(decision: Decision) -> str | None:
        if not hasattr(decision, "commitment"):
            return None
        return decision.commitment.closed_as or "open"
