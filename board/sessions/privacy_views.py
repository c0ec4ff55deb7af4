import json

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from board.sessions import privacy
from preferences.accounts.access import person
from preferences.base.downloads import attachment


class EraseForm(forms.Form):
    confirm = forms.RegexField(
        r"(?i)^\s*erase\s*$",
        label="Type “erase” to confirm",
        error_messages={"invalid": "Nothing was erased. Type the word erase."},
        widget=forms.TextInput({"autocomplete": "off"}),
    )


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    user, form = person(request), EraseForm(request.POST or None)
    if form.is_valid():
        privacy.erase_conversations(user=user)
        messages.success(request, "Your conversations are erased.")
        return redirect("conversations")
    context = {"form": form, "count": privacy.held_by(user).count()}
    return render(request, "account/conversations.html", context)


@login_required
@require_GET
def export(request: HttpRequest) -> HttpResponse:
    content = json.dumps(privacy.export_conversations(person(request)), indent=2)
    return attachment(content, name="conversations.json", content_type="application/json")
