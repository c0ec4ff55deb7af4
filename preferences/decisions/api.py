from typing import Any, Self
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.pagination import paginate
from pydantic import Field, StrictBool, model_validator

from preferences import checks, decisions
from preferences.accounts import access
from preferences.accounts.auth import OPEN_TO_AGENTS, TokenAuth
from preferences.base.schemas import Body, Pages
from preferences.decisions.schemas import SCHEDULE, DecisionOut, GateOut
from preferences.gate import OptionInput, Verdict
from preferences.models import Decision, Ruling
from preferences.state.decisions import with_state
from preferences.ventures import positions

router = Router(tags=["decisions"])


class GateIn(Body):
    figures: dict[str, Any] = {}
    schedule: list[dict[str, Any]] = Field([], description=SCHEDULE)
    no_money: StrictBool = False
    venture_id: UUID | None = None
    not_applicable: list[str] = []
    supersedes: UUID | None = None

    @model_validator(mode="after")
    def _has_something_to_check(self) -> Self:
        if "figures" not in self.model_fields_set and not (self.schedule or self.no_money):
            raise ValueError("Give figures, a schedule or no_money")
        return self


class DecisionIn(GateIn):
    venture_id: UUID
    title: str
    decision: Ruling
    override_reason: str | None = None
    quick_fixes_applied: list[str] = []
    gate_version: str | None = None


class EndingIn(Body):
    reason: str = ""
    spent: StrictBool = Field(False, description="If not, its one-off money comes back.")


@router.post("/gate/evaluate", response=GateOut, auth=TokenAuth(reads_only=True, agent=True))
def evaluate_gate(request: HttpRequest, body: GateIn) -> dict[str, Any]:
    user = access.person(request)
    chairman, venture = access.gate_scope(user, body.venture_id)
    earlier = access.decision_for(user, body.supersedes) if body.supersedes else None
    standing = checks.standing(chairman=chairman, venture=venture, supersedes=earlier, viewer=user)
    option = OptionInput(body.figures, body.not_applicable, body.schedule, body.no_money)
    return standing.result_of(option).as_json()


@router.post("/decisions", response={201: DecisionOut})
def record_decision(request: HttpRequest, body: DecisionIn) -> Status[Decision]:
    by = access.actor_of(request)
    fields: dict[str, Any] = dict(body) | {"override_reason": body.override_reason or ""}
    venture = access.owned_venture(by.user, fields.pop("venture_id"))
    if body.supersedes:
        fields["supersedes"] = access.decision_for(by.user, body.supersedes)
    return Status(201, decisions.record_decision(venture=venture, **fields, by=by))


@router.get("/decisions", response=list[DecisionOut], auth=OPEN_TO_AGENTS)
@paginate(Pages)
def list_decisions(
    request: HttpRequest, venture_id: UUID | None = None, verdict: Verdict | None = None
) -> QuerySet[Decision]:
    found = access.decisions_of(access.person(request))
    if venture_id:
        found = found.filter(venture=venture_id)
    if verdict:
        found = found.filter(verdict=verdict)
    return with_state(found)


@router.get("/decisions/{decision_id}", response=DecisionOut, auth=OPEN_TO_AGENTS)
def get_decision(request: HttpRequest, decision_id: UUID) -> Decision:
    return access.decision_for(access.person(request), decision_id)


@router.post("/decisions/{decision_id}/end", response=DecisionOut)
def end_commitment(request: HttpRequest, decision_id: UUID, body: EndingIn) -> Decision:
    decision = access.decision_for(access.person(request), decision_id)
    positions.end_commitment(
        decision=decision, reason=body.reason, spent=body.spent, by=access.actor_of(request)
    )
    return decision
