"""The pages on which an exception is accepted, queried or answered, and a period signed off."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from preferences.accounts import access
from preferences.audit import findings, periods
from preferences.audit.exceptions import exception_for
from preferences.audit.forms import NoteForm, PeriodForm, quarters
from preferences.audit.views import audit_page
from preferences.base.fields import errors_into
from preferences.base.navigation import id_in_query, next_page
from preferences.models import AuditStep, User

SIGN_OFFS_A_PAGE = 10
_DONE = {
    AuditStep.ACCEPTED: "Your acceptance of “{}” is on record.",
    AuditStep.QUERIED: "Your query on “{}” is on record, and on the chairman’s home page.",
    AuditStep.ANSWERED: "Your answer on “{}” is on record.",
}


@require_http_methods(["GET", "POST"])
@audit_page
def exception(request: HttpRequest, user: User, decision_id: UUID) -> HttpResponse:
    """Every page's form posts here, so a refusal shows what is new and keeps what was typed."""
    decision = access.decision_for(user, decision_id)
    form = NoteForm(request.POST or None)
    if form.is_valid() and request.POST.get("step") in AuditStep.values:
        step = AuditStep(request.POST["step"])
        with errors_into(form):
            findings.STEPS[step](
                decision=decision, **form.cleaned_data, by=access.actor_of(request)
            )
            messages.success(request, _DONE[step].format(decision))
            return redirect(next_page(request, "audit-exceptions"))
    flagged = exception_for(user, decision_id)
    context = {
        "tab": "exceptions",
        "row": flagged,
        "steps": findings.steps_open_to(user, flagged),
        "sent": form,
        "back": next_page(request, "audit-exceptions"),
    }
    return render(request, "preferences/audit/exception.html", context)


@require_http_methods(["GET", "POST"])
@audit_page
def sign_offs(request: HttpRequest, user: User) -> HttpResponse:
    form = PeriodForm(_period_asked(request, user), user=user)
    sent = NoteForm(request.POST or None)
    context: dict[str, Any] = {"tab": "sign_offs", "form": form, "sent": sent}
    if form.is_valid():
        venture = access.venture_on_record(user, form.cleaned_data["venture_id"])
        days = {name: form.cleaned_data[name] for name in ("since", "until")}
        if sent.is_valid():
            with errors_into(sent):
                by = access.actor_of(request)
                findings.sign_off(venture=venture, **days, **sent.cleaned_data, by=by)
                messages.success(request, "Your sign-off is on record.")
                return redirect(f"{request.path}?{request.GET.urlencode()}")
        with errors_into(form):
            period = periods.period_of(venture, **days)
            context |= {
                "period": period,
                "may_sign": findings.may_sign(user, period),
                "has_signed": findings.has_signed(user, period),
            }
        rows = periods.sign_offs_of(user).filter(venture=venture)
        page = Paginator(rows, SIGN_OFFS_A_PAGE).get_page(request.GET.get("page"))
        signed = [periods.signed_period(row) for row in page]
        context |= {"venture": venture, "page": page, "signed": signed}
    return render(request, "preferences/audit/sign_offs.html", context)


def _period_asked(request: HttpRequest, user: User) -> dict[str, Any]:
    """By default the first venture, and last quarter if it had decided anything by then."""
    ventures = access.ventures_on_record(user).select_related("chairman")
    named = id_in_query(request, "venture_id")
    venture = (named and ventures.filter(pk=named).first()) or ventures.first()
    if venture is None:
        return {}
    this, last = quarters(venture.chairman.today()).values()
    with timezone.override(venture.chairman.time_zone):
        is_older = venture.decisions.filter(created_at__date__lte=last[1]).exists()
    since, until = last if is_older else this
    return {"venture_id": venture.pk, "since": since, "until": until} | request.GET.dict()
