"""The fields by which a reply says whether a venture or a decision still stands."""

from uuid import UUID

from ninja import Schema
from pydantic import Field

from preferences.models import Decision, Venture
from preferences.state import decisions, ventures


class VentureStateOut(Schema):
    state: ventures.VentureState

    @staticmethod
    def resolve_state(venture: Venture) -> ventures.VentureState:
        return ventures.state_of(venture)


class DecisionStateOut(Schema):
    state: decisions.DecisionStatus
    superseded_by: UUID | None
    waived: list[str] = Field(description="The limits that it went past on a waiver.")

    @staticmethod
    def resolve_state(decision: Decision) -> decisions.DecisionStatus:
        return decisions.state_of(decision).status

    @staticmethod
    def resolve_superseded_by(decision: Decision) -> UUID | None:
        later = decisions.state_of(decision).superseded_by
        return later.pk if later else None

    @staticmethod
    def resolve_waived(decision: Decision) -> list[str]:
        return list(decisions.state_of(decision).waived)
