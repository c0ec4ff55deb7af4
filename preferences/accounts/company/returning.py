"""What happens when a person comes back from the provider.

allauth signs in a linked person, with their second step. Every other case is taken from it here,
so it never makes or links an account.
"""

import logging
import time
from dataclasses import asdict
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthProcess
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse

from preferences.accounts import access
from preferences.accounts.company import services
from preferences.accounts.company.provider import CompanyProvider, provider_host
from preferences.base.text import clean_line
from preferences.errors import Conflict

logger = logging.getLogger(__name__)

INVITED = "invited_identity"
_SECONDS_TO_CHOOSE_A_NAME = 600


class CompanyAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> CompanyProvider:
        return CompanyProvider(request)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        account = sociallogin.account
        identity = services.Identity(account.provider, account.uid, **account.extra_data)
        state = sociallogin.state
        if state["process"] == AuthProcess.CONNECT:
            try:
                services.link(identity=identity, by=access.actor_of(request))
            except Conflict as error:
                _turn_back(request, state, str(error))
            messages.success(request, "Your company sign-in is linked.")
            raise ImmediateHttpResponse(redirect("account"))
        if sociallogin.is_existing:
            return
        if secret := _invitation_in(state):
            request.session[INVITED] = {"identity": asdict(identity), "at": time.time()}
            raise ImmediateHttpResponse(redirect("company-join", secret))
        _turn_back(
            request,
            state,
            f"No account is linked to {identity.label or 'that company sign-in'}. Sign in with "
            "your password and link it on your account page, or ask a chairman for an invitation.",
        )

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: CompanyProvider,
        error: str,
        exception: Exception | None,
        extra_context: dict[str, Any],
    ) -> None:
        state = extra_context.get("state")
        # Not every provider returns the state with a refusal.
        if request.GET.get("error") == "access_denied":
            cause = f"The sign-in was cancelled or refused at {provider_host()}."
        elif not state:
            cause = "That company sign-in was used already, or took too long. Start again."
        elif exception is None:
            code = clean_line(request.GET.get("error", "no code"))[:60]
            cause = f"{provider_host()} answered with an error ({code})."
        else:
            logger.error("A company sign-in failed: %s", exception.__cause__ or exception)
            cause = (
                f"{provider_host()} did not confirm the sign-in. If that happens again, ask "
                "whoever runs Boardroom to check its client ID, its secret and its clock."
            )
        _turn_back(request, state or {}, cause)


def invited_identity(request: HttpRequest) -> services.Identity | None:
    """Whoever has just come back to an invitation, and has no account yet."""
    kept = request.session.get(INVITED)
    if not kept or time.time() - kept["at"] > _SECONDS_TO_CHOOSE_A_NAME:
        return None
    identity = services.Identity(**kept["identity"])
    return identity if identity.issuer == settings.BOARDROOM_OIDC_ISSUER else None


def starting_page(request: HttpRequest, state: dict[str, Any]) -> str:
    """Where to show what went wrong, so that the person can try again from there."""
    if secret := _invitation_in(state):
        return reverse("join", args=[secret])
    if request.user.is_authenticated:
        return reverse("account")
    return reverse("account_login", query={"next": state["next"]} if state.get("next") else None)


def _turn_back(request: HttpRequest, state: dict[str, Any], cause: str) -> NoReturn:
    messages.error(request, cause)
    raise ImmediateHttpResponse(redirect(starting_page(request, state)))


def _invitation_in(state: dict[str, Any]) -> str | None:
    try:
        route = resolve(state.get("next") or "")
    except Resolver404:
        return None
    return route.kwargs["secret"] if route.url_name == "join" else None
