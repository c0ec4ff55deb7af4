"""The routes that accept, query and answer an exception, and sign off a period."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from pydantic import Field

from preferences.accounts import access
from preferences.audit import findings, periods
from preferences.audit.api import ExceptionOut, exception_reply
from preferences.audit.exceptions import exception_for
from preferences.base.schemas import Body, Pages
from preferences.models import AuditStep, Role

router = Router(tags=["audit"])

_SEEN = "The `last_entry` that you read. 409 if there is a newer one."


class AuditNoteIn(Body):
    note: str
    seen: int | None = Field(None, description=_SEEN)


class SignOffIn(Body):
    venture_id: UUID
    since: date
    until: date = Field(description="Included. Both are days in the chairman's time zone.")
    note: str = ""
    seen: int | None = Field(None, description=_SEEN)


class PeriodOut(Schema):
    decision_count: int
    exception_count: int
    open: list[ExceptionOut]
    last_entry: int


class SignOffOut(Schema):
    id: UUID = Field(validation_alias="sign_off.id")
    venture_id: UUID = Field(validation_alias="sign_off.venture_id")
    since: date = Field(validation_alias="sign_off.since")
    until: date = Field(validation_alias="sign_off.until")
    note: str = Field(validation_alias="sign_off.note")
    by_name: str = Field(validation_alias="sign_off.by_name")
    role: Role = Field(validation_alias="sign_off.role")
    decision_count: int = Field(validation_alias="sign_off.decision_count")
    exception_count: int = Field(validation_alias="sign_off.exception_count")
    entry_number: int = Field(validation_alias="sign_off.entry_number")
    created_at: datetime = Field(validation_alias="sign_off.created_at")
    stands: bool = Field(description="Nothing has come up in its days since it was signed.")
    later_decisions: int
    later_exceptions: int = Field(description="Raised, given a new ground or queried since.")
    still_open: int
    sentence: str


class SignOffsOut(Schema):
    items: list[SignOffOut]
    count: int


@router.get("/audit/exceptions/{decision_id}", response=ExceptionOut)
def get_exception(request: HttpRequest, decision_id: UUID) -> dict[str, Any]:
    return exception_reply(exception_for(access.person(request), decision_id))


def _add_note(
    request: HttpRequest, decision_id: UUID, step: AuditStep, body: AuditNoteIn
) -> Status[dict[str, Any]]:
    by = access.actor_of(request)
    decision = access.decision_for(by.user, decision_id)
    findings.STEPS[step](decision=decision, note=body.note, seen=body.seen, by=by)
    return Status(201, get_exception(request, decision_id))


@router.post("/audit/exceptions/{decision_id}/accept", response={201: ExceptionOut})
def accept_exception(request: HttpRequest, decision_id: UUID, body: AuditNoteIn) -> Status[Any]:
    """For an auditor, or the venture's director. A later ground opens it again."""
    return _add_note(request, decision_id, AuditStep.ACCEPTED, body)


@router.post("/audit/exceptions/{decision_id}/query", response={201: ExceptionOut})
def query_exception(request: HttpRequest, decision_id: UUID, body: AuditNoteIn) -> Status[Any]:
    """For an auditor, or the venture's director. It appears on the chairman's home page."""
    return _add_note(request, decision_id, AuditStep.QUERIED, body)


@router.post("/audit/exceptions/{decision_id}/answer", response={201: ExceptionOut})
def answer_query(request: HttpRequest, decision_id: UUID, body: AuditNoteIn) -> Status[Any]:
    """For the chairman. The exception stays open until it is accepted."""
    return _add_note(request, decision_id, AuditStep.ANSWERED, body)


@router.get("/audit/period", response=PeriodOut)
def get_period(request: HttpRequest, venture_id: UUID, since: date, until: date) -> dict[str, Any]:
    """What a sign-off of these days would cover, and what stands in its way."""
    venture = access.venture_on_record(access.person(request), venture_id)
    period = periods.period_of(venture, since, until)
    return {
        "decision_count": period.decision_count,
        "exception_count": len(period.exceptions),
        "open": [exception_reply(flagged) for flagged in period.open],
        "last_entry": period.last_entry,
    }


@router.post("/audit/sign-offs", response={201: SignOffOut})
def sign_off_period(request: HttpRequest, body: SignOffIn) -> Status[periods.SignedPeriod]:
    """409 while an exception in it is open."""
    by = access.actor_of(request)
    venture = access.venture_on_record(by.user, body.venture_id)
    row = findings.sign_off(venture=venture, **body.dict(exclude={"venture_id"}), by=by)
    return Status(201, periods.signed_period(row))


@router.get("/audit/sign-offs", response=SignOffsOut)
def list_sign_offs(
    request: HttpRequest, page: Query[Pages.Input], venture_id: UUID | None = None
) -> dict[str, Any]:
    """Newest first."""
    found = periods.sign_offs_of(access.person(request))
    if venture_id:
        found = found.filter(venture=venture_id)
    rows = found[page.offset : page.offset + page.limit]
    return {"items": [periods.signed_period(row) for row in rows], "count": found.count()}
