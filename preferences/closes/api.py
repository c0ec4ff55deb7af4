from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import File, Query, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from preferences.accounts import access
from preferences.base.schemas import Body, Pages
from preferences.closes import history, importing, services, trend
from preferences.closes.schemas import CloseOut, ClosesImportOut, MeasuredTrendOut, import_reply
from preferences.models import MonthClose, Venture
from preferences.sheets import MOST_BYTES
from preferences.sheets.profit_and_loss import LineRole
from preferences.ventures.api import Amount
from preferences.ventures.schemas import VenturePositionOut, position_reply

router = Router(tags=["closes"])


class CloseIn(Body):
    month: str
    cash: Amount
    cost: Amount
    revenue: Amount
    one_off_cost: Amount = 0
    full_month: bool = False
    keep_baseline: bool = False


class ImportOptions(Schema):
    dry_run: bool = False
    sheet: str = ""
    encoding: str = ""
    cash: Decimal | None = None
    full_month: bool = False
    keep_baseline: bool = False
    revenue_line: list[str] = []
    cost_line: list[str] = []
    cash_line: list[str] = []
    left_out_line: list[str] = []


class AcceptedTrendIn(Body):
    accept: list[Literal["revenue_growth_pct", "cost_growth_pct", "revenue_by_month"]]


def _own(request: HttpRequest, venture_id: UUID) -> Venture:
    return access.owned_venture(access.person(request), venture_id)


@router.post("/ventures/{venture_id}/closes", response={201: CloseOut})
def close_month(request: HttpRequest, venture_id: UUID, body: CloseIn) -> Status[MonthClose]:
    close = services.close_month(
        venture=_own(request, venture_id),
        month=services.a_month(body.month),
        **body.dict(exclude={"month"}),
        by=access.actor_of(request),
    )
    return Status(201, close)


@router.get("/ventures/{venture_id}/closes", response=list[CloseOut])
@paginate(Pages)
def list_closes(
    request: HttpRequest, venture_id: UUID, corrected: bool = False
) -> QuerySet[MonthClose]:
    venture = access.overseen_venture(access.person(request), venture_id)
    return venture.closes.all() if corrected else history.closes_of(venture)


@router.post("/ventures/{venture_id}/closes/import", response=ClosesImportOut)
def import_closes(
    request: HttpRequest, venture_id: UUID, file: File[UploadedFile], options: Query[ImportOptions]
) -> dict[str, Any]:
    labels = {role: getattr(options, f"{role}_line") for role in LineRole}
    preview, closes = importing.import_file(
        venture=_own(request, venture_id),
        data=file.read(MOST_BYTES + 1),
        labels=labels,
        **options.dict(exclude={f"{role}_line" for role in LineRole}),
        by=access.actor_of(request),
    )
    return import_reply(preview, closes)


@router.get("/ventures/{venture_id}/trend", response=MeasuredTrendOut)
def get_measured_trend(request: HttpRequest, venture_id: UUID) -> trend.Measured:
    return trend.measure(_own(request, venture_id))


@router.post("/ventures/{venture_id}/trend", response=VenturePositionOut)
def accept_trend(request: HttpRequest, venture_id: UUID, body: AcceptedTrendIn) -> dict[str, Any]:
    venture = _own(request, venture_id)
    trend.accept(venture=venture, parts=body.accept, by=access.actor_of(request))
    return position_reply(venture)
