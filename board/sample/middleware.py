from typing import Any

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from board.sample.views import CAME_FROM, came_from_owner
from preferences.models import User

_ACCOUNT_PAGES = ("/account/", "/accounts/", "/join/")


class SampleMiddleware(MiddlewareMixin):
    """A sample's account gets no password or role of its own, and ends with its owner's sign-in."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        user = request.user
        if not isinstance(user, User) or user.sample_of is None:
            return None
        if CAME_FROM in request.session and not came_from_owner(request, user.sample_of):
            auth.logout(request)
            return redirect("home")
        route = request.resolver_match and request.resolver_match.url_name
        if request.path.startswith(_ACCOUNT_PAGES) and route != "account_logout":
            if route != "new-password":  # Where every sign-in link leads.
                messages.info(request, "Leave the sample company to reach your own account.")
            return redirect("home")
        return None
