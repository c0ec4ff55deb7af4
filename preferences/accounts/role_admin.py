"""What the admin pages of every app share."""

from typing import Any, TypeVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods

from preferences.accounts import access
from preferences.models import Chairman

Row = TypeVar("Row", bound=Model)


def chairman_of(request: HttpRequest) -> Chairman:
    return access.chairman_of(access.person(request))


class RoleAdmin(admin.ModelAdmin[Row]):
    """Open to a role, not to Django's permissions. `get_queryset` must narrow it to own rows."""

    tab = ""  # The tab's name, if not the model's.
    intro = ""  # A sentence above the list.
    when_empty = ""  # What to do next.
    add_label = ""  # The button that leads to `add_view`.
    allows: tuple[str, ...] = ()  # Any of add, change and delete.
    on_record = False  # Whether auditors read it too.
    row_actions: tuple[str, ...] = ()  # Methods that answer a POST to `<id>/NAME/`.
    row_pages: tuple[str, ...] = ()  # The same, for those that also answer a GET.
    actions: Any = None
    actions_on_top = False
    actions_on_bottom = True
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    empty_value_display = ""
    list_per_page = 50
    view_on_site = False

    def may_enter(self, request: HttpRequest) -> bool:
        is_auditor = getattr(request.user, "is_auditor", False)
        return getattr(request.user, "is_chairman", False) or (self.on_record and is_auditor)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.may_enter(request)

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return self.may_enter(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return "add" in self.allows and self.may_enter(request)

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return "change" in self.allows and self.may_enter(request)

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return "delete" in self.allows and self.may_enter(request)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Row:
        if not self.may_enter(request):
            raise PermissionDenied
        row = super().get_object(request, object_id, from_field)
        if row is None:
            raise Http404
        return row

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = self.tab or str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        """A row with no page of its own leads to its list. No stock form bypasses a service."""
        self.get_object(request, object_id)
        return redirect(f"admin:{self.route_name('changelist')}")

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """The ledger keeps the history, and Django's own log has none of it."""
        row = self.get_object(request, object_id)
        return redirect(f"admin:{self.route_name('change')}", row.pk)

    def route_name(self, name: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{name}"

    def page(self, request: HttpRequest, name: str, **context: Any) -> TemplateResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, f"admin/{name}.html", shared | context)

    def get_urls(self) -> list[URLPattern]:
        return [*map(self._row_route, self.row_actions + self.row_pages), *super().get_urls()]

    def _row_route(self, name: str) -> URLPattern:
        @require_http_methods(["GET", "POST"] if name in self.row_pages else ["POST"])
        def route(request: HttpRequest, object_id: str) -> Any:
            return getattr(self, name)(request, self.get_object(request, object_id))

        view = self.admin_site.admin_view(route)
        return path(f"<str:object_id>/{name}/", view, name=self.route_name(name))

    def row_button(self, row: Row, name: str) -> SafeString:
        """A button in a list, which posts to one of the `row_actions`."""
        url = reverse(f"admin:{self.route_name(name)}", args=[row.pk])
        return format_html(
            '<button class="quiet" formaction="{0}" aria-label="{1} {2}">{1}</button>',
            url,
            name.capitalize(),
            row,
        )


class VentureFilter(admin.SimpleListFilter):
    """Django's own filter for a foreign key would list every chairman's ventures."""

    title = "venture"
    parameter_name = "venture"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        ventures = access.ventures_on_record(access.person(request))
        return [(str(pk), name) for pk, name in ventures.values_list("pk", "name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        if value not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(venture=None if value == "global" else value)


class ScopeFilter(VentureFilter):
    title = "scope"
    parameter_name = "scope"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        ventures = chairman_of(request).ventures.all()
        return [("global", "Global"), *((str(venture.pk), venture.name) for venture in ventures)]
