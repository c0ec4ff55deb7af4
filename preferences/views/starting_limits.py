from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from preferences import access
from preferences.forms.preference import StartingLimitsForm
from preferences.views.navigation import next_page


@login_required
@require_http_methods(["GET", "POST"])
def offer(request: HttpRequest) -> HttpResponse:
    chairman = access.chairman_of(access.person(request))
    form = StartingLimitsForm(request.POST or None, chairman=chairman)
    onward = next_page(request, "admin:index")
    if not form.offered:
        return redirect(onward)
    if form.save():
        messages.success(request, "Your limits are set. They bind from now on.")
        return redirect(onward)
    return render(request, "preferences/starting_limits.html", {"form": form, "onward": onward})
