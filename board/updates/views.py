from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from board.printing.markdown import BAR, as_markdown
from board.printing.pdf import as_pdf, can_print
from board.updates import notes
from board.updates.compose import paper_of
from board.updates.facts import chart_for, update_of
from board.updates.periods import UpdatePeriod, period_for
from preferences.accounts import access
from preferences.base.downloads import MARKDOWN, attachment, file_name
from preferences.closes.services import EARLIEST_YEAR
from preferences.errors import Refused
from preferences.models import Venture


def file_of(venture: Venture, period: UpdatePeriod, extension: str) -> HttpResponse:
    chart = chart_for(venture)
    paper = paper_of(update_of(venture, period, chart), chart, venture.chairman.notation)
    name = file_name(f"{venture.name[:24]} update {period.label}", extension, otherwise="update")
    if extension == "pdf":
        return attachment(as_pdf(paper), name=name, content_type="application/pdf")
    return attachment(as_markdown(paper), name=name, content_type=MARKDOWN)


def _period(request: HttpRequest, venture: Venture) -> UpdatePeriod:
    return period_for(venture, request.GET.get("since"), request.GET.get("until"))


@require_safe
def download(request: HttpRequest, venture_id: UUID, extension: str) -> HttpResponse:
    venture = access.venture_on_record(access.person(request), venture_id)
    return file_of(venture, _period(request, venture), extension)


@require_safe
def page(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.venture_on_record(access.person(request), venture_id)
    return _page(request, venture, _period(request, venture))


@require_POST
def note(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.owned_venture(access.person(request), venture_id)
    period = _period(request, venture)
    text = request.POST.get("text", "")
    try:
        notes.write_note(venture=venture, period=period, text=text, by=access.actor_of(request))
    except Refused as refusal:
        return _page(request, venture, period, typed=text, problem=str(refusal))
    messages.success(request, "The note is saved." if text.strip() else "The update has no note.")
    return redirect(reverse("update", args=[venture.pk]) + f"?{period.query}")


def _page(
    request: HttpRequest,
    venture: Venture,
    period: UpdatePeriod,
    *,
    typed: str = "",
    problem: str = "",
) -> HttpResponse:
    chart = chart_for(venture)
    update = update_of(venture, period, chart)
    paper = paper_of(update, chart, venture.chairman.notation)
    earlier = period.step(-1)
    later = period.step(1)
    latest_day = min(period.until, update.written_on)
    context = {
        "venture": venture,
        "update": update,
        "paper": paper,
        "fits_pdf": can_print(as_markdown(paper).replace(BAR, "")),
        "period": period,
        "earlier": earlier if earlier.since.year >= EARLIEST_YEAR else None,
        "later": later if later.since <= update.written_on else None,
        "month": UpdatePeriod.of_months(update.months[-1].month if update.months else latest_day),
        "quarter": UpdatePeriod.quarter_of(latest_day),
        "chairs": access.chairs(access.person(request), venture.chairman),
        "has_page": access.ventures_to_read(access.person(request)).filter(pk=venture.pk).exists(),
        "typed": typed or update.note,
        "problem": problem,
        "longest": notes.LONGEST_NOTE,
    }
    return render(request, "board/updates/update.html", context)
