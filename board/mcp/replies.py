"""The replies that the API has no shape for. They are short, since an agent pays for each word."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import BaseModel, Field

from board.models.proposals import Proposal, ProposalStatus
from board.sessions.schemas import ReplyOut
from preferences.decisions.schemas import GateOut
from preferences.gate import Verdict
from preferences.models import Ruling, Scope
from preferences.state.decisions import state_of
from preferences.state.schemas import DecisionStateOut
from preferences.ventures.schemas import VentureOut


class ListedVentureOut(VentureOut):
    chairman: str = Field(validation_alias="chairman.user.username")
    currency: str = Field(validation_alias="chairman.currency")


class VenturesOut(Schema):
    ventures: list[ListedVentureOut]


class LimitOut(BaseModel):
    key: str
    label: str
    text: str
    value: Any
    scope: Scope
    needs: list[str] = Field(description="The figures that a plan must give to be held to it.")
    waived_until: date | None


class LimitsOut(BaseModel):
    venture: str | None = Field(description="Null for the limits that every venture starts from.")
    currency: str
    limits: list[LimitOut]


class AnswerOut(ReplyOut):
    model: str
    model_is_tiny: bool = Field(description="If so, rely on the checks and not on the speeches.")


class CheckedOptionOut(Schema):
    id: UUID
    title: str
    gate: GateOut | None


class SubmittedOut(Schema):
    id: UUID
    status: ProposalStatus
    revised: bool = Field(description="It took the place of your earlier text of this question.")
    link: str = Field(description="Where the chairman decides it.")
    options: list[CheckedOptionOut]


class FoundDecisionOut(DecisionStateOut):
    id: UUID
    venture: str = Field(validation_alias="venture.name")
    title: str
    decision: Ruling
    verdict: Verdict
    override_reason: str
    risks_acknowledged: list[str]
    figures: dict[str, Any]
    created_at: datetime


class OwnProposalOut(Schema):
    id: UUID
    venture: str = Field(validation_alias="venture.name")
    question: str
    status: ProposalStatus
    note: str = Field(description="The chairman's, on returning it.")
    ruling: Ruling | None = Field(description="As it stands, after any correction.")
    chosen: str | None = Field(description="The title of the option that was ruled on.")

    @staticmethod
    def resolve_ruling(proposal: Proposal) -> str | None:
        if proposal.decision is None:
            return None
        return (state_of(proposal.decision).latest_correction or proposal.decision).decision

    @staticmethod
    def resolve_chosen(proposal: Proposal) -> str | None:
        chosen = (option for option in proposal.options.all() if option.pk == proposal.chosen_id)
        return next((option.title for option in chosen), None)


class DecisionsOut(Schema):
    decisions: list[FoundDecisionOut]
    count: int
    proposals: list[OwnProposalOut] = Field(description="Your own latest, and how each fared.")
