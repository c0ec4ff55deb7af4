"""All that an update says. The API gives it as JSON, and every other format is worded from it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from pydantic import WithJsonSchema

from preferences.audit.status import ExceptionStatus
from preferences.models import OutcomeResult, Ruling
from preferences.state.decisions import DecisionStatus
from preferences.state.ventures import VentureState

Exact = Annotated[Decimal, WithJsonSchema({"type": "number"})]


@dataclass(frozen=True)
class UpdateAmounts:
    revenue: Exact
    cost: Exact
    net: Exact
    cash: Exact | None


@dataclass(frozen=True)
class UpdateMonth:
    month: date
    actual: UpdateAmounts
    forecast: UpdateAmounts | None
    one_off_cost: Exact
    #: What its first close said, where a correction has changed that.
    first_reported: UpdateAmounts | None
    crossed: list[str]
    entry_number: int


@dataclass(frozen=True)
class UpdateTotals:
    """Of the closed months, with the cash at the end of the last."""

    actual: UpdateAmounts
    #: Null unless every one of them had a forecast. Its cash is off by all their misses together.
    forecast: UpdateAmounts | None
    #: As many months just before them. Null unless all are closed.
    before: UpdateAmounts | None


@dataclass(frozen=True)
class UpdateCash:
    month: date
    cash: Exact
    closed: bool


@dataclass(frozen=True)
class UpdateMonthAhead:
    month: date
    revenue: Exact
    cost: Exact
    cash_in: Exact
    cash: Exact


@dataclass(frozen=True)
class UpdateRunway:
    months: Exact | Literal["unlimited"]
    runs_out_on: date | None


@dataclass(frozen=True)
class UpdateOutlook:
    """As of the day on which the update is written, whatever its period."""

    baseline_date: date
    stale: bool
    cash_today: Exact
    runway: UpdateRunway
    #: If revenue does not grow.
    downside: UpdateRunway
    chart: list[UpdateCash]
    months: list[UpdateMonthAhead]
    #: What the forecast assumes, in percent a month.
    revenue_growth_pct: Exact
    cost_growth_pct: Exact


@dataclass(frozen=True)
class UpdateDecision:
    id: UUID
    decided_on: date
    title: str
    question: str
    decision: Ruling
    reason: str
    #: What its option costs and earns, a sentence for each line.
    money: list[str]
    status: DecisionStatus
    supersedes_entry: int | None
    superseded_by_entry: int | None
    entry_number: int


@dataclass(frozen=True)
class UpdateActual:
    figure: str
    actual: Exact
    planned: Exact | None


@dataclass(frozen=True)
class UpdateOutcome:
    decision_id: UUID
    title: str
    recorded_on: date
    result: OutcomeResult
    success_test: str
    note: str
    figures: list[UpdateActual]
    crossed: list[str]
    entry_number: int


@dataclass(frozen=True)
class UpdateGround:
    ground: str
    limit: str | None
    sentence: str


@dataclass(frozen=True)
class UpdateException:
    decision_id: UUID
    title: str
    superseded: bool
    grounds: list[UpdateGround]
    status: ExceptionStatus
    #: The auditor or director who accepted it.
    accepted_by: str | None


@dataclass(frozen=True)
class UpdateSignOff:
    by: str
    role: str
    since: date
    until: date
    #: False once a decision or an exception has been added to its days.
    stands: bool
    sentence: str
    note: str
    entry_number: int


@dataclass(frozen=True)
class UpdateEvent:
    day: date
    kind: Literal["starts", "ends", "review"]
    decision_id: UUID
    title: str
    detail: str


@dataclass(frozen=True)
class UpdateReceipt:
    """The venture's latest ledger entry, which vouches for all before it."""

    entry_number: int
    hash: str
    key: str


@dataclass(frozen=True)
class Update:
    venture_id: UUID
    venture: str
    state: VentureState
    chairman: str
    currency: str
    since: date
    until: date
    written_on: date
    note: str
    months: list[UpdateMonth]
    months_not_closed: list[date]
    totals: UpdateTotals | None
    outlook: UpdateOutlook | None
    decisions: list[UpdateDecision]
    #: The latest few after the period that are not superseded, since the outlook counts them.
    decided_since: list[UpdateDecision]
    outcomes: list[UpdateOutcome]
    exceptions: list[UpdateException]
    sign_offs: list[UpdateSignOff]
    coming: list[UpdateEvent]
    receipt: UpdateReceipt | None
