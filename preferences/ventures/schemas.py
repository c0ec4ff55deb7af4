"""The JSON of ventures, for the API and `--json` alike."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from ninja import Schema

from preferences.base.schemas import Number
from preferences.gate import json_ready
from preferences.models import (
    Stage,
    Venture,
)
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
