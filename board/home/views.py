from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from board import access
from preferences.access import person


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return redirect("sessions" if access.can_hold_sessions(person(request)) else "admin:index")
