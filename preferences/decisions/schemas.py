"""The JSON of verdicts and decisions, for the API and `--json` alike."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field, ValidationInfo, ValidatorFunctionWrapHandler, model_validator

from preferences.base.schemas import Number
from preferences.gate import Schedule, Status, Verdict
from preferences.models import Decision, Health, Ruling, Scope, Stage
from preferences.state.schemas import DecisionStateOut
from preferences.ventures import confidential
from preferences.ventures.schemas import ForecastOut, LineOut

SCHEDULE = (
    "Up to 24 lines, each with any of label, starts_on, ends_on, monthly_cost, monthly_revenue, "
    "one_off_cost, cash_in and ramp_months, or with a loan of amount, yearly_rate_pct and "
    "term_months."
)


class FixOut(Schema):
    figure: str
    change: Number = Field(description="For the figure starts_on, in days.")
    line: int | None = Field(None, description="The line of the schedule to change, from 0.")
    starts_on: date | None = None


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
    later_start: FixOut | None = None
    understated: Number | None = Field(None, description="The computed drawdown.")


class GateOut(Schema):
    verdict: Verdict
    health_score: Health
    recommendation: Ruling
    findings: list[FindingOut]
    figures: dict[str, Any]
    preference_snapshot: dict[str, Any]
    gate_version: str
    forecast: ForecastOut | None = None


class DecisionOut(DecisionStateOut, GateOut):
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
    schedule: list[LineOut]
    no_money: bool
    decided_by: str | None = Field(description="Null when the system decided.")
    token_id: UUID | None
    supersedes: UUID | None = Field(validation_alias="supersedes_id")
    commitment: str | None = Field(description="open, ended, superseded or absorbed; else null.")
    entry_number: int
    created_at: datetime

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_reader_may_see_it(
        cls, decision: Any, handler: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Any:
        """Here, so that no route can forget. A command has no request, and holds the database."""
        if info.context and isinstance(decision, Decision):
            decision = confidential.as_seen_by(decision, info.context["request"].user)
        return handler(decision)

    @staticmethod
    def resolve_override_reason(decision: Decision) -> str | None:
        return decision.override_reason or None

    @staticmethod
    def resolve_position(decision: Decision) -> dict[str, Any]:
        stored = decision.gate_inputs["position"]
        return {name: text and Decimal(text) for name, text in stored.items()}

    @staticmethod
    def resolve_schedule(decision: Decision) -> Schedule:
        return decision.inputs.schedule

    @staticmethod
    def resolve_no_money(decision: Decision) -> bool:
        return bool(decision.gate_inputs.get("no_money"))

    @staticmethod
    def resolve_decided_by(decision: Decision) -> str | None:
        return decision.decided_by_name or None

    @staticmethod
    def resolve_commitment(decision: Decision) -> str | None:
        if not hasattr(decision, "commitment"):
            return None
        return decision.commitment.closed_as or "open"
