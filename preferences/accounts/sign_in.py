"""Boardroom's side of allauth, and the email address that a forgotten password is sent to."""

import ipaddress
import logging
from copy import copy
from datetime import timedelta
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core import signing
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from preferences.accounts import links
from preferences.base.text import clean_line
from preferences.errors import Conflict, Missing
from preferences.models import Actor, User

logger = logging.getLogger(__name__)

CONFIRMATION_LIFE = timedelta(days=1)


class InvitedOnlyAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": "That name and password do not match.",
        "enter_current_password": "That is not your present password.",
        "too_many_login_attempts": "Too many wrong tries. Wait up to five minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_client_ip(self, request: HttpRequest) -> str:
        """Each proxy appends the address that it saw. Anything earlier is the client's word."""
        hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META["REMOTE_ADDR"]]
        try:
            return str(ipaddress.ip_address(hops[-1 - settings.BOARDROOM_PROXIES].strip()))
        except (IndexError, ValueError):
            return str(hops[-1])

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """allauth counts tries by host and name, so each spelling of either would get five more."""
        one_host: Any = copy(request)
        one_host.get_host = lambda: "boardroom"
        name = clean_line(credentials.get("username", "")).upper().casefold()
        super().pre_authenticate(one_host, username=name)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reset_password_from_key_url(self, key: str) -> str:
        user, _, token = key.partition("-")
        return links.absolute_url(reverse("account_reset_password_from_key", args=[user, token]))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A failure is only logged, since the page must not tell whose address is known."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("A mail could not be sent: %s", error)


def set_email(*, email: str, by: Actor) -> None:
    user = by.writer()
    user.email = email
    user.save(update_fields=["email"])  # type: ignore[misc]


def ask_to_confirm(*, email: str, by: Actor) -> None:
    """It changes only when the link is opened, so a slip gives nobody the account."""
    user = by.writer()
    secret = signing.dumps(email, salt=_salt(user))
    context = {"user": user, "link": links.absolute_url(reverse("confirm-email", args=[secret]))}
    body = render_to_string("account/email/confirm.txt", context)
    try:
        send_mail("Confirm your address for Boardroom", body, None, [email])
    except OSError as error:
        logger.error("A mail could not be sent: %s", error)
        raise Conflict("The mail could not be sent. Check the address, or try later.") from error


def confirm_email(*, secret: str, by: Actor) -> None:
    try:
        email = signing.loads(secret, salt=_salt(by.user), max_age=CONFIRMATION_LIFE)
    except signing.BadSignature:
        raise Missing(links.SPENT) from None
    set_email(email=email, by=by)


def _salt(user: User) -> str:
    """A link is for one account, and ends when its address or password changes."""
    return f"confirm-email:{user.pk}:{user.email}:{user.password}"
