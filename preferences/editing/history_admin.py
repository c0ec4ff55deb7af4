from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.text import Truncator

from preferences import keys, store
from preferences.accounts import access
from preferences.accounts.role_admin import RoleAdmin, ScopeFilter, chairman_of
from preferences.decisions.display import moment
from preferences.models import Action, PreferenceChange
from preferences.validation import is_key

LIST = "admin:preferences_preferencechange_changelist"


class KeyFilter(admin.SimpleListFilter):
    title = "preference"
    parameter_name = "preference_key"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        changed = chairman_of(request).changes.order_by("preference_key")
        names = changed.values_list("preference_key", flat=True).distinct()
        return [(key, keys.key_label(key)) for key in names[:40]]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        key = self.value()
        if key is None:
            return queryset
        return queryset.filter(preference_key=key) if is_key(key) else queryset.none()


@admin.register(PreferenceChange)
class HistoryAdmin(RoleAdmin[PreferenceChange]):
    tab = "History"
    intro = "Every change, whichever way it was made. Revert puts back what stood before it."
    when_empty = "Changes to your preferences will appear here."
    row_actions = ("revert",)
    list_display = ["what", "applies_to", "values", "when", "undo"]
    list_display_links = None
    list_filter = [ScopeFilter, KeyFilter]
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[PreferenceChange]:
        return store.history(chairman=chairman_of(request)).select_related("token")

    def when(self, change: PreferenceChange) -> str:
        who = str(change.by or "the system")
        if change.token:
            who += f", with “{Truncator(change.token.name).chars(20)}”"
        return format_html("{} <br>by {}", moment(change.created_at, change.chairman), who)

    def what(self, change: PreferenceChange) -> str:
        is_plain = change.action in (Action.SET, Action.DELETED)
        return keys.key_label(change.preference_key) if is_plain else str(change)

    def applies_to(self, change: PreferenceChange) -> str:
        return str(change.venture or "All ventures")

    @admin.display(description="Before and after")
    def values(self, change: PreferenceChange) -> str:
        texts = (Truncator(text).chars(90) for text in (change.before_text, change.after_text))
        return format_html('<span class="muted">{} →</span> {}', *texts)

    def undo(self, change: PreferenceChange) -> str:
        return self.row_button(change, "revert")

    def revert(self, request: HttpRequest, change: PreferenceChange) -> HttpResponse:
        latest = change.chairman.changes.filter(
            preference_key=change.preference_key, venture=change.venture
        ).latest("version")
        if latest != change and request.POST.get("latest") != str(latest.pk):
            title = f"Revert {keys.key_label(change.preference_key)}?"
            page = "preferences/preference/revert"
            return self.page(request, page, title=title, change=change, latest=latest)
        result = store.revert_change(change=change, by=access.actor_of(request))
        if result.error:
            messages.error(request, result.error)
        elif result.record:
            messages.success(request, Truncator(result.record.sentence).chars(300))
        else:
            label = keys.key_label(change.preference_key)
            messages.success(request, f"{label} is not set for {change.venture or 'all ventures'}.")
        return redirect(LIST)
