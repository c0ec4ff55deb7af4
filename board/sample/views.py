"""Stepping into the sample company signs the browser in as its account, and back out again."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from board.sample import company
from preferences.accounts.access import actor_of, person
from preferences.models import User

#: In the browser's session: proof that it was signed in as the owner, which a new password voids.
CAME_FROM = "sample_entered_with"


def came_from_owner(request: HttpRequest, owner: User) -> bool:
    proof = request.session.get(CAME_FROM, "")
    return owner.is_active and constant_time_compare(proof, owner.get_session_auth_hash())


@require_POST
def enter(request: HttpRequest) -> HttpResponse:
    user = person(request)
    if user.sample_of is None:
        auth.login(request, company.open_sample(by=actor_of(request))[0])
        request.session[CAME_FROM] = user.get_session_auth_hash()
    return redirect("home")


@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    """Whoever came by a link, and not from the owner's account, has to sign in."""
    owner = person(request).sample_of
    if owner and came_from_owner(request, owner):
        auth.login(request, owner)
    elif owner:
        auth.logout(request)
    return redirect("home")


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    company.remove_sample(by=actor_of(request))
    response = leave(request)
    messages.success(request, "The sample company is removed.")
    return response
