"""The JSON of proposals and votes."""

from dataclasses import asdict
from datetime import date, datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import Field

from board.models.proposals import Proposal, ProposalStatus
from board.models.traced import Label, values_of, with_computed
from board.proposals.comments import comments_on
from board.proposals.comparison import OptionReading, compare
from board.proposals.deciding import unconfirmed
from board.proposals.votes.tally import CountedBallot
from board.sessions.schemas import ErrorOut
from coordinator.scoring.fit import Alignment
from preferences.charts.schemas import CashChartOut
from preferences.decisions.schemas import GateOut
from preferences.gate import json_ready
from preferences.models import User
from preferences.state import decisions, ventures
from preferences.state.decisions import DecisionStatus
from preferences.ventures.schemas import LineOut

_NO_RATINGS: dict[str, Any] = {"impact": {}, "impact_labels": {}, "unknown_criteria": []}


class TracedOut(Schema):
    value: Any
    label: Label
    source: str
    excerpt: str
    author: str
    confirmed_by: str


class OptionOut(Schema):
    id: UUID
    title: str
    summary: str
    risks: list[str]
    figures: dict[str, Any]
    schedule: list[LineOut]
    no_money: bool
    impact: dict[str, Any]
    not_applicable: list[str]
    engineering: dict[str, Any]
    figure_labels: dict[str, TracedOut] = Field(description="With the computed figures.")
    impact_labels: dict[str, TracedOut]
    unconfirmed: list[str] = Field(description="The assumed figures that nobody has confirmed.")
    unknown_criteria: list[str] = Field(description="Names in `impact` that the fit leaves out.")
    gate: GateOut | None
    gate_error: str | None = Field(description="Why `gate` is null.")
    fit: Alignment | None = Field(description="Null for a teammate or a director.")
    engineering_fit: Alignment | None


class BallotOut(Schema):
    member: str = Field(validation_alias="ballot.member")
    name: str = Field(validation_alias="ballot.name")
    role: str = Field(validation_alias="ballot.role")
    written_by: str = Field(
        validation_alias="ballot.written_by", description="Empty for a member of the roster."
    )
    absent: bool
    problem: str
    option_id: UUID | None = Field(
        validation_alias="ballot.choice",
        description="Null for none of the options, or when absent.",
    )
    reason: str = Field(validation_alias="ballot.reason")
    would_change: str = Field(validation_alias="ballot.would_change")
    forecasts: dict[str, float] = Field(description="From an option's id to a chance, 0 to 1.")
    dissents: bool

    @staticmethod
    def resolve_absent(counted: CountedBallot) -> bool:
        return not counted.ballot.cast

    @staticmethod
    def resolve_forecasts(counted: CountedBallot) -> dict[str, float]:
        return {key: percent / 100 for key, percent in counted.ballot.forecasts.items()}


class VoteOut(Schema):
    number: int = Field(validation_alias="vote.number")
    created_at: datetime = Field(validation_alias="vote.created_at")
    running: bool
    stale: bool
    stands: bool = Field(description="It is the last vote that has a result.")
    board_of: str = Field(validation_alias="vote.board_of", description="Who seated the voters.")
    model: str = Field(validation_alias="vote.model")
    model_is_tiny: bool = Field(validation_alias="vote.model_is_tiny")
    result: str = Field(validation_alias="sentence")
    leaders: list[UUID | None]
    ballots: list[BallotOut] = Field(description="Empty while the vote runs.")


class CommentOut(Schema):
    id: UUID
    author_name: str = Field(validation_alias="author.username")
    text: str
    revision: int = Field(description="The proposal's, at the time.")
    created_at: datetime


class ProposalFields(Schema):
    id: UUID
    venture_id: UUID
    question: str
    success_test: str
    success_by: date | None
    status: ProposalStatus
    author_name: str
    agent_id: UUID | None = Field(description="The token of the agent that wrote it.")
    drafted_by: str
    note: str
    revision: int
    decision_id: UUID | None
    chosen_id: UUID | None
    submitted_at: datetime | None
    created_at: datetime
    updated_at: datetime
    replaced_by: UUID | None = Field(description="The newer draft, while `status` is replaced.")
    decision_state: DecisionStatus | None
    superseded_by: UUID | None = Field(description="The decision that corrects its decision.")


class ProposalSummaryOut(ProposalFields):
    @staticmethod
    def resolve_replaced_by(proposal: Proposal) -> UUID | None:
        return proposal.replaced_by_id if proposal.status == ProposalStatus.REPLACED else None

    @staticmethod
    def resolve_decision_state(proposal: Proposal) -> DecisionStatus | None:
        return decisions.state_of(proposal.decision).status if proposal.decision else None

    @staticmethod
    def resolve_superseded_by(proposal: Proposal) -> UUID | None:
        later = decisions.state_of(proposal.decision).superseded_by if proposal.decision else None
        return later.pk if later else None


class ProposalOut(ProposalFields):
    venture_state: ventures.VentureState
    session_id: UUID | None = Field(description="Null for all but the author.")
    options: list[OptionOut]
    cash_chart: CashChartOut | None = Field(description="Doing nothing, and then each option.")
    votes: list[VoteOut] = Field(description="Newest first.")
    comments: list[CommentOut] = Field(description="Oldest first.")


class DraftOut(Schema):
    proposal: ProposalOut | None
    error: ErrorOut | None


def proposal_reply(proposal: Proposal, viewer: User) -> dict[str, Any]:
    comparison = compare(proposal, viewer)
    withheld = {} if comparison.shows_ratings else _NO_RATINGS
    return ProposalSummaryOut.from_orm(proposal).model_dump() | {
        "venture_state": ventures.state_of(proposal.venture),
        "session_id": proposal.session_id if proposal.author_id == viewer.pk else None,
        "options": [_option(reading) | withheld for reading in comparison.readings],
        "cash_chart": comparison.cash_chart,
        "votes": comparison.tallies,
        "comments": list(comments_on(proposal)),
    }


def _option(reading: OptionReading) -> dict[str, Any]:
    option = reading.option
    result = reading.result
    figures = with_computed(reading.figures, result) if result else reading.figures
    plain = ("id", "title", "summary", "risks", "not_applicable", "engineering", "no_money")
    return {name: getattr(option, name) for name in plain} | {
        "figures": json_ready(option.gate_input.figures),
        "schedule": option.schedule,
        "impact": json_ready(values_of(option.impact)),
        "figure_labels": {name: json_ready(asdict(traced)) for name, traced in figures.items()},
        "impact_labels": {
            name: json_ready(asdict(rating)) for name, rating in option.impact.items()
        },
        "unconfirmed": unconfirmed(option),
        "unknown_criteria": reading.unknown_criteria,
        "gate": result.as_json() if result else None,
        "gate_error": reading.problem or None,
        "fit": reading.fit,
        "engineering_fit": reading.engineering_fit,
    }
