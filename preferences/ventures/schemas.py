"""The JSON of ventures, for the API and `--json` alike."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

from ninja import Schema
from pydantic import BaseModel, Field

from preferences.base.schemas import Number
from preferences.models import Baseline, Stage, Venture
from preferences.state.schemas import VentureStateOut
from preferences.ventures import positions


class VentureOut(VentureStateOut):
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
    cost_growth_pct: Number
    revenue_growth_pct: Number
    revenue_by_month: list[Number] | None

    @staticmethod
    def resolve_revenue_by_month(baseline: Baseline) -> list[Decimal] | None:
        return list(baseline.season) or None


class LineOut(Schema):
    label: str
    starts_on: date | None
    ends_on: date | None
    monthly_cost: Number
    monthly_revenue: Number
    one_off_cost: Number
    cash_in: Number
    ramp_months: int | None


class MonthOut(BaseModel):
    # Not a Schema, whose look-up of each field adds up over 24 months of 100 decisions.
    month: str
    cost: Number
    revenue: Number
    one_off_cost: Number
    cash_in: Number
    cash: Number


class RunwayOut(Schema):
    runway_months: Number | Literal["unlimited"]
    runs_out_on: date | None


class ForecastOut(RunwayOut):
    today: date
    cash_today: Number
    lowest_cash: Number
    lowest_on: date
    months: list[MonthOut]
    downside: RunwayOut
    drawdown_pct: Number


class VentureForecastOut(Schema):
    currency: str
    stale: bool = Field(description="The baseline is over 90 days old.")
    forecast: ForecastOut | None = Field(description="Null where cash is unknown.")


class CommitmentOut(Schema):
    decision_id: UUID
    title: str = Field(validation_alias="decision.title")
    monthly_cost: Number
    monthly_revenue: Number
    one_off_cost: Number
    schedule: list[LineOut]


class VenturePositionOut(AmountsOut):
    currency: str
    baseline: BaselineOut | None
    commitments: list[CommitmentOut]


def position_reply(venture: Venture) -> dict[str, Any]:
    return positions.position_of(venture).amounts() | {
        "currency": venture.chairman.currency,
        "baseline": venture.baselines.first(),
        "commitments": positions.open_commitments(venture),
    }


def forecast_reply(venture: Venture) -> dict[str, Any]:
    portfolio = positions.portfolio_of(venture.chairman)
    forecast = portfolio.forecast(venture)
    outlook = portfolio.positions[venture.pk].outlook
    return {
        "currency": venture.chairman.currency,
        "stale": bool(outlook and outlook.stale),
        "forecast": forecast.as_json() if forecast else None,
    }
