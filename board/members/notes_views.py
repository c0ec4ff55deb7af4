"""What the members remember, for the user to read, change and erase."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from board import access
from board.members import memory
from preferences.accounts.access import person


@login_required
@require_http_methods(["GET", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    user = access.require_session_role(person(request))
    if request.method == "POST":
        if "erase" in request.POST:
            access.notes_of(user).delete()
            messages.success(request, "Every note is erased.")
        else:
            memory.set_enabled(user=user, enabled=request.POST.get("enabled") == "yes")
        return redirect("notes")
    notes = (
        access.notes_of(user).select_related("message__session__venture").order_by("-created_at")
    )
    context = {
        "page": Paginator(notes, 30).get_page(request.GET.get("page")),
        "enabled": memory.is_enabled(user),
        "longest": memory.LONGEST_NOTE,
    }
    return render(request, "board/members/notes.html", context)


@login_required
@require_POST
def change(request: HttpRequest, note_id: UUID) -> HttpResponse:
    note = access.note_for(person(request), note_id)
    if "delete" in request.POST:
        note.delete()
        messages.success(request, "The note is deleted.")
    else:
        memory.edit_note(note=note, text=request.POST.get("text", ""))
        messages.success(request, "The note is saved.")
    return redirect("notes")
