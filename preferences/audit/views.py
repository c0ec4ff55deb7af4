"""The auditor's reports. A chairman sees their own record in them, and a director a venture's."""

from collections.abc import Callable
from functools import wraps
from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods

from preferences import keys
from preferences.accounts import access
from preferences.audit import files, findings
from preferences.audit.chart import chart_of
from preferences.audit.entries import newest_first, summarise
from preferences.audit.exceptions import find_exceptions
from preferences.audit.forms import EntriesForm, FilterForm, MomentForm, VerifyForm, quarters
from preferences.audit.past import Timeline
from preferences.audit.search import find_decisions, older_than
from preferences.audit.trends import trend_of
from preferences.audit.uploads import verify_uploads
from preferences.base.fields import errors_into
from preferences.base.navigation import id_in_query
from preferences.errors import Conflict, Missing, Refused
from preferences.ledger import signing
from preferences.ledger.export import fetch
from preferences.models import Decision, User
from preferences.sheets import Format
from preferences.sheets.downloads import asked_format
from preferences.state.decisions import with_state

PAGE = 50
_NOT_LISTED = ("figures", "gate_inputs", "preference_snapshot", "search_text")


def audit_page(view: Callable[..., HttpResponseBase]) -> Any:
    @login_required
    @wraps(view)
    def page(request: HttpRequest, **ids: UUID) -> HttpResponseBase:
        user = access.person(request)
        access.require_record_reader(user)
        return _with_quarter(request) or view(request, user, **ids)

    return page


def _with_quarter(request: HttpRequest) -> HttpResponse | None:
    """A quarter's button sends the whole form, and lands on an address that has its two days."""
    days = quarters(timezone.localdate()).get(request.GET.get("quarter", ""))
    if days is None:
        return None
    query = request.GET.copy()
    del query["quarter"]
    query["since"], query["until"] = map(str, days)
    return redirect(f"{request.path}?{query.urlencode()}")


def _render(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    context |= {"tab": name, "formats": list(Format)}
    return render(request, f"preferences/audit/{name}.html", context)


def _after(request: HttpRequest, user: User) -> Decision | None:
    last = id_in_query(request, "after")
    return access.decision_for(user, last) if last else None


@require_GET
@audit_page
def decisions(request: HttpRequest, user: User) -> HttpResponseBase:
    form = FilterForm(request.GET, user=user)
    if not form.is_valid():
        return _render(request, "decisions", form=form)
    if kind := asked_format(request.GET):
        return files.decisions_file(request, form.filters, kind)
    found = older_than(find_decisions(user, form.filters), _after(request, user))
    # A join would let SQLite choose to sort every row.
    found = with_state(found).defer(*_NOT_LISTED).prefetch_related("venture", "chairman__user")
    rows = list(found[: PAGE + 1])
    last = rows[PAGE - 1] if len(rows) > PAGE else None
    return _render(request, "decisions", form=form, rows=rows[:PAGE], last=last)


@require_GET
@audit_page
def exceptions(request: HttpRequest, user: User) -> HttpResponseBase:
    form = FilterForm(request.GET, user=user, grounds=True)
    if not form.is_valid():
        return _render(request, "exceptions", form=form)
    ground = form.cleaned_data["ground"]
    status = form.cleaned_data["status"]
    if kind := asked_format(request.GET):
        return files.exceptions_file(request, form.filters, ground, status, kind)
    after = _after(request, user)
    found = find_exceptions(user, form.filters, ground=ground, status=status, after=after)
    rows = list(islice(found, PAGE + 1))
    last = rows[PAGE - 1].decision if len(rows) > PAGE else None
    shown = [(row, findings.steps_open_to(user, row)) for row in rows[:PAGE]]
    return _render(request, "exceptions", form=form, rows=shown, last=last)


@require_GET
@audit_page
def trend(request: HttpRequest, user: User) -> HttpResponse:
    form = FilterForm(request.GET, user=user)
    if not form.is_valid():
        return _render(request, "trend", form=form)
    found = trend_of(find_decisions(user, form.filters), user.zone)
    return _render(request, "trend", form=form, trend=found, chart=chart_of(found))


@require_GET
@audit_page
def past(request: HttpRequest, user: User) -> HttpResponse:
    form = MomentForm(request.GET, user=user, zone=timezone.get_current_timezone_name())
    if not form.is_valid():
        return _render(request, "past", form=form)
    data = form.cleaned_data
    try:
        chairman, venture = access.record_scope(user, data.get("chairman_id"), data["venture_id"])
    except (Missing, Refused):
        return _render(request, "past", form=form)
    moment = data["at"] or timezone.now()
    rows = [
        (keys.key_label(row.key), keys.show_value(row.key, row.value, chairman.notation), row)
        for row in Timeline(chairman).at(moment, venture.pk if venture else None)
    ]
    context = {"chairman": chairman, "venture": venture, "moment": moment, "rows": rows}
    return _render(request, "past", form=form, **context)


@require_GET
@audit_page
def entries(request: HttpRequest, user: User) -> HttpResponse:
    form = EntriesForm(request.GET, user=user)
    if not form.is_valid():
        raise Missing("The ledger has no such page.")
    try:
        chairman, _ = access.record_scope(user, form.cleaned_data.get("chairman_id"), None)
    except (Missing, Refused):
        return _render(request, "entries", form=form)
    found = fetch(newest_first(chairman, before=form.cleaned_data["before"])[:PAGE])
    rows = summarise(found, chairman)
    return _render(request, "entries", form=form, chairman=chairman, rows=rows)


@require_http_methods(["GET", "POST"])
@audit_page
def verify(request: HttpRequest, user: User) -> HttpResponse:
    access.require_ledger_reader(user)
    form = VerifyForm(request.POST, request.FILES) if request.method == "POST" else VerifyForm()
    report = None
    if form.is_valid():
        data = form.cleaned_data
        with errors_into(form):
            receipts = [data["receipt"]] if data["receipt"] else []
            report = verify_uploads(
                user, file=data["file"], since=data["since"], receipts=receipts, key=data["key"]
            )
    try:
        key = {"fingerprint": signing.fingerprint()}
    except Conflict as refusal:
        key = {"key_fault": str(refusal)}
    return _render(request, "verify", form=form, report=report, **key)


@require_GET
@audit_page
def ledger(request: HttpRequest, user: User) -> HttpResponseBase:
    return files.ledger_file(request)
