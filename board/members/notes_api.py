from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import StrictBool

from board import access
from board.members import memory
from board.models import Note
from preferences.accounts.access import person
from preferences.base.schemas import Body, Pages, Success
from preferences.models import User

router = Router(tags=["memory"])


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


def _user(request: HttpRequest) -> User:
    return access.require_session_role(person(request))


@router.get("/memory", response=Memory)
def get_memory(request: HttpRequest) -> dict[str, bool]:
    return {"enabled": memory.is_enabled(_user(request))}


@router.put("/memory", response=Memory)
def set_memory(request: HttpRequest, body: Memory) -> Memory:
    memory.set_enabled(user=_user(request), enabled=body.enabled)
    return body


@router.get("/notes", response=list[NoteOut])
@paginate(Pages)
def list_notes(request: HttpRequest) -> QuerySet[Note]:
    return (
        access.notes_of(_user(request)).select_related("message__session").order_by("-created_at")
    )


@router.delete("/notes", response=Success)
def erase_notes(request: HttpRequest) -> Success:
    access.notes_of(_user(request)).delete()
    return Success()


@router.put("/notes/{note_id}", response=NoteOut)
def update_note(request: HttpRequest, note_id: UUID, body: NoteIn) -> Note:
    note = access.note_for(person(request), note_id)
    memory.edit_note(note=note, text=body.text)
    return note


@router.delete("/notes/{note_id}", response=Success)
def delete_note(request: HttpRequest, note_id: UUID) -> Success:
    access.note_for(person(request), note_id).delete()
    return Success()
