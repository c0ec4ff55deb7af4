"""The roster, members that the user writes, and choosing who sits."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board import access
from board.members import seating
from board.models import CustomMember
from preferences.accounts.access import person
from preferences.errors import Conflict, Refused


class MemberForm(forms.ModelForm[CustomMember]):
    class Meta:
        model = CustomMember
        fields = ["name", "role", "worldview", "bias", "voice", "colour"]
        widgets = dict.fromkeys(("worldview", "bias", "voice"), forms.Textarea({"rows": 3}))


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    members = seating.candidates(access.require_session_role(person(request)))
    return render(request, "board/members/index.html", {"members": members})


@login_required
@require_http_methods(["GET", "POST"])
def write(request: HttpRequest, member_id: UUID | None = None) -> HttpResponse:
    user = access.require_session_role(person(request))
    member = access.custom_member_for(user, member_id) if member_id else None
    form = MemberForm(request.POST or None, instance=member)
    if form.is_valid():
        try:
            text = seating.MemberText(**form.cleaned_data)
            member = seating.write_member(owner=user, text=text, member=member)
            messages.success(
                request, f"{member} is saved. Seat them from a session's Change board."
            )
            return redirect("members")
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
    return render(request, "board/members/form.html", {"form": form, "member": member})


@login_required
@require_POST
def remove(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = access.custom_member_for(person(request), member_id)
    seating.remove_member(member=member)
    messages.success(request, f"{member} has left every board. What they said is kept.")
    return redirect("members")
