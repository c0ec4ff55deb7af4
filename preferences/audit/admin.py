from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from preferences.accounts import access
from preferences.accounts.role_admin import RoleAdmin, VentureFilter
from preferences.audit.search import with_words
from preferences.decisions.display import badge, moment
from preferences.errors import Forbidden
from preferences.models import Decision
from preferences.state.decisions import state_of, with_state


@admin.register(Decision)
class DecisionAdmin(RoleAdmin[Decision]):
    intro = "A decision never changes. Each keeps the limits as they stood."
    on_record = True
    list_display = ["title", "venture", "gate", "ruling", "who", "when"]
    list_filter = [VentureFilter, "verdict", "decision"]
    search_fields = ["search_text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        found = access.decisions_of(access.person(request))
        return with_state(found.select_related("venture", "chairman"))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Decision], search_term: str
    ) -> tuple[QuerySet[Decision], bool]:
        return with_words(queryset, search_term), False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        decision = self.get_object(request, object_id)
        if request.method == "POST":
            raise Forbidden("A decision never changes. Supersede it with a correction.")
        return self.page(
            request, "preferences/decision/view", title=decision.title, decision=decision
        )

    @admin.display(description="Verdict", ordering="verdict")
    def gate(self, decision: Decision) -> str:
        return badge(decision.verdict)

    @admin.display(description="Decision", ordering="decision")
    def ruling(self, decision: Decision) -> str:
        overridden = ["overridden"] if decision.overridden else []
        return ", ".join([decision.get_decision_display(), *overridden, *state_of(decision).marks])

    def who(self, decision: Decision) -> str:
        return decision.decided_by_name or "The system"

    @admin.display(ordering="created_at")
    def when(self, decision: Decision) -> str:
        return moment(decision.created_at, decision.chairman)
