from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field, StrictBool, StrictInt

from board import access
from board.access import own_session
from board.jobs.usage import SessionUsage, usage_of
from board.members import seating
from board.models import ExchangeStatus, Mode, Session, TaylorState
from board.plans.schemas import PlanCheckOut, checks_out
from board.plans.stored import checks_in
from board.sessions import exports, privacy, recovery, services, transcript
from board.sessions.schemas import ErrorOut, MessageOut, PositionOut
from board.streaming.events import TranscriptLine
from preferences.accounts.access import actor_of, person
from preferences.accounts.auth import OPEN_TO_AGENTS
from preferences.base.schemas import Body, Pages, Success, sends
from preferences.base.text import clean_line
from preferences.errors import Refused

router = Router(tags=["sessions"])
conversations_router = Router(tags=["conversations"])


class SessionIn(Body):
    venture_id: UUID | None = None
    mary_alone: StrictBool = False
    seats: list[str] | None = None


class SessionChangesIn(Body):
    """Only the fields that are sent change. A `mode` of `board` calls the board in.

    `approved` holds the numbers of all your private messages that drafts may use.
    """

    title: str | None = None
    archived: StrictBool | None = None
    seats: list[str] | None = None
    mode: Mode | Literal["board"] | None = None
    approved: list[StrictInt] | None = None


class SessionSummaryOut(Schema):
    id: UUID
    title: str
    venture_id: UUID | None
    agent_id: UUID | None = Field(description="The token of the agent that holds it.")
    created_at: datetime
    active_at: datetime
    archived_at: datetime | None


class SessionOut(SessionSummaryOut):
    status: Literal["idle", "speaking"]
    error: ErrorOut | None
    taylor: TaylorState
    mode: Mode | None
    seats: list[str]
    messages: list[MessageOut]
    checks: list[PlanCheckOut]
    overview: list[PositionOut]
    private: list[int]
    approved: list[int]
    usage: SessionUsage | None


class TaylorIn(Body):
    accept: StrictBool


class TaylorOut(Schema):
    taylor: TaylorState


def _session_reply(session: Session) -> dict[str, Any]:
    last = recovery.last_exchange(session.pk)
    error = None
    if last and last.status == ExchangeStatus.FAILED:
        error = {"kind": last.error_kind, "message": last.error_message}
    private = dict(session.messages.private().order_by("number").values_list("number", "approved"))
    return SessionSummaryOut.from_orm(session).dict() | {
        "status": "speaking" if last and last.status == ExchangeStatus.RUNNING else "idle",
        "error": error,
        "taylor": session.taylor,
        "mode": session.mode or None,
        "seats": [member.id for member in seating.board_of(session).seated],
        "messages": transcript.all_lines(session),
        "checks": checks_out(checks_in(session)),
        "overview": transcript.overview(session),
        "private": list(private),
        "approved": [number for number, approved in private.items() if approved],
        "usage": usage_of(session),
    }


@router.post("/sessions", response={201: SessionOut}, auth=OPEN_TO_AGENTS)
def open_session(request: HttpRequest, body: SessionIn = SessionIn()) -> Status[dict[str, Any]]:  # noqa: B008
    session = services.open_session(**dict(body), by=actor_of(request))
    return Status(201, _session_reply(session))


@router.get("/sessions", response=list[SessionSummaryOut], auth=OPEN_TO_AGENTS)
@paginate(Pages)
def list_sessions(request: HttpRequest, q: str = "", archived: bool = False) -> QuerySet[Session]:
    by = actor_of(request)
    user = access.require_session_role(by.user)
    return services.find_sessions(user, search=q, archived=archived, agent=by.agent)


@router.get("/sessions/{session_id}", response=SessionOut, auth=OPEN_TO_AGENTS)
def get_session(request: HttpRequest, session_id: UUID) -> dict[str, Any]:
    return _session_reply(own_session(request, session_id))


@router.patch("/sessions/{session_id}", response=SessionOut)
def update_session(
    request: HttpRequest, session_id: UUID, body: SessionChangesIn
) -> dict[str, Any]:
    by = actor_of(request)
    with transaction.atomic():
        if body.title is not None:
            services.rename_session(session_id=session_id, title=body.title, by=by)
        if body.archived is not None:
            services.set_archived(session_id=session_id, archived=body.archived, by=by)
        if body.seats is not None:
            services.set_seats(session_id=session_id, seats=body.seats, by=by)
        if body.mode:
            services.set_mode(session_id=session_id, mode=body.mode, by=by)
        if body.approved is not None:
            services.approve_for_drafts(session_id=session_id, numbers=body.approved, by=by)
    return _session_reply(own_session(request, session_id))


@router.delete("/sessions/{session_id}", response=Success)
def delete_session(request: HttpRequest, session_id: UUID) -> Success:
    privacy.delete_session(session_id=session_id, by=actor_of(request))
    return Success()


@router.get(
    "/sessions/{session_id}/export", response=dict[str, Any], openapi_extra=sends("text/markdown")
)
def export_session(
    request: HttpRequest, session_id: UUID, format: Literal["json", "md"] = "json"
) -> HttpResponse:
    return exports.download(own_session(request, session_id), format)


@router.post("/sessions/{session_id}/taylor", response=TaylorOut)
def answer_on_taylor(request: HttpRequest, session_id: UUID, body: TaylorIn) -> TaylorOut:
    state = services.seat_taylor(session_id=session_id, accept=body.accept, by=actor_of(request))
    return TaylorOut(taylor=state)


@router.get("/sessions/{session_id}/positions/{speaker}", response=list[PositionOut])
@paginate(Pages)
def list_positions(request: HttpRequest, session_id: UUID, speaker: str) -> list[TranscriptLine]:
    """A member's positions, newest first, each with the reason for the change."""
    return transcript.positions_of(own_session(request, session_id), clean_line(speaker), most=None)


@router.get("/sessions/{session_id}/insights", response=list[MessageOut])
@paginate(Pages)
def list_insights(request: HttpRequest, session_id: UUID) -> list[TranscriptLine]:
    return transcript.insights(own_session(request, session_id))


@router.put("/sessions/{session_id}/insights/{number}", response=Success)
def pin_speech(request: HttpRequest, session_id: UUID, number: int) -> Success:
    services.pin_speech(session_id=session_id, number=number, pinned=True, by=actor_of(request))
    return Success()


@router.delete("/sessions/{session_id}/insights/{number}", response=Success)
def unpin_speech(request: HttpRequest, session_id: UUID, number: int) -> Success:
    services.pin_speech(session_id=session_id, number=number, pinned=False, by=actor_of(request))
    return Success()


class ConversationsOut(Schema):
    format: str
    version: int
    account: str
    exported_at: str
    sessions: list[dict[str, Any]]


class ErasedOut(Success):
    erased: int


@conversations_router.get("/conversations", response=ConversationsOut)
def export_conversations(request: HttpRequest) -> dict[str, Any]:
    return privacy.export_conversations(person(request))


@conversations_router.delete("/conversations", response=ErasedOut)
def erase_conversations(request: HttpRequest, confirm: bool = False) -> ErasedOut:
    """Every session of yours, with its notes. Proposals, decisions and documents stay."""
    if not confirm:
        raise Refused("This erases every session of yours for good. Add ?confirm=true.")
    return ErasedOut(erased=privacy.erase_conversations(by=actor_of(request)))
