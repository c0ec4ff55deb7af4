"""The downloads that the audit pages and the API both offer."""

from functools import partial

from django.http import FileResponse, HttpRequest
from django.utils import timezone

from preferences.accounts import access
from preferences.audit import tables
from preferences.audit.exceptions import find_exceptions
from preferences.audit.search import Filters, find_decisions
from preferences.base.downloads import download
from preferences.ledger.export import write_export
from preferences.sheets import Format


def ledger_file(request: HttpRequest) -> FileResponse:
    chairmen = access.chairmen_on_record(access.person(request))
    name = _dated("ledger", "jsonl")
    return download(request, name, "application/jsonl", lambda file: write_export(file, chairmen))


def decisions_file(request: HttpRequest, filters: Filters, kind: Format) -> FileResponse:
    user = access.person(request)
    found = find_decisions(user, filters)
    write = partial(tables.write_decisions, kind=kind, decisions=found, reader=user)
    return download(request, _dated("decisions", kind), kind.content_type, write)


def exceptions_file(
    request: HttpRequest, filters: Filters, ground: str | None, status: str | None, kind: Format
) -> FileResponse:
    found = find_exceptions(access.person(request), filters, ground=ground, status=status)
    write = partial(tables.write_exceptions, kind=kind, exceptions=found)
    return download(request, _dated("exceptions", kind), kind.content_type, write)


def _dated(stem: str, extension: str) -> str:
    return f"{stem}-{timezone.localdate()}.{extension}"
