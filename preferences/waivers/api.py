from datetime import date, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from preferences.accounts import access
from preferences.base.schemas import Body, Pages, Success
from preferences.models import Waiver, WaiverUse
from preferences.waivers import services

router = Router(tags=["waivers"])


class WaiverIn(Body):
    venture_id: UUID
    key: str
    reason: str
    ends_on: date


class KeepIn(Body):
    reason: str


class WaiverOut(Schema):
    id: UUID
    venture_id: UUID
    key: str
    reason: str
    ends_on: date
    in_force: bool
    ended_early_at: datetime | None
    entry_number: int
    created_at: datetime

    @staticmethod
    def resolve_ended_early_at(waiver: Waiver) -> datetime | None:
        return waiver.ending.created_at if hasattr(waiver, "ending") else None


class ReviewDueOut(Schema):
    decision_id: UUID
    title: str = Field(validation_alias="decision.title")
    waiver: WaiverOut


@router.post("/waivers", response={201: WaiverOut})
def grant_waiver(request: HttpRequest, body: WaiverIn) -> Status[Waiver]:
    by = access.actor_of(request)
    venture = access.owned_venture(by.user, body.venture_id)
    terms = body.dict(exclude={"venture_id"})
    return Status(201, services.grant_waiver(venture=venture, **terms, by=by))


@router.get("/waivers", response=list[WaiverOut])
@paginate(Pages)
def list_waivers(request: HttpRequest, venture_id: UUID | None = None) -> QuerySet[Waiver]:
    found = access.waivers_of(access.person(request))
    return found.filter(venture=venture_id) if venture_id else found


@router.post("/waivers/{waiver_id}/end", response=WaiverOut)
def end_waiver(request: HttpRequest, waiver_id: UUID) -> Waiver:
    waiver = access.waiver_for(access.person(request), waiver_id)
    services.end_waiver(waiver=waiver, by=access.actor_of(request))
    return waiver


@router.get("/waiver-reviews", response=list[ReviewDueOut])
@paginate(Pages)
def list_waiver_reviews(request: HttpRequest) -> QuerySet[WaiverUse]:
    return services.reviews_due(access.chairman_of(access.person(request)))


@router.post("/decisions/{decision_id}/keep", response=Success)
def keep_decision(request: HttpRequest, decision_id: UUID, body: KeepIn) -> Success:
    decision = access.decision_for(access.person(request), decision_id)
    services.keep_decision(decision=decision, reason=body.reason, by=access.actor_of(request))
    return Success()
