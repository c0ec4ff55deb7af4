from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from preferences.errors import Forbidden

_FIRST_TABS = ("Venture", "Preference", "PreferenceChange", "Decision", "Waiver")
_LAST_TABS = ("Invitation", "Chairman", "User")
_TAB_ORDER = (*_FIRST_TABS, "any other", *_LAST_TABS)


class BoardroomAdminSite(AdminSite):
    site_header = site_title = "Boardroom"
    index_title = "Overview"
    enable_nav_sidebar = False

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Send people to the one sign-in page, so that its throttle and second factor apply."""
        if request.user.is_authenticated and not self.has_permission(request):
            raise Forbidden("The admin is for chairmen and auditors.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("new-password")

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        # This module is loaded before the models are.
        from preferences.ventures.overview import overview

        return super().index(request, overview(request))

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        models = (model for app in context["available_apps"] for model in app["models"])
        context["tabs"] = [
            {
                "name": getattr(self.get_model_admin(model["model"]), "tab", "") or model["name"],
                "url": model["admin_url"],
                "current": request.path.startswith(model["admin_url"]),
            }
            for model in sorted(models, key=_tab_position)
            if model["admin_url"]
        ]
        return context


def _tab_position(model: dict[str, Any]) -> int:
    name = model["object_name"]
    return _TAB_ORDER.index(name if name in _TAB_ORDER else "any other")
