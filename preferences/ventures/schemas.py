"""The JSON of ventures, for the API and `--json` alike."""

from dataclasses import asdict
from datetime import date, datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field

from preferences.base.schemas import Number
from preferences.models import Stage, Venture
from preferences.ventures import positions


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
    title: str = Field(validation_alias="decision.title")
    monthly_cost: Number
    monthly_revenue: Number
    one_off_cost: Number


class VenturePositionOut(AmountsOut):
    currency: str
    baseline: BaselineOut | None
    commitments: list[CommitmentOut]


def position_reply(venture: Venture) -> dict[str, Any]:
    return asdict(positions.position_of(venture)) | {
        "currency": venture.chairman.currency,
        "baseline": venture.baselines.first(),
        "commitments": positions.open_commitments(venture),
    }
