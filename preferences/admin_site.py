from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from preferences.errors import Forbidden


class BoardroomAdminSite(AdminSite):
    site_header = site_title = "Boardroom"
    index_title = "Administration"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Send people to the one sign-in page, so that its throttle and second factor apply."""
        if request.user.is_authenticated and not self.has_permission(request):
            raise Forbidden("The admin is for chairmen and auditors.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
