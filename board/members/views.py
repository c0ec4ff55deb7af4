"""The roster, members that the user writes, and the notes that members keep."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board import access
from board.members import memory, seating
from board.models import CustomMember, Message
from preferences.accounts.access import actor_of, person
from preferences.base.navigation import next_page
from preferences.errors import Conflict, Refused


class MemberForm(forms.ModelForm[CustomMember]):
    class Meta:
        model = CustomMember
        fields = ["name", "role", "worldview", "bias", "voice", "colour"]
        widgets = dict.fromkeys(("worldview", "bias", "voice"), forms.Textarea({"rows": 3}))


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    members = seating.candidates(access.require_session_role(person(request)))
    return render(request, "board/members/index.html", {"members": members})


@require_http_methods(["GET", "POST"])
def write(request: HttpRequest, member_id: UUID | None = None) -> HttpResponse:
    user = access.require_session_role(person(request))
    member = access.custom_member_for(user, member_id) if member_id else None
    form = MemberForm(request.POST or None, instance=member)
    back = next_page(request, "members")
    if form.is_valid():
        try:
            text = seating.MemberText(**form.cleaned_data)
            member = seating.write_member(member_id=member_id, text=text, by=actor_of(request))
            messages.success(request, f"{member} is saved, and can be seated under Change board.")
            return redirect(back)
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
    context = {"form": form, "member": member, "back": back}
    return render(request, "board/members/form.html", context)


@require_POST
def remove(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = seating.remove_member(member_id=member_id, by=actor_of(request))
    messages.success(request, f"{member} has left every board. What they said is kept.")
    return redirect("members")


@require_http_methods(["GET", "POST"])
def notes(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    if request.method == "POST":
        if "erase" in request.POST:
            memory.erase_notes(by=actor_of(request))
            messages.success(request, "Every note is erased.")
        else:
            memory.set_enabled(enabled=request.POST.get("enabled") == "yes", by=actor_of(request))
        return redirect("notes")
    usable = Message.objects.for_notes().filter(pk=OuterRef("message"))
    found = access.notes_of(user).select_related("message__session__venture")
    found = found.annotate(usable=Exists(usable))
    context = {
        "page": Paginator(found, 30).get_page(request.GET.get("page")),
        "enabled": memory.is_enabled(user),
        "longest": memory.LONGEST_NOTE,
    }
    return render(request, "board/members/notes.html", context)


@require_POST
def change_note(request: HttpRequest, note_id: UUID) -> HttpResponse:
    if "delete" in request.POST:
        memory.delete_note(note_id=note_id, by=actor_of(request))
        messages.success(request, "The note is deleted.")
    else:
        memory.edit_note(note_id=note_id, text=request.POST.get("text", ""), by=actor_of(request))
        messages.success(request, "The note is saved.")
    return redirect("notes")
