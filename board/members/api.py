from uuid import UUID

from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from board import access
from board.members import seating
from board.members.roster import Member
from board.members.seating import MemberText
from board.models import Colour
from preferences.accounts.access import owned_venture, person, venture_for
from preferences.base.schemas import Body, Pages, Success

router = Router(tags=["members"])


class MemberIn(Body, MemberText):
    pass


class MemberOut(Schema, MemberText):
    id: str
    key: str
    colour: Colour
    opt_in: bool


class Seats(Body):
    seats: list[str]


@router.get("/members", response=list[MemberOut])
@paginate(Pages)
def list_members(request: HttpRequest) -> list[Member]:
    return seating.candidates(access.require_session_role(person(request)))


@router.post("/members", response={201: MemberOut})
def add_member(request: HttpRequest, body: MemberIn) -> Status[Member]:
    user = access.require_session_role(person(request))
    written = seating.write_member(owner=user, text=body)
    return Status(201, seating.as_member(written))


@router.put("/members/{member_id}", response=MemberOut)
def update_member(request: HttpRequest, member_id: UUID, body: MemberIn) -> Member:
    user = person(request)
    member = access.custom_member_for(user, member_id)
    return seating.as_member(seating.write_member(owner=user, text=body, member=member))


@router.delete("/members/{member_id}", response=Success)
def remove_member(request: HttpRequest, member_id: UUID) -> Success:
    seating.remove_member(member=access.custom_member_for(person(request), member_id))
    return Success()


@router.get("/ventures/{venture_id}/board", response=Seats)
def get_default_board(request: HttpRequest, venture_id: UUID) -> dict[str, list[str]]:
    return {"seats": seating.default_seats(venture_for(person(request), venture_id))}


@router.put("/ventures/{venture_id}/board", response=Seats)
def set_default_board(request: HttpRequest, venture_id: UUID, body: Seats) -> dict[str, list[str]]:
    venture = owned_venture(person(request), venture_id)
    return {"seats": seating.save_default_board(venture=venture, seats=body.seats)}
