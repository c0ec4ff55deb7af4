"""The page that closes a month, and the one that closes several from a sheet."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST

from preferences.accounts import access
from preferences.base.amounts import Notation
from preferences.base.fields import errors_into
from preferences.base.months import shifted
from preferences.closes import history, services, trend
from preferences.closes.expectations import expected_of
from preferences.closes.forms import CloseForm, PreviewForm, signed_amount, unpack
from preferences.errors import Refused, TooLarge
from preferences.models import MonthClose, Venture
from preferences.sheets.profit_and_loss import read_statement
from preferences.state.decisions import reopened_decisions
from preferences.state.ventures import going_on
from preferences.ventures import positions
from preferences.ventures.uploads import SheetForm

FIGURES = ("revenue", "cost", "cash")
MONTHS_OFFERED = 24


@dataclass(frozen=True)
class Compared:
    label: str
    actual: Decimal | None
    expected: Decimal | None
    difference: str


def _compared(close: MonthClose, notation: Notation) -> list[Compared]:
    rows = []
    for name in FIGURES:
        actual = getattr(close, name)
        expected = getattr(close, f"expected_{name}")
        difference = ""
        if actual is not None and expected is not None:
            is_off = abs(actual - expected) >= 1
            difference = signed_amount(actual - expected, notation) if is_off else "as forecast"
        rows.append(Compared(name.title(), actual, expected, difference))
    return rows


@login_required
@require_http_methods(["GET", "POST"])
def close(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.owned_venture(access.person(request), venture_id)
    last = history.last_month(venture.chairman)
    closes = list(history.closes_of(venture))
    closed = {close.month: close for close in closes}
    goes_on = going_on().filter(pk=venture.pk).exists()
    month = history.month_to_close(venture) or (last if goes_on and last not in closed else None)
    if named := request.POST.get("month") or request.GET.get("month"):
        month = services.a_month(named)
        services.require_over(month, venture.chairman)
    context = _overview(venture, closes) | {"goes_on": goes_on}
    if month:
        earlier = closed.get(month)
        form = CloseForm(request.POST or None, venture=venture, month=month, earlier=earlier)
        if form.is_valid():
            with errors_into(form):
                by = access.actor_of(request)
                services.close_month(venture=venture, month=month, **form.values(), by=by)
                messages.success(
                    request, f"{month:%B %Y} is {'corrected' if earlier else 'closed'}."
                )
                return redirect("close", venture.pk)
        expected = None if earlier else expected_of(venture, month)
        context |= {
            "month": month,
            "form": form,
            "expected": expected,
            "figures": [
                (form[name], getattr(earlier, f"expected_{name}", getattr(expected, name, None)))
                for name in FIGURES
            ],
        }
    offered = (shifted(last, -back) for back in range(MONTHS_OFFERED))
    context["other_months"] = [other for other in offered if other not in closed and other != month]
    return render(request, "preferences/closes/close.html", context)


def _overview(venture: Venture, closes: list[MonthClose]) -> dict[str, Any]:
    notation = venture.chairman.notation
    baseline = venture.baselines.first()
    measured = trend.measure(venture)
    crossed = {
        crossing["decision_id"]: crossing for close in closes[::-1] for crossing in close.crossed
    }
    reopened = reopened_decisions().filter(pk__in=crossed)
    return {
        "venture": venture,
        "notation": notation,
        "baseline": baseline,
        "forecast": positions.forecast_of(venture),
        "closes": [(close, _compared(close, notation)) for close in closes],
        "reopened": [(decision, crossed[str(decision.pk)]["sentence"]) for decision in reopened],
        "measured": measured,
        "measured_to": max((close.entry_number for close in closes), default=0),
        "offers": trend.offers(measured, baseline),
    }


@login_required
@require_POST
def accept_trend(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    by = access.actor_of(request)
    venture = access.owned_venture(by.user, venture_id)
    closes = history.closes_of(venture).values_list("entry_number", flat=True)
    if request.POST.get("measured_to") != str(max(closes, default=0)):
        messages.warning(request, "A month has been closed since. Look at the figures again.")
    else:
        trend.accept(venture=venture, parts=request.POST.getlist("part"), by=by)
        messages.success(request, "The forecast has changed. A new baseline can undo that.")
    return redirect("close", venture.pk)


@login_required
@require_http_methods(["GET", "POST"])
def import_sheet(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.owned_venture(access.person(request), venture_id)
    notation = venture.chairman.notation
    packed = request.POST.get("statement")
    is_upload = request.method == "POST" and not packed
    upload = SheetForm(request.POST, request.FILES) if is_upload else SheetForm()
    context: dict[str, Any] = {"venture": venture, "notation": notation, "upload": upload}
    page = "preferences/closes/import.html"
    try:
        if packed:
            statement = unpack(packed)
        elif upload.is_valid():
            named = {name: upload.cleaned_data[name] for name in ("sheet", "encoding")}
            statement = read_statement(upload.content(), notation=notation, **named)
        else:
            return render(request, page, context)
        form = PreviewForm(request.POST, venture=venture, statement=statement)
    except (Refused, TooLarge) as error:
        return render(request, page, context | {"problems": error.problems})
    preview = form.preview
    if form.is_valid():
        with errors_into(form):
            closes = services.import_months(
                venture=venture,
                months=preview.with_cash(form.cleaned_data.get("cash")),
                roles=preview.reading.roles,
                **form.answers(),
                by=access.actor_of(request),
            )
            count = len(closes)
            messages.success(request, f"{count} month{pluralize(count, ' is,s are')} closed.")
            return redirect("close", venture.pk)
    context |= {
        "form": form,
        "reading": preview.reading,
        "shown_month": preview.statement.months[-1],
        "months": [(one, preview.closed.get(one.month)) for one in preview.reading.months],
        "has_changed": "close" in request.POST and not form.is_bound,
    }
    return render(request, page, context)
