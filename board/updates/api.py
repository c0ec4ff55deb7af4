from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router

from board.updates import notes
from board.updates.facts import chart_for, update_of
from board.updates.periods import period_for
from board.updates.schemas import Update
from board.updates.views import file_of
from preferences.accounts import access
from preferences.base.schemas import Body, Success, sends

router = Router(tags=["updates"])


class UpdateNoteIn(Body):
    since: str
    until: str
    text: str


@router.get(
    "/ventures/{venture_id}/update",
    response=Update,
    openapi_extra=sends("text/markdown", "application/pdf"),
)
def get_update(
    request: HttpRequest,
    venture_id: UUID,
    since: str | None = None,
    until: str | None = None,
    format: Literal["json", "md", "pdf"] = "json",
) -> Update | HttpResponse:
    """`since` and `until` are days or months. With neither, it covers the latest closed month."""
    venture = access.venture_on_record(access.person(request), venture_id)
    period = period_for(venture, since, until)
    if format == "json":
        return update_of(venture, period, chart_for(venture))
    return file_of(venture, period, format)


@router.put("/ventures/{venture_id}/update/note", response=Success)
def write_update_note(request: HttpRequest, venture_id: UUID, body: UpdateNoteIn) -> Success:
    """The chairman's note in the update of exactly this period. An empty text takes it out."""
    venture = access.owned_venture(access.person(request), venture_id)
    period = period_for(venture, body.since, body.until)
    notes.write_note(venture=venture, period=period, text=body.text, by=access.actor_of(request))
    return Success()
