"""One-time links: the first run, invitations, and signing in without a password."""

import secrets
from datetime import timedelta
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from preferences.accounts import access, services
from preferences.base.private_files import replace_private
from preferences.base.text import bounded_text, clean_line
from preferences.errors import Conflict, Forbidden, Missing, Refused
from preferences.models import Actor, Invitation, Role, SignInLink, User, Venture

Link = TypeVar("Link", Invitation, SignInLink)

INVITATION_LIFE = timedelta(days=7)
TO_A_VENTURE = (Role.TEAMMATE, Role.DIRECTOR)
SIGN_IN_LIFE = timedelta(hours=1)
SPENT = "This link has been used, has run out, or was not copied whole. Ask for a new one."


def remember_address(address: str) -> None:
    """Note where the server listens, so that a command can print a link that works."""
    replace_private(settings.DATA_DIR / "address", address.encode())


def absolute_url(path: str) -> str:
    if settings.BOARDROOM_URL:
        return settings.BOARDROOM_URL + path
    noted = settings.DATA_DIR / "address"
    return (noted.read_text() if noted.exists() else "http://127.0.0.1:8000") + path


def is_first_run() -> bool:
    """True until the superuser can sign in, or has. A command may have made their account."""
    superusers = User.objects.filter(is_superuser=True)
    return not any(user.has_usable_password() or user.last_login for user in superusers)


def first_run_link() -> str:
    return _issue(Invitation, "first-run", INVITATION_LIFE, role=Role.CHAIRMAN)


def sign_in_link(*, user: User) -> str:
    if not user.is_active:
        raise Refused(f"The account {user} is deactivated.")
    return _issue(SignInLink, "sign-in", SIGN_IN_LIFE, user=user)


def invite(*, by: Actor, role: Role, venture: Venture | None = None, invitee: str = "") -> str:
    """A chairman invites teammates and directors to their own ventures.

    Only the superuser invites a chairman or an auditor, since an auditor reads everyone's record.
    """
    user = by.writer()
    if user.sample_of_id:
        raise Forbidden("Nobody can be invited to the sample company.")
    if role in TO_A_VENTURE:
        access.chairman_of(user)
    elif not user.is_superuser:
        raise Forbidden(f"Only the person who manages this installation can invite a new {role}.")
    elif venture:
        raise Refused("Only a teammate or a director is invited to a venture.")
    if venture:
        access.owned_venture(user, venture.pk)
    elif role == Role.DIRECTOR:
        raise Refused("A director is invited to one venture. Say which.")
    invitee = bounded_text(clean_line(invitee), what="Whom it is for", most=150)
    fields = {"role": role, "venture": venture, "invited_by": user, "invitee": invitee}
    return _issue(Invitation, "join", INVITATION_LIFE, **fields)


def withdraw_invitation(*, invitation_id: UUID, by: Actor) -> None:
    unused = access.invitations_of(by.writer()).filter(pk=invitation_id, used_at=None)
    deleted, _ = unused.delete()
    if not deleted:
        raise Missing("There is no such invitation, or it has been used.")


def find_link(model: type[Link], secret: str, **filters: Any) -> Link:
    live = model.objects.filter(used_at=None, expires_at__gt=timezone.now(), **filters)
    link = live.filter(digest=model.digest_of(secret)).first()
    if link is None:
        raise Missing(SPENT)
    return link


def spend(*, link: Invitation | SignInLink) -> None:
    """One conditional update, so that of two requests with the same link only one succeeds."""
    if not type(link).objects.filter(pk=link.pk, used_at=None).update(used_at=timezone.now()):
        raise Missing(SPENT)


@transaction.atomic
def accept_invitation(*, invitation: Invitation, by: Actor) -> None:
    user = by.writer()
    venture = invitation.venture
    is_own = venture is not None and venture.chairman.user_id == user.pk
    if is_own and invitation.role == Role.DIRECTOR:
        raise Conflict(f"You chair {venture}. The link still works, so send it to the director.")
    spend(link=invitation)
    Invitation.objects.filter(pk=invitation.pk).update(accepted_by=user)
    services.grant_role(user=user, role=Role(invitation.role))
    if venture and not is_own:
        people = venture.directors if invitation.role == Role.DIRECTOR else venture.teammates
        people.add(user)


@transaction.atomic
def join(*, invitation: Invitation, name: str, password: str | None) -> User:
    user = services.create_account(name=name, password=password, role=Role(invitation.role))
    accept_invitation(invitation=invitation, by=Actor(user))
    return user


def _issue(model: type[Link], folder: str, life: timedelta, **fields: Any) -> str:
    secret = secrets.token_urlsafe(24)
    model.objects.create(digest=model.digest_of(secret), expires_at=timezone.now() + life, **fields)
    # `reverse` would load every page and the API, which doubles the time that a command takes.
    return absolute_url(f"/{folder}/{secret}/")
