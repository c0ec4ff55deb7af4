"""A decision's review: when it comes back, and how it turned out."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from preferences import gate
from preferences.accounts import access
from preferences.base.fields import errors_into
from preferences.gate import show
from preferences.models import Decision, Outcome
from preferences.models.outcome import VENTURE_FIGURES, measured_as, watched_label
from preferences.outcomes import kill_flags, services
from preferences.outcomes.calendar_file import calendar_file
from preferences.outcomes.crossings import crossed_at_close
from preferences.outcomes.forms import OutcomeForm, PlanForm
from preferences.state.decisions import state_of
from preferences.ventures import confidential


@login_required
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    user = access.person(request)
    decision = access.decision_for(user, decision_id)
    if request.method == "POST":
        access.require_decider(user, decision)
    found = services.review_of(decision)
    notation = decision.chairman.notation
    planning = "plan" in request.POST
    plan = PlanForm(request.POST if planning else None, notation=notation, review=found)
    form = OutcomeForm(
        None if planning else request.POST or None,
        decision=decision,
        review=found,
    )
    with errors_into(plan if planning else form):
        if plan.is_valid():
            services.plan_review(
                decision=decision,
                review_date=plan.cleaned_data["review_date"],
                tripwires=plan.wires,
                success_test=plan.cleaned_data.get("success_test") or None,
                by=access.actor_of(request),
            )
            messages.success(request, "The review is set.")
            return redirect("review", decision.pk)
        if form.is_valid():
            services.record_outcome(decision=decision, by=access.actor_of(request), **form.values())
            messages.success(request, "The outcome is recorded.")
            return redirect("review", decision.pk)
    history = [
        (outcome, _compared(decision, outcome), confidential.crossed_as_seen_by(outcome, user))
        for outcome in decision.outcomes.all()
    ]
    context = {
        "decision": decision,
        "state": state_of(decision),
        "review": found,
        "plan": plan,
        "form": form,
        "own": access.is_decider(user, decision),
        "is_due": services.reviews_due(decision.chairman).filter(pk=decision.pk).exists(),
        "history": history,
        "crossed": crossed_at_close(found) or (history[0][2] if history else []),
    }
    return render(request, "preferences/outcomes/review.html", context)


def _compared(decision: Decision, outcome: Outcome) -> list[tuple[str, str, str]]:
    """Each figure's label, what was planned and what came of it."""
    notation = decision.chairman.notation
    planned = decision.inputs.figures
    return [
        (
            watched_label(name) if name in VENTURE_FIGURES else gate.figure_label(name),
            show(name, planned[name], notation) if name in planned else "",
            show(measured_as(name), actual, notation),
        )
        for name, actual in outcome.actuals.items()
    ]


@login_required
@require_GET
def calendar(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    return calendar_file(request, decision_id)


@login_required
@require_POST
def uphold(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    by = access.actor_of(request)
    decision = access.decision_for(by.user, decision_id)
    services.uphold(decision=decision, reason=request.POST.get("reason", ""), by=by)
    messages.success(request, "The decision stands, and your reason is on record.")
    return redirect("review", decision.pk)


@login_required
@require_POST
def clear_flag(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    by = access.actor_of(request)
    decision = access.decision_for(by.user, decision_id)
    kill_flags.clear_flag(decision=decision, reason=request.POST.get("reason", ""), by=by)
    messages.success(request, "The flag is cleared, and your reason is on record.")
    return redirect(decision)
