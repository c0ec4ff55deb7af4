from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from preferences.accounts import access
from preferences.base.navigation import next_page
from preferences.editing.forms import StartingLimitsForm


@login_required
@require_http_methods(["GET", "POST"])
def offer(request: HttpRequest) -> HttpResponse:
    chairman = access.chairman_of(access.person(request))
    form = StartingLimitsForm(request.POST or None, chairman=chairman)
    onward = next_page(request, "admin:index")
    if not form.offered:
        return redirect(onward)
    if form.save(access.actor_of(request)):
        messages.success(request, "Your limits are set. They bind from now on.")
        return redirect(onward)
    return render(
        request, "preferences/editing/starting_limits.html", {"form": form, "onward": onward}
    )
