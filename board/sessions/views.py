"""Starting, finding and keeping sessions."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board import access
from board.access import own_session
from board.members import seating
from board.sessions import exports, privacy, services
from preferences.accounts.access import actor_of, person, ventures_of
from preferences.base.downloads import attachment
from preferences.errors import Missing, Refused
from preferences.models import User, Venture
from preferences.state.ventures import name_with_state, with_state


class VentureField(forms.ModelChoiceField[Venture]):
    def label_from_instance(self, obj: Venture) -> str:
        return name_with_state(obj)


class StartForm(forms.Form):
    venture = VentureField(
        Venture.objects.none(),
        required=False,
        empty_label="No venture",
        error_messages={"invalid_choice": "That venture takes no new sessions. Choose another."},
    )
    mary_alone = forms.BooleanField(required=False)

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field = self.fields["venture"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = with_state(ventures_of(user).filter(archived_at=None))
        field.initial = services.venture_last_used(user)


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    search = request.GET.get("q", "")
    archived = "archived" in request.GET
    found = services.find_sessions(user, search=search, archived=archived).exclude(title="")
    context = {
        "form": StartForm(user),
        "page": Paginator(found, 30).get_page(request.GET.get("page")),
        "search": search,
        "archived": archived,
    }
    if search and not archived:
        hidden = services.find_sessions(user, search=search, archived=True).exclude(title="")
        context["archived_matches"] = hidden.count()
    return render(request, "board/sessions/index.html", context)


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    form = StartForm(user, request.POST)
    if not form.is_valid():
        raise Missing("There is no such venture.")
    venture = form.cleaned_data.pop("venture")
    session = services.open_session(
        venture_id=venture and venture.pk, by=actor_of(request), **form.cleaned_data
    )
    return redirect(session)


@require_POST
def rename(request: HttpRequest, session_id: UUID) -> HttpResponse:
    title = request.POST.get("title", "")
    return redirect(
        services.rename_session(session_id=session_id, title=title, by=actor_of(request))
    )


@require_POST
def archive(request: HttpRequest, session_id: UUID) -> HttpResponse:
    archived = request.POST.get("archived") == "yes"
    session = services.set_archived(session_id=session_id, archived=archived, by=actor_of(request))
    messages.success(request, f"“{session}” is {'archived' if archived else 'back in the list'}.")
    return redirect("sessions")


@require_POST
def delete(request: HttpRequest, session_id: UUID) -> HttpResponse:
    privacy.delete_session(session_id=session_id, by=actor_of(request))
    messages.success(request, "The session and its notes are deleted.")
    return redirect("sessions")


@require_GET
def export(request: HttpRequest, session_id: UUID, extension: str) -> HttpResponse:
    return exports.download(own_session(request, session_id), extension)


@require_http_methods(["GET", "POST"])
def seats(request: HttpRequest, session_id: UUID) -> HttpResponse:
    by = actor_of(request)
    session = own_session(request, session_id)
    chosen = session.seats
    problem = ""
    if request.method == "POST":
        chosen = request.POST.getlist("seats")
        try:
            with transaction.atomic():
                services.set_seats(session_id=session_id, seats=chosen, by=by)
                if session.venture_id and "default" in request.POST:
                    seating.save_default_board(venture_id=session.venture_id, seats=chosen, by=by)
            return redirect(session)
        except Refused as error:
            problem = str(error)
    _mary, *candidates = seating.candidates(by.user, session.venture)
    members = [member for member in candidates if not member.opt_in]
    context = {"session": session, "members": members, "chosen": chosen, "problem": problem}
    return render(request, "board/sessions/seats.html", context)


@require_http_methods(["GET", "POST"])
def private(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = own_session(request, session_id)
    said = services.approvable_messages(session)
    if request.method == "POST":
        ticked = request.POST.getlist("numbers")
        numbers = [message.number for message in said if str(message.number) in ticked]
        services.approve_for_drafts(session_id=session_id, numbers=numbers, by=actor_of(request))
        messages.success(request, "Your choice is saved. It applies to the next draft.")
        return redirect(session)
    return render(request, "board/sessions/private.html", {"session": session, "said": said})


class EraseForm(forms.Form):
    confirm = forms.RegexField(
        r"(?i)^\s*erase\s*$",
        label="Type “erase” to confirm",
        error_messages={"invalid": "Nothing was erased. Type the word erase."},
        widget=forms.TextInput({"autocomplete": "off"}),
    )


@require_http_methods(["GET", "POST"])
def conversations(request: HttpRequest) -> HttpResponse:
    form = EraseForm(request.POST or None)
    if form.is_valid():
        privacy.erase_conversations(by=actor_of(request))
        messages.success(request, "Your conversations are erased.")
        return redirect("conversations")
    context = {"form": form, "count": privacy.held_by(person(request)).count()}
    return render(request, "account/conversations.html", context)


@require_GET
def export_conversations(request: HttpRequest) -> HttpResponse:
    content = json.dumps(privacy.export_conversations(person(request)), indent=2)
    return attachment(content, name="conversations.json", content_type="application/json")
