from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from preferences import access, ventures
from preferences.api.shapes import Body
from preferences.models import Stage, Venture

router = Router(tags=["ventures"])


class VentureIn(Body):
    name: str
    description: str = ""
    stage: Stage = Stage.IDEA


class VentureOut(Schema):
    id: UUID
    name: str
    description: str
    stage: Stage


@router.post("/ventures", response={201: VentureOut})
def create_venture(request: HttpRequest, body: VentureIn) -> Status[Venture]:
    chairman = access.chairman_of(access.person(request))
    return Status(201, ventures.create_venture(chairman=chairman, **body.dict()))


@router.get("/ventures", response=list[VentureOut])
@paginate
def list_ventures(request: HttpRequest) -> QuerySet[Venture]:
    return access.ventures_of(access.person(request))


@router.get("/ventures/{venture_id}", response=VentureOut)
def get_venture(request: HttpRequest, venture_id: UUID) -> Venture:
    return access.venture_for(access.person(request), venture_id)
