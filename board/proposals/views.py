"""The inbox, the editor, the session's panel, and the page that compares options."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from board.access import aperson, own_session, require_session_role, session_for
from board.jobs.background import in_pool
from board.llm.current import model_status
from board.models import USER, Session
from board.models.proposals import Drafting, Option, Proposal, ProposalStatus
from board.prompts.proposals import open_proposal
from board.proposals import access, comments, deciding, drafting, replacing, writing
from board.proposals.access import asked_proposal
from board.proposals.columns import columns_of
from board.proposals.comparison import compare
from board.proposals.forms import DecideForm, ProposalForm
from board.proposals.votes import calling
from preferences import gate
from preferences.accounts.access import actor_of, person, venture_for, ventures_of
from preferences.base.amounts import AmountError
from preferences.base.navigation import id_in_query
from preferences.base.text import clean_line
from preferences.decisions import ReasonNeeded
from preferences.errors import Conflict, Missing, Refused
from preferences.models import Actor, Venture
from preferences.state.ventures import with_state


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = require_session_role(person(request))
    inbox = access.inbox_of(user).filter(status=ProposalStatus.SUBMITTED)
    others = access.proposals_of(user).exclude(pk__in=inbox.values("pk"))
    context = {
        "inbox": inbox,
        "page": Paginator(others, 30).get_page(request.GET.get("page")),
        "ventures": with_state(ventures_of(user).filter(archived_at=None)),
    }
    return render(request, "board/proposals/index.html", context)


@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    user = person(request)
    session_id = id_in_query(request, "session")
    venture_id = id_in_query(request, "venture")
    session = session_for(user, session_id) if session_id else None
    if session and session.venture_id:
        venture_id = session.venture_id
    if venture_id is None:
        return redirect("proposals")
    return _editor(request, venture_for(user, venture_id), None, session)


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    proposal = asked_proposal(request, proposal_id)
    access.require_author(person(request), proposal)
    if not proposal.editable and request.method == "GET":
        return redirect(proposal)
    return _editor(request, proposal.venture, proposal, None)


def _editor(
    request: HttpRequest, venture: Venture, proposal: Proposal | None, session: Session | None
) -> HttpResponse:
    by = actor_of(request)
    form = ProposalForm(request.POST or None, venture, proposal)
    if text := form.text():
        try:
            if proposal is None:
                made = writing.create_proposal(venture=venture, text=text, by=by, session=session)
                return redirect(made)
            revision = form.cleaned_data["revision"]
            writing.edit_proposal(proposal_id=proposal.pk, text=text, by=by, revision=revision)
            return redirect(proposal)
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
            if proposal and proposal.editable and isinstance(error, Conflict):
                form.add_error(None, "Save again to replace that with what is here.")
                form.data = {**request.POST.dict(), "revision": proposal.revision}
    context = {"form": form, "venture": venture, "proposal": proposal}
    return render(request, "board/proposals/edit.html", context)


@require_POST
def delete(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    writing.delete_proposal(proposal_id=proposal_id, by=actor_of(request))
    messages.success(request, "The proposal is deleted.")
    return redirect("proposals")


@require_GET
def panel(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _panel(request, session_id)


@require_POST
async def draft(request: HttpRequest, session_id: UUID) -> HttpResponse:
    await drafting.draft_options(session_id=session_id, by=Actor(await aperson(request)))
    return await in_pool(_panel, request, session_id)


def _panel(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = own_session(request, session_id)
    # Read first: once its row is gone, the proposal that it made is there.
    asked = Drafting.objects.filter(session=session).first()
    running = bool(asked and asked.running)
    proposal = open_proposal(session) or session.proposals.first()
    context = {
        "session": session,
        "running": running,
        "problem": "" if running or not asked else asked.problem or drafting.INTERRUPTED,
        "comparison": proposal and compare(proposal, session.owner),
        "has_talk": session.messages.filter(speaker=USER).exists(),
    }
    return render(request, "board/proposals/panel_body.html", context)


def _comparison_context(
    request: HttpRequest, proposal_id: UUID, trying: Option | None = None
) -> dict[str, Any]:
    user = person(request)
    proposal = access.proposal_to_read(user, proposal_id)
    comparison = compare(proposal, user, trying)
    chairs = access.chairs(user, proposal)
    own = access.is_own(user, proposal)
    return {
        "proposal": proposal,
        "comparison": comparison,
        "columns": columns_of(comparison),
        "tally": comparison.tally,
        "own": own,
        "chairs": chairs,
        "may_edit": own and proposal.editable,
        "may_call": calling.may_call(user, proposal),
        "may_decide": chairs and proposal.status in access.AWAITING_DECISION,
        "approved_meanwhile": replacing.approved_meanwhile(proposal),
        "model": model_status(),
        "comments": comments.comments_on(proposal),
        "has_directors": (has_directors := proposal.venture.directors.exists()),
        "may_comment": has_directors and proposal.status == ProposalStatus.SUBMITTED,
    }


def _update(
    request: HttpRequest, proposal_id: UUID, trying: Option | None = None, **changed: Any
) -> HttpResponse:
    """Only the parts that changed, so that whatever is being typed stays as it is."""
    context = _comparison_context(request, proposal_id, trying) | changed | {"live": True}
    return render(request, "board/proposals/update.html", context)


def _saved(request: HttpRequest, proposal: Proposal, **changed: Any) -> HttpResponse:
    """An update names the new revision, so it is only for a page that showed the one before."""
    before = str(proposal.revision - 1)
    if request.POST.get("revision", before) != before:
        messages.info(request, "That is saved. The proposal was also changed elsewhere.")
        return HttpResponseClientRefresh()
    return _update(request, proposal.pk, saved=True, **changed)


@never_cache
@require_http_methods(["GET", "POST"])
def show(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    # A director only reads it.
    form = DecideForm(request.POST, asked_proposal(request, proposal_id)) if request.POST else None
    if form and (choice := form.choice()):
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
    context = _comparison_context(request, proposal_id)
    context["form"] = form or DecideForm(None, context["proposal"])
    return render(request, "board/proposals/proposal.html", context)


@require_POST
def figure(request: HttpRequest, proposal_id: UUID, option_id: UUID) -> HttpResponse:
    """Saves a figure. With `trying`, it only shows what the figure would do."""
    proposal = asked_proposal(request, proposal_id)
    by = actor_of(request)
    access.require_author(by.user, proposal)
    notation = proposal.venture.chairman.notation
    name = request.POST.get("figure", "")
    typed = request.POST.get("value", "").strip()
    changed: dict[str, Any] = {"edited": option_id, "name": name, "typed": typed}
    try:
        figures = {name: gate.parse_figure(name, clean_line(typed), notation) if typed else None}
        if "trying" in request.POST:
            option = writing.with_figures(writing.option_of(proposal, option_id), figures, by)
            return _update(request, proposal_id, option, unsaved=True, **changed)
        proposal = writing.set_figures(
            proposal_id=proposal_id, option_id=option_id, figures=figures, by=by
        )
    except (AmountError, Refused) as error:
        refusal = str(error)
        if isinstance(error, gate.FigureError) and error.figure == name:
            refusal = f"{gate.figure_label(name)} {error.rule}."
        return _update(request, proposal_id, refusal=refusal, **changed)
    return _saved(request, proposal, **changed)


@require_POST
def remedy(request: HttpRequest, proposal_id: UUID, option_id: UUID) -> HttpResponse:
    """Applies advice that changes an option's lines, if it is still the advice."""
    proposal = asked_proposal(request, proposal_id)
    context = _comparison_context(request, proposal_id)
    option = writing.option_of(proposal, option_id)
    offered = (
        remedy
        for gauge in context["columns"][option.number].gauges
        for remedy in gauge.remedies
        if remedy.schedule and remedy.advice == request.POST.get("advice")
    )
    access.require_author(person(request), proposal)
    if chosen := next(offered, None):
        writing.reschedule(
            proposal_id=proposal_id,
            option_id=option_id,
            schedule=chosen.schedule,
            revision=proposal.revision,
            by=actor_of(request),
        )
        messages.success(request, f"Option {option.letter} is changed: {chosen.advice}.")
    else:
        messages.warning(request, "That advice no longer holds, so nothing was changed.")
    return redirect(proposal)


@require_POST
def confirm(request: HttpRequest, proposal_id: UUID, option_id: UUID) -> HttpResponse:
    name = request.POST.get("figure", "")
    proposal = writing.confirm_values(
        proposal_id=proposal_id, option_id=option_id, names=[name], by=actor_of(request)
    )
    return _saved(request, proposal, edited=option_id, name=name)


@require_http_methods(["GET", "POST"])
async def vote(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    by = Actor(await aperson(request))
    if request.method == "POST":
        await calling.call_vote(proposal_id=proposal_id, by=by)
    return await in_pool(_update, request, proposal_id)


@require_POST
def stop_vote(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    calling.stop_vote(proposal=asked_proposal(request, proposal_id), by=actor_of(request))
    return _update(request, proposal_id)


@require_POST
def submit(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    sent = deciding.submit_proposal(proposal_id=proposal_id, by=actor_of(request))
    if sent.decision:
        messages.success(request, "It passes every limit, so it was approved for the chairman.")
    return redirect(sent)


@require_POST
def remove_excerpt(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    excerpt = request.POST.get("excerpt", "")
    edited = writing.remove_excerpt(proposal_id=proposal_id, excerpt=excerpt, by=actor_of(request))
    messages.success(request, "The excerpt is removed.")
    return redirect(edited)


@require_POST
def comment(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    text = request.POST.get("text", "")
    shown = request.POST.get("revision", "")[:9]
    revision = int(shown) if shown.isdecimal() else None
    try:
        added = comments.add_comment(
            proposal_id=proposal_id, text=text, revision=revision, by=actor_of(request)
        )
    except (Conflict, Missing, Refused) as error:
        # A page of its own, since the proposal may have been taken back meanwhile.
        still_there = access.proposals_to_read(person(request)).filter(pk=proposal_id).first()
        context = {"refusal": error, "text": text, "proposal": still_there}
        return render(request, "board/proposals/comment_refused.html", context, status=error.status)
    return redirect(f"{added.proposal.get_absolute_url()}#comments")


@require_POST
def withdraw(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    return redirect(deciding.withdraw_proposal(proposal_id=proposal_id, by=actor_of(request)))


@require_POST
def send_back(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    note = request.POST.get("note", "")
    return redirect(
        deciding.return_proposal(proposal_id=proposal_id, note=note, by=actor_of(request))
    )
