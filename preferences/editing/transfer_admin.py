"""The pages that import preferences, with a preview, and export them."""

from collections.abc import Callable
from functools import partial
from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from preferences.accounts import access
from preferences.accounts.role_admin import chairman_of
from preferences.base.downloads import download
from preferences.editing import transfer
from preferences.errors import Conflict, Refused, TooLarge
from preferences.sheets import Format
from preferences.sheets.downloads import asked_format
from preferences.ventures.uploads import SheetForm

_PENDING = "preference_import"
_MOST_SHOWN = 500


def import_page(request: HttpRequest, page: Callable[..., HttpResponse]) -> HttpResponse:
    chairman = chairman_of(request)
    uploaded = request.method == "POST" and "apply" not in request.POST
    form = SheetForm(request.POST, request.FILES) if uploaded else SheetForm()
    context: dict[str, object] = {
        "title": "Import and export",
        "form": form,
        "formats": list(Format),
    }
    try:
        if "apply" in request.POST:
            return _apply(request)
        if form.is_valid():
            preview = transfer.preview_import(
                chairman=chairman,
                data=form.content(),
                sheet=form.cleaned_data["sheet"],
                encoding=form.cleaned_data["encoding"],
            )
            ticket = uuid4().hex
            request.session[_PENDING] = [ticket, preview.version, preview.writes]
            steps = sorted(preview.steps, key=lambda step: step.action == "keep")
            context |= {"preview": preview, "steps": steps[:_MOST_SHOWN], "ticket": ticket}
    except (Conflict, Refused, TooLarge) as error:
        context["problems"] = error.problems
    return page(request, "preferences/preference/import", **context)


def _apply(request: HttpRequest) -> HttpResponse:
    ticket, version, writes = request.session.get(_PENDING) or (None, 0, [])
    if ticket != request.POST["apply"]:
        raise Conflict("That preview was already applied, or a newer one took its place.")
    del request.session[_PENDING]
    count = transfer.apply_import(writes=writes, version=version, by=access.actor_of(request))
    messages.success(request, f"The import made {count:,} change{pluralize(count)}.")
    return redirect("admin:preferences_preference_changelist")


def export_file(request: HttpRequest) -> HttpResponseBase:
    chairman = chairman_of(request)
    kind = asked_format(request.GET) or Format.CSV
    write = partial(transfer.write_preferences, kind=kind, chairman=chairman)
    return download(request, f"preferences.{kind}", kind.content_type, write)
