import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from preferences.accounts import access
from preferences.base.schemas import Body, Number, Pages, sends
from preferences.models import Outcome, OutcomeResult, Review, Venture
from preferences.outcomes import kill_flags
from preferences.outcomes import services as outcomes
from preferences.outcomes.calendar_file import calendar_file
from preferences.state.decisions import DecisionStatus, state_of, with_state
from preferences.ventures import confidential
from preferences.ventures.schemas import VentureOut

router = Router(tags=["outcomes"])


class TripwireIn(Body):
    figure: str
    op: Literal["<", "<=", ">", ">="]
    value: Any
    date: datetime.date | None = None

    def wire(self) -> outcomes.TripwireSpec:
        return outcomes.TripwireSpec(self.figure, self.op, self.value, self.date)


class ReviewPlanIn(Body):
    review_date: datetime.date | None
    tripwires: list[TripwireIn] = []
    success_test: str | None = None


class OutcomeIn(Body):
    result: OutcomeResult
    actuals: dict[str, Any] = {}
    note: str = ""
    next_review_date: datetime.date | None = None


class UpholdIn(Body):
    reason: str


class TripwireOut(Schema):
    figure: str
    op: str
    value: Number
    date: datetime.date


class CrossingOut(Schema):
    kind: Literal["tripwire", "limit"]
    key: str
    sentence: str


class OutcomeOut(Schema):
    id: UUID
    decision_id: UUID
    result: OutcomeResult
    actuals: dict[str, Number]
    note: str
    crossed: list[CrossingOut]
    entry_number: int
    created_at: datetime.datetime

    @staticmethod
    def resolve_crossed(outcome: Outcome, context: dict[str, Any]) -> list[dict[str, Any]]:
        return confidential.crossed_as_seen_by(outcome, context["request"].user)


class DecisionReviewOut(Schema):
    decision_id: UUID
    title: str = Field(validation_alias="decision.title")
    success_test: str
    review_date: datetime.date | None
    due_on: datetime.date | None
    tripwires: list[TripwireOut]
    result: OutcomeResult | None
    reopened_at: datetime.datetime | None
    upheld_reason: str
    outcomes: list[OutcomeOut] = Field(validation_alias="decision.outcomes")
    decision_state: DecisionStatus

    @staticmethod
    def resolve_decision_state(review: Review) -> DecisionStatus:
        return state_of(review.decision).status

    @staticmethod
    def resolve_result(review: Review) -> str | None:
        return review.result or None


@router.get("/reviews", response=list[DecisionReviewOut])
@paginate(Pages)
def list_reviews(
    request: HttpRequest, state: Literal["due", "reopened"] | None = None
) -> QuerySet[Review]:
    user = access.person(request)
    if state:
        selector = outcomes.reviews_due if state == "due" else outcomes.reopened
        found = selector(access.chairman_of(user))
    else:
        found = Review.objects.filter(decision__in=access.decisions_of(user))
        found = found.select_related("decision").order_by("-decision__created_at")
    return with_state(found, "decision").prefetch_related("tripwires", "decision__outcomes")


@router.get("/decisions/{decision_id}/review", response=DecisionReviewOut)
def get_review(request: HttpRequest, decision_id: UUID) -> Review:
    return outcomes.review_of(access.decision_for(access.person(request), decision_id))


@router.put("/decisions/{decision_id}/review", response=DecisionReviewOut)
def plan_review(request: HttpRequest, decision_id: UUID, body: ReviewPlanIn) -> Review:
    by = access.actor_of(request)
    return outcomes.plan_review(
        decision=access.decision_for(by.user, decision_id),
        review_date=body.review_date,
        tripwires=[tripwire.wire() for tripwire in body.tripwires],
        success_test=body.success_test,
        by=by,
    )


@router.get("/decisions/{decision_id}/calendar", openapi_extra=sends("text/calendar"))
def get_calendar(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    return calendar_file(request, decision_id)


@router.post("/decisions/{decision_id}/outcomes", response={201: OutcomeOut})
def record_outcome(request: HttpRequest, decision_id: UUID, body: OutcomeIn) -> Status[Outcome]:
    decision = access.decision_for(access.person(request), decision_id)
    outcome = outcomes.record_outcome(
        decision=decision, by=access.actor_of(request), **body.model_dump()
    )
    return Status(201, outcome)


@router.post("/decisions/{decision_id}/uphold", response=DecisionReviewOut)
def uphold_decision(request: HttpRequest, decision_id: UUID, body: UpholdIn) -> Review:
    decision = access.decision_for(access.person(request), decision_id)
    return outcomes.uphold(decision=decision, reason=body.reason, by=access.actor_of(request))


@router.post("/decisions/{decision_id}/clear-flag", response=VentureOut)
def clear_flag(request: HttpRequest, decision_id: UUID, body: UpholdIn) -> Venture:
    """Let the venture go on, although this decision breached a kill limit."""
    decision = access.decision_for(access.person(request), decision_id)
    kill_flags.clear_flag(decision=decision, reason=body.reason, by=access.actor_of(request))
    return decision.venture
