from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils import timezone

from board.jobs.usage import usage_since
from board.models import ModelRequest
from preferences.accounts.role_admin import RoleAdmin

PERIODS = (7, 30, 365)


@admin.register(ModelRequest)
class UsageAdmin(RoleAdmin[ModelRequest]):
    """One page of counts, for whoever manages the model. It leads to no row."""

    tab = "Usage"

    def may_enter(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if url.name == "board_modelrequest_changelist"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.may_enter(request):
            raise PermissionDenied
        days = next((period for period in PERIODS if str(period) == request.GET.get("days")), 30)
        usage = usage_since(timezone.now() - timedelta(days=days))
        return self.page(
            request, "board/usage", title="Usage", usage=usage, days=days, periods=PERIODS
        )
