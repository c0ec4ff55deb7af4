"""The inbox, the editor and the session's panel."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board.access import aperson, own_session, require_session_role, session_for
from board.jobs.background import in_pool
from board.models import USER, Session
from board.models.proposals import Drafting, Proposal, ProposalStatus
from board.prompts.proposals import open_proposal
from board.proposals import access, drafting, writing
from board.proposals.comparison import compare
from board.proposals.forms import ProposalForm
from preferences.accounts.access import actor_of, person, venture_for, ventures_of
from preferences.base.navigation import id_in_query
from preferences.errors import Conflict, Refused
from preferences.models import Actor, Venture


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = require_session_role(person(request))
    inbox = access.inbox_of(user).filter(status=ProposalStatus.SUBMITTED)
    others = access.proposals_of(user).exclude(pk__in=inbox.values("pk"))
    context = {
        "inbox": inbox,
        "page": Paginator(others, 30).get_page(request.GET.get("page")),
        "ventures": ventures_of(user).filter(archived_at=None),
    }
    return render(request, "board/proposals/index.html", context)


@login_required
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


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    proposal = access.proposal_for(person(request), proposal_id)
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


@login_required
@require_POST
def delete(request: HttpRequest, proposal_id: UUID) -> HttpResponse:
    writing.delete_proposal(proposal_id=proposal_id, by=actor_of(request))
    messages.success(request, "The proposal is deleted.")
    return redirect("proposals")


@login_required
@require_GET
def panel(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _panel(request, session_id)


@login_required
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
