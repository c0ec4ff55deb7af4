from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from config.web.failures import failure
from preferences.errors import BoardroomError
from preferences.models import User


class TimeZoneMiddleware(MiddlewareMixin):
    """Every page shows and reads times in the signed-in person's zone."""

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if isinstance(request.user, User):
            timezone.activate(request.user.zone)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        timezone.deactivate()
        return response


class RefusalMiddleware(MiddlewareMixin):
    """Turns a service's refusal, a wrong method or a lapsed sign-in into the right response."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, BoardroomError):
            return None
        if HtmxDetails(request):
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=error.status)
        context = {"heading": error.heading, "sentence": str(error)}
        return render(request, "error.html", context, status=error.status)

    def process_template_response(
        self, request: HttpRequest, response: TemplateResponse
    ) -> TemplateResponse:
        """allauth reports its throttle as an error in the form, with status 200."""
        form = (response.context_data or {}).get("form")
        if isinstance(form, BaseForm) and any(
            form.has_error(field, "too_many_login_attempts") for field in form.errors
        ):
            response.status_code = 429
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and request.path.startswith("/api/"):
            allowed = response["Allow"]
            return failure(405, f"This route takes only {allowed}.", {"Allow": allowed})
        # htmx would follow a redirect to sign-in itself, and put the form inside a panel.
        htmx = HtmxDetails(request)
        sign_in = reverse("account_login")
        if htmx and response.get("Location", "").startswith(sign_in):
            query = urlencode({"next": htmx.current_url_abs_path or "/"})
            return HttpResponseClientRedirect(f"{sign_in}?{query}")
        return response
