"""Joining, signing in by a link, and a person's own account and email address."""

from typing import Any
from uuid import UUID

from allauth.account import views as allauth_views
from allauth.account.decorators import reauthentication_required
from allauth.core import ratelimit
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from preferences.accounts import access, links, services, sign_in
from preferences.accounts.client_lines import client_lines
from preferences.accounts.forms import AgentForm, EmailForm, NewAccountForm, TokenForm
from preferences.errors import Conflict, Refused, TooOften
from preferences.models import Invitation, SignInLink, TokenScope, User

_MAY_SET_PASSWORD = "signed_in_by_link"


@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = links.find_link(Invitation, secret, invited_by__is_active=True)
    if request.method == "POST" and isinstance(request.user, User):
        links.accept_invitation(invitation=invitation, by=access.actor_of(request))
        return redirect("home")
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        try:
            auth.login(request, links.join(invitation=invitation, **form.cleaned_data))
            return redirect("home")
        except (Conflict, Refused) as error:
            form.add_error("name", str(error))
    return render(request, "account/join.html", {"invitation": invitation, "form": form})


@require_GET
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(SignInLink, secret, user__is_active=True)
    links.spend(link=link)
    auth.login(request, link.user)
    request.session[_MAY_SET_PASSWORD] = True
    return redirect("new-password")


@login_required
@require_http_methods(["GET", "POST"])
def new_password(request: HttpRequest) -> HttpResponse:
    """Whoever came by a sign-in link is not asked for the password that they forgot."""
    if not request.session.get(_MAY_SET_PASSWORD):
        return redirect("account_change_password")
    form = SetPasswordForm(access.person(request), request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        del request.session[_MAY_SET_PASSWORD]
        messages.success(request, "Your password is set.")
        return redirect("home")
    return render(request, "account/new_password.html", {"form": form})


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user = access.person(request)
    context = _token_forms(request)
    context["tokens"] = services.live_tokens(user)
    context["two_step"] = is_mfa_enabled(user)
    return render(request, "account/account.html", context)


def _token_forms(request: HttpRequest) -> dict[str, Any]:
    """Both forms, with the token that one of them has just made."""
    by = access.actor_of(request)
    for_agent = "agent" in request.POST
    form = TokenForm(None if for_agent else request.POST or None)
    agent_form = AgentForm(request.POST if for_agent else None)
    context: dict[str, Any] = {"form": form, "agent_form": agent_form}
    if form.is_valid():
        context |= {"form": TokenForm(), "secret": services.issue_token(**form.cleaned_data, by=by)}
    if agent_form.is_valid():
        name = agent_form.cleaned_data["agent"]
        context["agent_secret"] = services.issue_token(name=name, scope=TokenScope.AGENT, by=by)
    if by.user.is_chairman or by.user.is_teammate:
        context["lines"] = client_lines(request, context.get("agent_secret", ""))
    return context


@login_required
@reauthentication_required(allow_get=False)  # type: ignore[untyped-decorator]
@require_http_methods(["GET", "POST"])
def email(request: HttpRequest) -> HttpResponse:
    user = access.person(request)
    form = EmailForm(request.POST or None, initial={"email": user.email})
    if not form.is_valid():
        context = {"form": form, "mail_enabled": settings.MAIL_ENABLED}
        return render(request, "account/email.html", context)
    if not ratelimit.consume(request, action="manage_email"):
        raise TooOften("Wait a minute, then try again.")
    address = form.cleaned_data["email"]
    if address and address.lower() != user.email and settings.MAIL_ENABLED:
        sign_in.ask_to_confirm(email=address, by=access.actor_of(request))
        messages.success(request, f"Open the link that was just sent to {address}.")
    else:
        sign_in.set_email(email=address, by=access.actor_of(request))
        messages.success(request, "Your address is saved." if address else "You have no address.")
    return redirect("account")


@login_required
@require_GET
def confirm_email(request: HttpRequest, secret: str) -> HttpResponse:
    sign_in.confirm_email(secret=secret, by=access.actor_of(request))
    messages.success(request, "Your address is confirmed.")
    return redirect("account")


def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_ENABLED:
        return render(request, "account/no_mail.html")
    response: HttpResponse = allauth_views.password_reset(request)
    return response


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: UUID) -> HttpResponse:
    token = services.revoke_token(token_id=token_id, by=access.actor_of(request))
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("account")
