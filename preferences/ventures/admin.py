from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from preferences.accounts import access
from preferences.accounts.role_admin import RoleAdmin, chairman_of
from preferences.base.fields import errors_into
from preferences.models import Venture
from preferences.state.ventures import state_of, with_state
from preferences.ventures import positions, services
from preferences.ventures.forms import BaselineForm, VentureForm
from preferences.ventures.overview import values_in_force
from preferences.waivers import services as waivers

PAGE = "admin:preferences_venture_change"


@admin.register(Venture)
class VentureAdmin(RoleAdmin[Venture]):
    tab = "By venture"
    intro = "Each venture has its own position, and may override your limits."
    when_empty = "Add a venture to give it limits, a baseline and decisions."
    add_label = "Add a venture"
    allows = ("add", "change")
    row_actions = ("archive", "remove_teammate", "remove_director")
    row_pages = ("baseline",)
    list_display = ["name", "stage", "decided", "state"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Venture]:
        own = chairman_of(request).ventures.order_by("created_at")
        return with_state(own).annotate(decision_count=Count("decisions"))

    @admin.display(description="On record", ordering="decision_count")
    def decided(self, venture: Any) -> str:
        count = venture.decision_count
        return f"{count:,} decision{pluralize(count)}"

    @admin.display(ordering="archived_at")
    def state(self, venture: Venture) -> str:
        return str(state_of(venture).label)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        chairman_of(request)  # Anyone else is refused before they see the form.
        form = VentureForm(request.POST or None)
        if form.is_valid():
            with errors_into(form):
                venture = services.create_venture(**form.cleaned_data, by=access.actor_of(request))
                return redirect(venture)
        return self.page(request, "form", title="A new venture", form=form)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        venture = self.get_object(request, object_id)
        form = VentureForm(request.POST or None, initial=vars(venture).copy())
        if form.is_valid():
            with errors_into(form):
                services.update_venture(
                    venture=venture, **form.cleaned_data, by=access.actor_of(request)
                )
                messages.success(request, f"{venture} is saved.")
                return redirect(PAGE, venture.pk)
            venture.refresh_from_db()
        return self.page(
            request,
            "preferences/venture/view",
            title=venture.name,
            venture=venture,
            form=form,
            notation=venture.chairman.notation,
            values=values_in_force(venture.chairman, venture),
            position=positions.position_of(venture),
            baseline=venture.baselines.first(),
            waivers=waivers.in_force(venture),
        )

    def baseline(self, request: HttpRequest, venture: Venture) -> HttpResponse:
        form = BaselineForm(request.POST or None, venture=venture)
        if form.is_valid():
            with errors_into(form):
                by = access.actor_of(request)
                positions.set_baseline(venture=venture, **form.cleaned_data, by=by)
                messages.success(request, "The baseline is set.")
                return redirect(venture)
        intro = "What the books say. Each decision to proceed is counted on top of it."
        return self.page(request, "form", title=f"Baseline of {venture}", intro=intro, form=form)

    def archive(self, request: HttpRequest, venture: Venture) -> HttpResponse:
        archived = "restore" not in request.POST
        services.set_archived(venture=venture, archived=archived, by=access.actor_of(request))
        messages.success(request, f"{venture} is {'archived' if archived else 'restored'}.")
        return redirect(PAGE, venture.pk)

    def remove_director(self, request: HttpRequest, venture: Venture) -> HttpResponse:
        director = services.remove_director(
            venture=venture, director_id=request.POST.get("director"), by=access.actor_of(request)
        )
        messages.success(request, f"{director} is no longer a director of {venture}.")
        return redirect(PAGE, venture.pk)

    def remove_teammate(self, request: HttpRequest, venture: Venture) -> HttpResponse:
        teammate = services.remove_teammate(
            venture=venture, teammate_id=request.POST.get("teammate"), by=access.actor_of(request)
        )
        messages.success(request, f"{teammate} is no longer on {venture}.")
        return redirect(PAGE, venture.pk)
