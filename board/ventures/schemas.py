"""The JSON of a venture's card and of its page."""

from datetime import date, datetime
from typing import Literal
from uuid import UUID

from ninja import Field, Schema

from board.documents.api import DocumentOut
from board.proposals.schemas import ProposalSummaryOut
from board.sessions.api import SessionSummaryOut
from board.ventures.page import MonthlyClose
from preferences import gate
from preferences.base.schemas import Number
from preferences.charts.schemas import CashChartOut
from preferences.closes.schemas import CloseOut
from preferences.state.schemas import DecisionStateOut
from preferences.state.ventures import VentureState
from preferences.ventures.api import TeammateOut
from preferences.ventures.schemas import LineOut, VentureOut


class PositionNowOut(Schema):
    cash: float | None
    monthly_cost: float
    monthly_revenue: float


class HealthFields(Schema):
    tone: str
    status: str
    reasons: list[str]
    position: PositionNowOut
    currency: str = Field(validation_alias="venture.chairman.currency")
    runway_months: float | None
    baseline_date: date | None


class HealthOut(HealthFields):
    id: UUID
    name: str
    state: VentureState
    chart: CashChartOut | None


class RecentOut(DecisionStateOut):
    id: UUID
    venture_id: UUID
    title: str
    decision: str
    verdict: str
    created_at: datetime


class LimitRoomOut(Schema):
    key: str = Field(validation_alias="finding.key")
    label: str = Field(validation_alias="finding.label")
    status: gate.Status = Field(validation_alias="finding.status")
    op: str = Field(validation_alias="finding.op")
    limit: Number = Field(validation_alias="finding.limit")
    actual: Number | Literal["unlimited"] | None = Field(validation_alias="finding.actual")
    waived_until: date | None = Field(validation_alias="finding.waived_until")
    left: Number | None = Field(description="Below zero past the limit.")
    text: str


class OptionLimitOut(Schema):
    key: str
    label: str
    text: str


class MonthlyCloseOut(Schema):
    latest: CloseOut | None
    due: str | None = Field(description="The month to close, such as 2027-01.")

    @staticmethod
    def resolve_due(close: MonthlyClose) -> str | None:
        return f"{close.due:%Y-%m}" if close.due else None


class CommittedLineOut(Schema):
    decision_id: UUID = Field(validation_alias="commitment.decision_id")
    title: str = Field(validation_alias="commitment.decision.title")
    first_day: date
    line: LineOut


class TimelineOut(Schema):
    rows: list[CommittedLineOut]


class VenturePageOut(Schema):
    """A section is null for someone who may not see it."""

    venture: VentureOut
    chairman: str = Field(validation_alias="venture.chairman.user.username")
    health: HealthFields
    chart: CashChartOut | None
    room: list[LimitRoomOut]
    option_limits: list[OptionLimitOut]
    close: MonthlyCloseOut | None
    timeline: TimelineOut | None
    proposals: list[ProposalSummaryOut]
    decisions: list[RecentOut]
    sessions: list[SessionSummaryOut] | None
    documents: list[DocumentOut]
    teammates: list[TeammateOut] | None
    directors: list[TeammateOut] | None
