"""Checking figures and deciding, with no model involved."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from preferences import checks, decisions
from preferences.accounts import access
from preferences.base.navigation import id_in_query
from preferences.decisions.forms import DecisionForm, FiguresForm
from preferences.errors import Conflict, Refused, TooLarge
from preferences.gate import GateResult, Verdict
from preferences.models import Decision, Venture
from preferences.outcomes import services as outcomes
from preferences.state.ventures import with_state
from preferences.ventures import positions
from preferences.ventures.uploads import SheetForm
from preferences.waivers import services as waivers


@login_required
@require_GET
def pick_venture(request: HttpRequest) -> HttpResponse:
    own = access.ventures_of(access.person(request))
    ventures = list(with_state(own.filter(archived_at=None)))
    if len(ventures) == 1:
        return redirect("check-venture", ventures[0].pk)
    return render(request, "preferences/decisions/pick_venture.html", {"ventures": ventures})


@login_required
@require_http_methods(["GET", "POST"])
def check(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    user = access.person(request)
    venture = access.venture_to_act_on(user, venture_id)
    earlier_id = id_in_query(request, "supersedes")
    earlier = access.decision_for(user, earlier_id) if earlier_id else None
    start = outcomes.option_to_decide_again(earlier) if earlier else None
    recording = "record" in request.POST and not HtmxDetails(request)

    def figures_now() -> FiguresForm:
        standing = checks.standing(
            chairman=venture.chairman, venture=venture, supersedes=earlier, viewer=user
        )
        return FiguresForm(request.POST or None, standing=standing, start=start)

    figures = figures_now()
    result = figures.result()
    typed = request.POST.dict() or {"title": str(earlier or "")}
    form = DecisionForm(request.POST if recording else None, initial=typed)
    if recording and form.is_valid() and result:
        if decision := _record(request, venture, earlier, figures, form):
            return redirect(decision)
        figures = figures_now()
        result = figures.result()

    context = {
        "venture": venture,
        "earlier": earlier,
        "figures": figures,
        "form": form,
        "position": figures.standing.position,
        "may_decide": venture.chairman.user_id == user.pk,
        "has_other_ventures": access.ventures_of(user).filter(archived_at=None).count() > 1,
        "checked": result,
        "lines": result.inputs.lines if result else (),
        "result": result and _with_shortcuts(figures, result),
    }
    page = "preferences/decisions/check.html"
    return render(request, f"{page}#verdict" if HtmxDetails(request) else page, context)


def _with_shortcuts(figures: FiguresForm, result: GateResult) -> dict[str, Any]:
    shown = result.as_json()
    for entry, finding in zip(shown["findings"], result.findings, strict=True):
        entry["shortcuts"] = list(figures.shortcuts(result, finding))
    return shown


def _record(
    request: HttpRequest,
    venture: Venture,
    earlier: Decision | None,
    figures: FiguresForm,
    form: DecisionForm,
) -> Decision | None:
    try:
        decision = decisions.record_decision(
            venture=venture,
            **vars(figures.option()),
            supersedes=earlier,
            gate_version=request.POST.get("gate_version", ""),
            by=access.actor_of(request),
            **form.values(),
        )
    except decisions.ReasonNeeded as error:
        form.add_error("override_reason", f"Give a reason to proceed despite: {error.labels}.")
        return None
    except (Conflict, Refused) as error:
        form.add_error(None, str(error))
        return None
    messages.success(request, "The decision is recorded.")
    return decision


@login_required
@require_GET
def decision(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    found = access.decision_for(access.person(request), decision_id)
    return render(request, "preferences/decisions/decision.html", {"decision": found})


@login_required
@require_POST
def end_commitment(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    by = access.actor_of(request)
    found = access.decision_for(by.user, decision_id)
    reason = request.POST.get("reason", "")
    spent = request.POST.get("spent") != "no"
    try:
        positions.end_commitment(decision=found, reason=reason, spent=spent, by=by)
    except Conflict as conflict:
        # As from a second tab. The decision's page shows how it now stands.
        messages.warning(request, str(conflict))
    else:
        messages.success(request, "The commitment has ended, and its monthly amounts stop today.")
    return redirect(found)


@login_required
@require_POST
def keep(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    by = access.actor_of(request)
    found = access.decision_for(by.user, decision_id)
    waivers.keep_decision(decision=found, reason=request.POST.get("reason", ""), by=by)
    messages.success(request, "The decision stands, and your reason is on record.")
    return redirect(found)


@login_required
@require_http_methods(["GET", "POST"])
def check_file(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.venture_to_act_on(access.person(request), venture_id)
    form = SheetForm(request.POST, request.FILES) if request.method == "POST" else SheetForm()
    context: dict[str, Any] = {"venture": venture, "form": form}
    if form.is_valid():
        standing = checks.standing(
            chairman=venture.chairman, venture=venture, viewer=access.person(request)
        )
        try:
            checked = standing.check_file(
                form.content(), form.cleaned_data["sheet"], form.cleaned_data["encoding"]
            )
            passed = sum(row.result.verdict is Verdict.PASS for row in checked.rows)
            context |= {"checked": checked, "rows": checked.rows[:500], "passed": passed}
        except (Refused, TooLarge) as error:
            context["problems"] = error.problems
    return render(request, "preferences/decisions/check_file.html", context)
