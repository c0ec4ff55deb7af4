"""The comparison page, and what is done on it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from board.access import aperson
from board.jobs.background import in_pool
from board.llm.current import model_status
from board.models.proposals import ProposalStatus
from board.proposals import access, deciding, writing
from board.proposals.access import asked_proposal
from board.proposals.columns import columns_of
from board.proposals.comparison import compare
from board.proposals.forms import DecideForm
from board.proposals.votes import calling
from preferences import gate
from preferences.accounts.access import actor_of, person
from preferences.base.amounts import AmountError
from preferences.base.text import clean_line
from preferences.decisions import ReasonNeeded
from preferences.errors import Conflict, Refused


def _context(request: HttpRequest, proposal_id: UUID) -> dict[str, Any]:
    user = person(request)
    proposal = asked_proposal(request, proposal_id)
    comparison = compare(proposal, user)
    chairs = access.chairs(user, proposal)
    own = proposal.author_id == user.pk
    return {
        "proposal": proposal,
        "comparison": comparison,
        "columns": columns_of(comparison),
        "tally": comparison.tally,
        "own": own,
        "chairs": chairs,
        "may_edit": own and proposal.editable,
        "may_call": calling.may_call(user, proposal),
        "may_decide": chairs
        and proposal.status in (ProposalStatus.DRAFT, ProposalStatus.SUBMITTED),
        "model": model_status(),
    }


def _update(request: HttpRequest, proposal_id: UUID, **changed: Any) -> HttpResponse:
    """Only the parts that changed, so that whatever is being typed stays as it is."""
    context = _context(request, proposal_id) | changed | {"live": True}
    return render(request, "board/proposals/update.html", context)


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def show(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    context = _context(request, proposal_id)
    form = DecideForm(request.POST or None, context["comparison"])
    if form.is_bound and (choice := form.choice()):
        try:
            decision, _ = deciding.decide_proposal(
                proposal_id=proposal_id, choice=choice, by=actor_of(request)
            )
        except ReasonNeeded as error:
            form.add_error("override_reason", f"Give a reason to proceed despite: {error.labels}.")
        except deciding.Unconfirmed as error:
            form.add_error("option", f"Confirm or change what the model assumed: {error.labels}.")
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Your decision is recorded. These are its minutes.")
            return redirect("minutes", decision.pk)
        context = _context(request, proposal_id)
    return render(request, "board/proposals/proposal.html", context | {"form": form})


@login_required
@require_POST
def figure(request: HttpRequest, proposal_id: UUID, option_id: UUID) -> HttpResponse:
    proposal = asked_proposal(request, proposal_id)
    name = request.POST.get("figure", "")
    typed = request.POST.get("value", "").strip()
    try:
        notation = proposal.venture.chairman.notation
        value = gate.parse_figure(name, clean_line(typed), notation) if typed else None
        writing.set_figures(
            proposal_id=proposal_id,
            option_id=option_id,
            figures={name: value},
            by=actor_of(request),
        )
    except (AmountError, Refused) as error:
        sentence = str(error)
        if isinstance(error, gate.FigureError) and error.figure == name:
            sentence = f"{gate.figure_label(name)} {error.rule}."
        return _update(request, proposal_id, edited=option_id, name=name, refusal=sentence)
    return _update(request, proposal_id, edited=option_id, name=name)


@login_required
@require_POST
def confirm(request: HttpRequest, proposal_id: UUID, option_id: UUID) -> HttpResponse:
    name = request.POST.get("figure", "")
    writing.confirm_values(
        proposal_id=proposal_id, option_id=option_id, names=[name], by=actor_of(request)
    )
    return _update(request, proposal_id, edited=option_id, name=name)


@login_required
@require_http_methods(["GET", "POST"])
async def vote(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    await aperson(request)
    if request.method == "POST":
        await calling.call_vote(proposal_id=proposal_id, by=actor_of(request))
    return await in_pool(_update, request, proposal_id)


@login_required
@require_POST
def stop_vote(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    calling.stop_vote(proposal=asked_proposal(request, proposal_id), by=actor_of(request))
    return _update(request, proposal_id)


@login_required
@require_POST
def submit(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    sent = deciding.submit_proposal(proposal_id=proposal_id, by=actor_of(request))
    if sent.decision:
        messages.success(request, "It passes every limit, so it was approved for the chairman.")
    return redirect(sent)


@login_required
@require_POST
def withdraw(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    return redirect(deciding.withdraw_proposal(proposal_id=proposal_id, by=actor_of(request)))


@login_required
@require_POST
def send_back(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    note = request.POST.get("note", "")
    return redirect(
        deciding.return_proposal(proposal_id=proposal_id, note=note, by=actor_of(request))
    )
