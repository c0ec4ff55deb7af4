"""Preferences and figures as CSV, XLSX or JSON. A file is sent as the form field `file`."""

import json
from functools import partial
from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpRequest, HttpResponse
from ninja import File, Router, Schema, UploadedFile

from preferences import checks
from preferences.accounts import access
from preferences.accounts.auth import TokenAuth
from preferences.base.downloads import download
from preferences.base.schemas import NumberEncoder, sends
from preferences.decisions.schemas import GateOut
from preferences.editing import transfer
from preferences.sheets import MOST_BYTES, Format
from preferences.sheets.downloads import MEDIA_TYPES

router = Router(tags=["spreadsheets"])


class ImportOut(Schema):
    success: bool = True
    applied: bool
    changed: int
    rows: list[transfer.Step]
    warnings: list[str]
    version: int


class RowOut(GateOut):
    row: int
    title: str


class CheckedOut(Schema):
    items: list[RowOut]
    count: int
    warnings: list[str]


def import_reply(preview: transfer.Preview, *, applied: bool) -> dict[str, Any]:
    return {
        "applied": applied,
        "changed": len(preview.writes),
        "rows": preview.steps,
        "warnings": preview.warnings,
        "version": preview.version,
    }


@router.post("/preference-import", response=ImportOut)
def import_preferences(
    request: HttpRequest,
    file: File[UploadedFile],
    dry_run: bool = False,
    venture_id: UUID | None = None,
    sheet: str = "",
    version: int | None = None,
    encoding: str = "",
) -> dict[str, Any]:
    """Given a dry run's `version`, it is refused if a preference has changed since."""
    chairman, venture = access.own_scope(access.person(request), venture_id)
    data = file.read(MOST_BYTES + 1)
    preview = transfer.preview_import(
        chairman=chairman, data=data, venture=venture, sheet=sheet, encoding=encoding
    )
    if not dry_run:
        transfer.apply_import(
            writes=preview.writes,
            version=preview.version if version is None else version,
            by=access.actor_of(request),
        )
    return import_reply(preview, applied=not dry_run)


@router.get("/preference-export", openapi_extra=sends(*MEDIA_TYPES))
def export_preferences(
    request: HttpRequest, format: Format = Format.CSV, venture_id: UUID | None = None
) -> FileResponse:
    chairman, venture = access.own_scope(access.person(request), venture_id)
    write = partial(transfer.write_preferences, kind=format, chairman=chairman, venture=venture)
    return download(request, f"preferences.{format}", format.content_type, write)


@router.post("/gate/evaluate-file", response=CheckedOut, auth=TokenAuth(reads_only=True))
def evaluate_file(
    request: HttpRequest,
    file: File[UploadedFile],
    venture_id: UUID | None = None,
    sheet: str = "",
    encoding: str = "",
) -> HttpResponse:
    chairman, venture = access.gate_scope(access.person(request), venture_id)
    standing = checks.standing(chairman=chairman, venture=venture, viewer=access.person(request))
    checked = standing.check_file(file.read(MOST_BYTES + 1), sheet, encoding)
    # A row at a time: as objects, 50,000 forecasts would take gigabytes.
    reply = HttpResponse('{"items": [', "application/json; charset=utf-8")
    for place, row in enumerate(checked.rows):
        item = RowOut.model_validate(row.as_json()).model_dump()
        reply.write(", " * bool(place) + json.dumps(item, cls=NumberEncoder))
    reply.write(f'], "count": {len(checked.rows)}, "warnings": {json.dumps(checked.warnings)}}}')
    return reply
