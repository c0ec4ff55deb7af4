from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import StrictBool

from board import access
from board.members import memory, seating
from board.members.roster import Member
from board.members.seating import MemberText
from board.models import Colour, Note
from preferences.accounts.access import actor_of, person, venture_for
from preferences.base.schemas import Body, Pages, Success

router = Router(tags=["members"])
memory_router = Router(tags=["memory"])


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
    written = seating.write_member(text=body, by=actor_of(request))
    return Status(201, seating.as_member(written))


@router.put("/members/{member_id}", response=MemberOut)
def update_member(request: HttpRequest, member_id: UUID, body: MemberIn) -> Member:
    written = seating.write_member(member_id=member_id, text=body, by=actor_of(request))
    return seating.as_member(written)


@router.delete("/members/{member_id}", response=Success)
def remove_member(request: HttpRequest, member_id: UUID) -> Success:
    seating.remove_member(member_id=member_id, by=actor_of(request))
    return Success()


@router.get("/ventures/{venture_id}/board", response=Seats)
def get_default_board(request: HttpRequest, venture_id: UUID) -> dict[str, list[str]]:
    return {"seats": seating.default_seats(venture_for(person(request), venture_id))}


@router.put("/ventures/{venture_id}/board", response=Seats)
def set_default_board(request: HttpRequest, venture_id: UUID, body: Seats) -> dict[str, list[str]]:
    seats = seating.save_default_board(
        venture_id=venture_id, seats=body.seats, by=actor_of(request)
    )
    return {"seats": seats}


class NoteIn(Body):
    text: str


class NoteOut(Schema):
    id: UUID
    text: str
    created_at: datetime
    speaker: str = Field(alias="message.speaker")
    number: int = Field(alias="message.number")
    session_id: UUID = Field(alias="message.session_id")
    venture_id: UUID = Field(alias="message.session.venture_id")


class Memory(Body):
    enabled: StrictBool


@memory_router.get("/memory", response=Memory)
def get_memory(request: HttpRequest) -> dict[str, bool]:
    return {"enabled": memory.is_enabled(access.require_session_role(person(request)))}


@memory_router.put("/memory", response=Memory)
def set_memory(request: HttpRequest, body: Memory) -> Memory:
    memory.set_enabled(enabled=body.enabled, by=actor_of(request))
    return body


@memory_router.get("/notes", response=list[NoteOut])
@paginate(Pages)
def list_notes(request: HttpRequest) -> QuerySet[Note]:
    user = access.require_session_role(person(request))
    return access.notes_of(user).select_related("message__session")


@memory_router.delete("/notes", response=Success)
def erase_notes(request: HttpRequest) -> Success:
    memory.erase_notes(by=actor_of(request))
    return Success()


@memory_router.put("/notes/{note_id}", response=NoteOut)
def update_note(request: HttpRequest, note_id: UUID, body: NoteIn) -> Note:
    return memory.edit_note(note_id=note_id, text=body.text, by=actor_of(request))


@memory_router.delete("/notes/{note_id}", response=Success)
def delete_note(request: HttpRequest, note_id: UUID) -> Success:
    memory.delete_note(note_id=note_id, by=actor_of(request))
    return Success()
