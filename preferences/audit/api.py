"""The auditor's reports. None writes."""

from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.utils import timezone
from ninja import File, Form, Query, Router, Schema, UploadedFile
from ninja.pagination import paginate
from pydantic import Field

from preferences.accounts import access
from preferences.accounts.auth import TokenAuth
from preferences.audit import files, past
from preferences.audit.entries import newest_first
from preferences.audit.exceptions import Flagged, Ground, Reason, find_exceptions
from preferences.audit.replay import Replay
from preferences.audit.search import Filters, find_decisions
from preferences.audit.status import ExceptionStatus
from preferences.audit.trends import VerdictTrend, trend_of
from preferences.audit.uploads import verify_uploads
from preferences.base.schemas import Body, Pages, sends
from preferences.chains.chain import Report, parse
from preferences.chains.offline import kept_outside
from preferences.decisions.schemas import DecisionOut
from preferences.gate import Verdict
from preferences.ledger import signing, verify
from preferences.models import (
    AuditStep,
    Chairman,
    Decision,
    LedgerEntry,
    Role,
    Ruling,
    Scope,
    Venture,
)
from preferences.sheets import Format
from preferences.sheets.downloads import MEDIA_TYPES
from preferences.state.decisions import with_state

router = Router(tags=["audit"])
_READS_ONLY = TokenAuth(reads_only=True)

StatusAsked = Literal["open", "unreviewed", "queried", "answered", "accepted"] | None


class FiltersIn(Schema):
    chairman_id: UUID | None = None
    venture_id: UUID | None = None
    since: date | None = None
    until: date | None = None
    verdict: Verdict | None = None
    key: str | None = None
    overridden: bool | None = None
    text: str | None = None

    @property
    def filters(self) -> Filters:
        return Filters(**self.dict())


class VentureName(Schema):
    id: UUID
    name: str


class ChairmanOnRecordOut(Schema):
    id: UUID
    name: str = Field(validation_alias="user.username")
    ventures: list[VentureName]


class AuditNoteOut(Schema):
    id: UUID
    step: AuditStep
    note: str
    by_name: str
    role: Role
    entry_number: int
    created_at: datetime


class ExceptionOut(Schema):
    decision_id: UUID
    chairman_id: UUID
    venture_id: UUID
    title: str
    verdict: Verdict
    override_reason: str | None
    created_at: datetime
    reasons: list[Reason]
    status: ExceptionStatus = Field(description="All but `accepted` are open.")
    notes: list[AuditNoteOut] = Field(description="Oldest first.")
    last_entry: int = Field(description="Its newest ground or note, to send back as `seen`.")


class ExceptionsOut(Schema):
    items: list[ExceptionOut]
    count: int
    open_count: int


class DecisionAuditOut(Schema):
    decision: DecisionOut
    limits: list[past.ThenAndNow]
    entry_hash: str | None
    entry_verifies: bool
    entry_fault: str | None


class SettingOut(Schema):
    value: Any
    scope: Scope
    source: str
    entry_number: int
    set_at: datetime
    set_by: str | None


class EntryOut(Schema):
    number: int
    hash: str
    entry: dict[str, Any] | None = Field(description="Null if it is damaged.")

    @staticmethod
    def resolve_entry(row: LedgerEntry) -> dict[str, Any] | None:
        return parse(row.stored)


class FaultOut(Schema):
    sentence: str
    chairman: str | None
    entry: int | None


class ChainOut(Schema):
    chairman: str
    name: str
    count: int
    head: str | None


class ReportOut(Schema):
    intact: bool
    entries: int
    faults: list[FaultOut]
    chains: list[ChainOut]
    fingerprint: str | None
    proved: list[str]
    not_proved: list[str]
    warnings: list[str]


class SigningKeyOut(Schema):
    public_key: str
    fingerprint: str


class ReplayIn(Body):
    changes: dict[str, Any] = Field(description="From key to value. Null takes a limit away.")
    venture_id: UUID | None = None
    chairman_id: UUID | None = Field(None, description="For an auditor.")


class FlipOut(Schema):
    decision_id: UUID
    venture_id: UUID
    title: str
    decision: Ruling
    created_at: datetime
    was: Verdict
    now: Verdict
    why: str


class ReplayOut(Schema):
    checked: int
    flips: list[FlipOut]


def exception_reply(flagged: Flagged) -> dict[str, Any]:
    decision = flagged.decision
    columns = ("chairman_id", "venture_id", "title", "verdict", "created_at")
    return {
        "decision_id": decision.pk,
        **{column: getattr(decision, column) for column in columns},
        "override_reason": decision.override_reason or None,
        "reasons": [asdict(reason) for reason in flagged.reasons],
        "status": flagged.status,
        "notes": [AuditNoteOut.from_orm(note).dict() for note in flagged.notes],
        "last_entry": flagged.last_entry,
    }


def _scope(
    request: HttpRequest, chairman_id: UUID | None, venture_id: UUID | None
) -> tuple[Chairman, Venture | None]:
    return access.record_scope(access.person(request), chairman_id, venture_id)


@router.post("/gate/replay", response=ReplayOut, auth=_READS_ONLY)
def replay_decisions(request: HttpRequest, body: ReplayIn) -> dict[str, Any]:
    chairman, venture = _scope(request, body.chairman_id, body.venture_id)
    replay = Replay(chairman=chairman, changes=body.changes, venture=venture)
    return {"flips": list(replay), "checked": replay.checked}


@router.get("/audit/chairmen", response=list[ChairmanOnRecordOut])
@paginate(Pages)
def list_chairmen(request: HttpRequest) -> QuerySet[Chairman]:
    return access.chairmen_on_record(access.person(request)).prefetch_related("ventures")


@router.get("/audit/decisions", response=list[DecisionOut])
@paginate(Pages)
def search_decisions(request: HttpRequest, query: Query[FiltersIn]) -> QuerySet[Decision]:
    found = find_decisions(access.person(request), query.filters)
    return with_state(found)


@router.get("/audit/decisions/export", openapi_extra=sends(*MEDIA_TYPES))
def export_decisions(
    request: HttpRequest, query: Query[FiltersIn], format: Format = Format.CSV
) -> FileResponse:
    return files.decisions_file(request, query.filters, format)


@router.get("/audit/decisions/{decision_id}", response=DecisionAuditOut)
def get_decision_audit(request: HttpRequest, decision_id: UUID) -> dict[str, Any]:
    decision = access.decision_for(access.person(request), decision_id)
    seal = verify.seal_of(decision)
    return {
        "decision": decision,
        "limits": past.then_and_now(decision),
        "entry_hash": seal.hash,
        "entry_verifies": seal.fault is None,
        "entry_fault": seal.fault,
    }


@router.get("/audit/exceptions", response=ExceptionsOut)
def list_exceptions(
    request: HttpRequest,
    query: Query[FiltersIn],
    page: Query[Pages.Input],
    ground: Ground | None = None,
    status: StatusAsked = None,
) -> dict[str, Any]:
    user = access.person(request)
    items = []
    count = 0
    open_count = 0
    for flagged in find_exceptions(user, query.filters, ground=ground, status=status):
        if page.offset <= count < page.offset + page.limit:
            items.append(exception_reply(flagged))
        count += 1
        open_count += flagged.is_open
    return {"items": items, "count": count, "open_count": open_count}


@router.get("/audit/exceptions/export", openapi_extra=sends(*MEDIA_TYPES))
def export_exceptions(
    request: HttpRequest,
    query: Query[FiltersIn],
    ground: Ground | None = None,
    status: StatusAsked = None,
    format: Format = Format.CSV,
) -> FileResponse:
    return files.exceptions_file(request, query.filters, ground, status, format)


@router.get("/audit/trend", response=VerdictTrend)
def get_trend(request: HttpRequest, query: Query[FiltersIn]) -> VerdictTrend:
    user = access.person(request)
    return trend_of(find_decisions(user, query.filters), user.zone)


@router.get("/audit/preferences", response=dict[str, SettingOut])
def get_past_preferences(
    request: HttpRequest,
    at: datetime,
    chairman_id: UUID | None = None,
    venture_id: UUID | None = None,
) -> dict[str, Any]:
    """A time with no offset is in UTC."""
    chairman, venture = _scope(request, chairman_id, venture_id)
    moment = at if timezone.is_aware(at) else at.replace(tzinfo=UTC)
    found = past.Timeline(chairman).at(moment, venture.pk if venture else None)
    return {setting.key: SettingOut.from_orm(setting) for setting in found}


@router.get("/audit/entries", response=list[EntryOut])
@paginate(Pages)
def list_entries(request: HttpRequest, chairman_id: UUID | None = None) -> QuerySet[LedgerEntry]:
    return newest_first(_scope(request, chairman_id, None)[0])


@router.get("/audit/export", openapi_extra=sends("application/jsonl"))
def export_ledger(request: HttpRequest) -> FileResponse:
    return files.ledger_file(request)


@router.get("/audit/key", response=SigningKeyOut)
def get_signing_key(request: HttpRequest) -> dict[str, str]:
    return {"public_key": signing.public_key().hex(), "fingerprint": signing.fingerprint()}


@router.get("/audit/verify", response=ReportOut)
def verify_database(
    request: HttpRequest, receipt: Annotated[list[str], Query([])], key: str = ""
) -> Report:
    chairmen = access.chairmen_on_record(access.person(request))
    return verify.verify_database(chairmen, kept_outside(receipts=receipt, key=key))


@router.post("/audit/verify", response=ReportOut, auth=_READS_ONLY)
def verify_upload(
    request: HttpRequest,
    receipt: Annotated[list[str], Form([])],
    key: Form[str] = "",
    file: File[UploadedFile | None] = None,
    since: File[UploadedFile | None] = None,
) -> Report:
    """With no `file`, it is the database that is held against `since`."""
    return verify_uploads(access.person(request), file=file, since=since, receipts=receipt, key=key)
