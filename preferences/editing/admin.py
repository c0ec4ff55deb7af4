from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import Truncator

from preferences import keys, store
from preferences.accounts import access
from preferences.accounts.role_admin import RoleAdmin, ScopeFilter, chairman_of
from preferences.base.navigation import id_in_query, next_page
from preferences.editing import transfer_admin
from preferences.editing.forms import PreferenceForm
from preferences.gate import RULE_PREFIX
from preferences.models import Chairman, Preference, Source, Venture
from preferences.validation import check_key

LIST = "admin:preferences_preference_changelist"


@admin.register(Preference)
class PreferenceAdmin(RoleAdmin[Preference]):
    intro = "A global value holds for every venture that has none of its own."
    when_empty = "Nothing is set yet. Add a limit, and every option is held against it."
    add_label = "Set a preference"
    allows = ("add", "change", "delete")
    actions = ["delete_selected"]
    row_actions = ("confirm", "dismiss", "reset")
    list_display = ["name", "value", "applies_to", "origin", "changed"]
    list_filter = [ScopeFilter, "source"]
    ordering = ["preference_key", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Preference]:
        return chairman_of(request).preferences.select_related("venture")

    def get_urls(self) -> list[URLPattern]:
        files: dict[str, Any] = {
            "import": lambda request: transfer_admin.import_page(request, self.page),
            "export": transfer_admin.export_file,
        }
        return [
            *(
                path(f"{name}/", self.admin_site.admin_view(view), name=self.route_name(name))
                for name, view in files.items()
            ),
            *super().get_urls(),
        ]

    @admin.display(description="Preference", ordering="preference_key")
    def name(self, row: Preference) -> str:
        return str(row)

    def value(self, row: Preference) -> str:
        return Truncator(row.text).chars(90)

    @admin.display(ordering="venture__name")
    def applies_to(self, row: Preference) -> str:
        return str(row.venture or "All ventures")

    @admin.display(description="Source", ordering="source")
    def origin(self, row: Preference) -> str:
        if row.source != Source.INFERRED:
            return row.get_source_display()
        buttons = (self.row_button(row, verb) for verb in ("confirm", "dismiss"))
        return format_html('<span class="tag">Suggestion</span><br>{}{}', *buttons)

    @admin.display(ordering="updated_at")
    def changed(self, row: Preference) -> str:
        return dateformat.format(timezone.localtime(row.updated_at), "j M Y")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        chairman, venture = access.own_scope(
            access.person(request), id_in_query(request, "venture")
        )
        key = request.GET.get("key")
        if key is None:
            return self._picker(request, chairman, venture)
        if key not in ("", RULE_PREFIX):
            check_key(key)
        return self._edit(request, key, venture, None)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        row = self.get_object(request, object_id)
        return self._edit(request, row.preference_key, row.venture, row)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        query = urlencode({"preference_key": self.get_object(request, object_id).preference_key})
        return redirect(f"{reverse('admin:preferences_preferencechange_changelist')}?{query}")

    def _picker(
        self, request: HttpRequest, chairman: Chairman, venture: Venture | None
    ) -> HttpResponse:
        found = store.get_preferences(chairman=chairman, venture=venture)
        groups: dict[str, list[tuple[keys.KnownKey, str]]] = {}
        for known in keys.known_keys():
            if not (venture and known.global_only):
                now = found.get(known.key)
                text = keys.show_value(now.key, now.value, chairman.notation) if now else ""
                if now and now.inferred:
                    text += " (suggested)"
                groups.setdefault(known.group, []).append((known, text))
        title = f"Set a value for {venture}" if venture else "What would you like to set?"
        return self.page(request, "preferences/preference/pick", title=title, groups=groups.items())

    def _edit(
        self, request: HttpRequest, key: str, venture: Venture | None, row: Preference | None
    ) -> HttpResponse:
        form = PreferenceForm(
            request.POST if request.method == "POST" else None,
            chairman=chairman_of(request),
            key=key,
            venture=venture,
            fixed_scope=bool(row or venture),
        )
        back = next_page(request, LIST)
        replay = form.replay() if "replay" in request.POST else None
        if (
            "replay" not in request.POST
            and (result := form.save(access.actor_of(request)))
            and result.record
        ):
            messages.success(request, Truncator(result.record.sentence).chars(300))
            if result.warning:
                messages.warning(request, result.warning)
            return redirect(back)
        title = "A rule of your own" if key == RULE_PREFIX else form.known.label
        context = {"form": form, "row": row, "venture": venture, "back": back, "replay": replay}
        return self.page(request, "preferences/preference/edit", title=title, **context)

    def confirm(self, request: HttpRequest, row: Preference) -> HttpResponse:
        store.confirm_preference(**_slot(request, row)).unwrap()
        messages.success(request, f"{row} is now your directive.")
        return redirect(next_page(request, LIST))

    def dismiss(self, request: HttpRequest, row: Preference) -> HttpResponse:
        store.dismiss_preference(**_slot(request, row)).unwrap()
        messages.success(request, f"That value of {row} will not be suggested again.")
        return redirect(next_page(request, LIST))

    def reset(self, request: HttpRequest, row: Preference) -> HttpResponse:
        store.delete_preference(**_slot(request, row)).unwrap()
        messages.success(request, f"{row} is no longer set for {row.venture or 'all ventures'}.")
        return redirect(next_page(request, LIST))

    @admin.action(description="Delete selected", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, rows: QuerySet[Preference]) -> Any:
        return self._delete(request, list(rows))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return self._delete(request, [self.get_object(request, object_id)])

    def _delete(self, request: HttpRequest, rows: list[Preference]) -> HttpResponse:
        what = str(rows[0]) if len(rows) == 1 else f"{len(rows):,} preferences"
        if "post" not in request.POST:
            title = f"Delete {what}?"
            return self.page(request, "preferences/preference/delete", title=title, rows=rows)
        with transaction.atomic():
            for row in rows:
                store.delete_preference(**_slot(request, row)).unwrap()
        messages.success(request, f"Deleted {what}. History keeps what stood before.")
        return redirect(LIST)


def _slot(request: HttpRequest, row: Preference) -> dict[str, Any]:
    by = access.actor_of(request)
    return {"chairman": row.chairman, "venture": row.venture, "key": row.preference_key, "by": by}
