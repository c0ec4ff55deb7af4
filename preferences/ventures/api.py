from datetime import date
from typing import Annotated, Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field, StrictFloat, StrictInt

from preferences.accounts import access
from preferences.accounts.auth import OPEN_TO_AGENTS
from preferences.base.schemas import Body, Pages, Success
from preferences.models import Stage, User, Venture
from preferences.state.ventures import with_state
from preferences.ventures import positions, services
from preferences.ventures.schemas import (
    VentureForecastOut,
    VentureOut,
    VenturePositionOut,
    forecast_reply,
    position_reply,
)

router = Router(tags=["ventures"])

Amount = StrictInt | StrictFloat
Monthly = Annotated[
    Amount | None,
    Field(
        description="Left out, it stays as it stands in the position, which starts at 0.",
    ),
]


class BaselineIn(Body):
    cash: Amount
    monthly_cost: Monthly = None
    monthly_revenue: Monthly = None
    cost_growth_pct: Amount | None = None
    revenue_growth_pct: Amount | None = None
    revenue_by_month: list[Amount] | None = None
    as_of: date | None = None
    carry_over: list[UUID] = []


class VentureIn(Body):
    name: str
    description: str = ""
    stage: Stage = Stage.IDEA
    baseline: BaselineIn | None = None


class VentureChangesIn(Body):
    name: str | None = None
    description: str | None = None
    stage: Stage | None = None
    archived: bool | None = None


class TeammateOut(Schema):
    id: UUID
    username: str


@router.post("/ventures", response={201: VentureOut})
def create_venture(request: HttpRequest, body: VentureIn) -> Status[Venture]:
    by = access.actor_of(request)
    with transaction.atomic():
        venture = services.create_venture(**body.dict(exclude={"baseline"}), by=by)
        if body.baseline:
            positions.set_baseline(venture=venture, **body.baseline.dict(), by=by)
    return Status(201, venture)


@router.get("/ventures", response=list[VentureOut], auth=OPEN_TO_AGENTS)
@paginate(Pages)
def list_ventures(request: HttpRequest) -> QuerySet[Venture]:
    return with_state(access.ventures_to_read(access.person(request)))


@router.get("/ventures/{venture_id}", response=VentureOut, auth=OPEN_TO_AGENTS)
def get_venture(request: HttpRequest, venture_id: UUID) -> Venture:
    return access.venture_to_read(access.person(request), venture_id)


@router.patch("/ventures/{venture_id}", response=VentureOut)
def update_venture(request: HttpRequest, venture_id: UUID, body: VentureChangesIn) -> Venture:
    by = access.actor_of(request)
    venture = access.owned_venture(by.user, venture_id)
    with transaction.atomic():
        if body.archived is not None:
            services.set_archived(venture=venture, archived=body.archived, by=by)
        return services.update_venture(venture=venture, **body.dict(exclude={"archived"}), by=by)


@router.get("/ventures/{venture_id}/position", response=VenturePositionOut, auth=OPEN_TO_AGENTS)
def get_position(request: HttpRequest, venture_id: UUID) -> dict[str, Any]:
    return position_reply(access.overseen_venture(access.person(request), venture_id))


@router.get("/ventures/{venture_id}/forecast", response=VentureForecastOut, auth=OPEN_TO_AGENTS)
def get_forecast(request: HttpRequest, venture_id: UUID) -> dict[str, Any]:
    return forecast_reply(access.overseen_venture(access.person(request), venture_id))


@router.post("/ventures/{venture_id}/baseline", response={201: VenturePositionOut})
def set_baseline(request: HttpRequest, venture_id: UUID, body: BaselineIn) -> Status[Any]:
    venture = access.owned_venture(access.person(request), venture_id)
    positions.set_baseline(venture=venture, **body.dict(), by=access.actor_of(request))
    return Status(201, position_reply(venture))


@router.get("/ventures/{venture_id}/teammates", response=list[TeammateOut])
@paginate(Pages)
def list_teammates(request: HttpRequest, venture_id: UUID) -> QuerySet[User]:
    return access.owned_venture(access.person(request), venture_id).teammates.order_by("username")


@router.delete("/ventures/{venture_id}/teammates/{teammate_id}", response=Success)
def remove_teammate(request: HttpRequest, venture_id: UUID, teammate_id: UUID) -> Success:
    venture = access.owned_venture(access.person(request), venture_id)
    services.remove_teammate(venture=venture, teammate_id=teammate_id, by=access.actor_of(request))
    return Success()


@router.get("/ventures/{venture_id}/directors", response=list[TeammateOut])
@paginate(Pages)
def list_directors(request: HttpRequest, venture_id: UUID) -> QuerySet[User]:
    venture = access.overseen_venture(access.person(request), venture_id)
    return venture.directors.order_by("username")


@router.delete("/ventures/{venture_id}/directors/{director_id}", response=Success)
def remove_director(request: HttpRequest, venture_id: UUID, director_id: UUID) -> Success:
    venture = access.owned_venture(access.person(request), venture_id)
    services.remove_director(venture=venture, director_id=director_id, by=access.actor_of(request))
    return Success()
