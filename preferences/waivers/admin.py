from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import dateformat
from django.utils.text import Truncator

from preferences import gate
from preferences.accounts import access
from preferences.accounts.role_admin import RoleAdmin, chairman_of
from preferences.base.fields import errors_into
from preferences.errors import Forbidden
from preferences.models import Waiver
from preferences.waivers import services
from preferences.waivers.forms import WaiverForm

PAGE = "admin:preferences_waiver_change"


@admin.register(Waiver)
class WaiverAdmin(RoleAdmin[Waiver]):
    intro = "A waiver lifts one limit for one venture, until a date."
    when_empty = "No limit has been waived."
    on_record = True
    add_label = "Waive a limit"
    allows = ("add",)
    row_actions = ("end",)
    list_display = ["limit", "venture", "why", "state"]
    sortable_by = ()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return getattr(request.user, "is_chairman", False)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Waiver]:
        return access.waivers_of(access.person(request))

    def limit(self, waiver: Waiver) -> str:
        return gate.limit_label(waiver.key)

    @admin.display(description="Reason")
    def why(self, waiver: Waiver) -> str:
        return Truncator(waiver.reason).chars(90)

    def state(self, waiver: Waiver) -> str:
        if hasattr(waiver, "ending"):
            return f"Ended early, {dateformat.format(waiver.ending.created_at, 'j M Y')}"
        day = dateformat.format(waiver.ends_on, "j M Y")
        return f"In force until {day}" if waiver.in_force else f"Ended {day}"

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        form = WaiverForm(
            request.POST or None, chairman=chairman_of(request), initial=request.GET.dict()
        )
        if not form.is_bound and not form.has_choices:
            return self.page(request, "preferences/waiver/nothing", title=self.add_label)
        if form.is_valid():
            with errors_into(form):
                waiver = services.grant_waiver(by=access.actor_of(request), **form.cleaned_data)
                return redirect(PAGE, waiver.pk)
        context = {"title": self.add_label, "intro": self.intro, "verb": "Waive it"}
        return self.page(request, "form", form=form, **context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        waiver = self.get_object(request, object_id)
        if request.method == "POST":
            raise Forbidden("A waiver never changes. End it, and grant another.")
        return self.page(
            request,
            "preferences/waiver/view",
            title=str(waiver),
            waiver=waiver,
            state=self.state(waiver),
            uses=waiver.uses.select_related("decision"),
            own=access.chairs(access.person(request), waiver.venture.chairman),
        )

    def end(self, request: HttpRequest, waiver: Waiver) -> HttpResponse:
        services.end_waiver(waiver=waiver, by=access.actor_of(request))
        messages.success(request, "The waiver has ended, and the limit binds again.")
        return redirect(PAGE, waiver.pk)
