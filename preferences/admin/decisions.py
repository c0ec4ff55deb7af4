from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from preferences import access
from preferences.admin.base import RoleAdmin
from preferences.models import Decision
from preferences.templatetags.limits import badge, moment
from preferences.text import clean_line


class VentureFilter(admin.SimpleListFilter):
    title, parameter_name = "venture", "venture"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        ventures = access.ventures_on_record(access.person(request))
        return [(str(pk), name) for pk, name in ventures.values_list("pk", "name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        known = value in dict(self.lookup_choices)
        return queryset.filter(venture=value) if known else queryset.none()


@admin.register(Decision)
class DecisionAdmin(RoleAdmin[Decision]):
    intro = "A decision never changes. Each keeps the limits as they stood."
    when_empty = "No decision is recorded yet. They are made on the Check page."
    list_display = ["title", "venture", "gate", "ruling", "who", "when"]
    list_filter = [VentureFilter, "verdict", "decision"]
    search_fields = ["search_text"]

    def may_enter(self, request: HttpRequest) -> bool:
        return super().may_enter(request) or getattr(request.user, "is_auditor", False)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        found = access.decisions_of(access.person(request))
        return found.select_related("venture", "chairman", "superseded_by")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Decision], search_term: str
    ) -> tuple[QuerySet[Decision], bool]:
        for word in clean_line(search_term).casefold().split()[:10]:
            queryset = queryset.filter(search_text__contains=word)
        return queryset, False

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        decision = self.get_object(request, object_id)
        if request.method == "POST":
            raise PermissionDenied
        return self.page(
            request, "preferences/decision/view", title=decision.title, decision=decision
        )

    @admin.display(description="Verdict", ordering="verdict")
    def gate(self, decision: Decision) -> str:
        return badge(decision.verdict)

    @admin.display(description="Decision", ordering="decision")
    def ruling(self, decision: Decision) -> str:
        notes = {
            "overriding": decision.overridden,
            "superseded": hasattr(decision, "superseded_by"),
        }
        return ", ".join([decision.get_decision_display(), *filter(notes.get, notes)])

    def who(self, decision: Decision) -> str:
        return decision.decided_by_name or "The system"

    @admin.display(ordering="created_at")
    def when(self, decision: Decision) -> str:
        return moment(decision.created_at, decision.chairman)
