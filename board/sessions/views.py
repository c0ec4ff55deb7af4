"""Starting, finding and keeping sessions."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board import access
from board.access import own_session
from board.members import seating
from board.sessions import exports, services
from preferences.accounts.access import owned_venture, person, ventures_of
from preferences.errors import Missing, Refused
from preferences.models import User, Venture


class StartForm(forms.Form):
    venture = forms.ModelChoiceField(
        Venture.objects.none(), required=False, empty_label="No venture"
    )
    mary_alone = forms.BooleanField(required=False)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        field = self.fields["venture"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = ventures = ventures_of(user).filter(archived_at=None)
        last = access.sessions_of(user).order_by("-active_at").first()
        field.initial = last.venture_id if last else ventures.first()


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    search, archived = request.GET.get("q", ""), "archived" in request.GET
    found = services.find_sessions(user, search=search, archived=archived).exclude(title="")
    context = {
        "form": StartForm(user),
        "page": Paginator(found, 30).get_page(request.GET.get("page")),
        "search": search,
        "archived": archived,
    }
    return render(request, "board/sessions/index.html", context)


@login_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    form = StartForm(user, request.POST)
    if not form.is_valid():
        raise Missing("There is no such venture.")
    return redirect(services.open_session(owner=user, **form.cleaned_data))


@login_required
@require_POST
def rename(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = own_session(request, session_id)
    services.rename_session(session=session, title=request.POST.get("title", ""))
    return redirect(session)


@login_required
@require_POST
def archive(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, archived = own_session(request, session_id), request.POST.get("archived") == "yes"
    services.set_archived(session=session, archived=archived)
    messages.success(request, f"“{session}” is {'archived' if archived else 'back in the list'}.")
    return redirect("sessions")


@login_required
@require_POST
def delete(request: HttpRequest, session_id: UUID) -> HttpResponse:
    services.delete_session(session=own_session(request, session_id))
    messages.success(request, "The session and its notes are deleted.")
    return redirect("sessions")


@login_required
@require_GET
def export(request: HttpRequest, session_id: UUID, extension: str) -> HttpResponse:
    return exports.download(own_session(request, session_id), extension)


@login_required
@require_http_methods(["GET", "POST"])
def seats(request: HttpRequest, session_id: UUID) -> HttpResponse:
    user, session = person(request), own_session(request, session_id)
    chosen, problem = session.seats, ""
    if request.method == "POST":
        chosen = request.POST.getlist("seats")
        try:
            with transaction.atomic():
                services.set_seats(session=session, seats=chosen)
                if session.venture_id and "default" in request.POST:
                    venture = owned_venture(user, session.venture_id)
                    seating.save_default_board(venture=venture, seats=chosen)
            return redirect(session)
        except Refused as error:
            problem = str(error)
    context = {
        "session": session,
        "members": [
            each for each in seating.candidates(user, session.venture)[1:] if not each.opt_in
        ],
        "chosen": chosen,
        "problem": problem,
    }
    return render(request, "board/sessions/seats.html", context)
