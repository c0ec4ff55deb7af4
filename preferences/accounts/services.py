"""Accounts, their roles and their API tokens.

Making an account or granting a role takes no actor, because nobody is signed in yet. The authority
is a one-time link (see `links`), or a command run by whoever holds the data folder.
"""

import secrets
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from preferences.accounts import access
from preferences.base.text import clean_line, required_line
from preferences.errors import Conflict, Missing
from preferences.models import Actor, ApiToken, Chairman, Role, TokenScope, User

_ROLE_COLUMNS = ("is_superuser", "is_teammate", "is_auditor", "is_former_chairman", "is_staff")


def find_account(name: str) -> User | None:
    return User.objects.filter(username__iexact=clean_line(name)).first()


@transaction.atomic
def create_account(*, name: str, role: Role, password: str | None = None) -> User:
    """With no password, the person signs in by a link or uses a token."""
    user = User()
    set_sign_in(user=user, name=name, password=password)
    grant_role(user=user, role=role)
    return user


def set_sign_in(*, user: User, name: str, password: str | None) -> None:
    user.username = required_line(User.normalize_username(name), what="A name", most=150)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Conflict(f"The name {user.username} is taken.") from None


@transaction.atomic
def grant_role(*, user: User, role: Role) -> None:
    """Add a role to those held. The first chairman also becomes the superuser.

    A director's role is their seat on a venture, which only an invitation gives.
    """
    _lock_roles(user)
    if role == Role.CHAIRMAN:
        user.chairman, _ = Chairman.objects.get_or_create(user=user)
        user.is_former_chairman = False
        user.is_superuser |= not User.objects.filter(is_superuser=True).exists()
    user.is_teammate |= role == Role.TEAMMATE
    user.is_auditor |= role == Role.AUDITOR
    _save_roles(user)


@transaction.atomic
def remove_role(*, user: User, role: Role, by: Actor) -> None:
    """Tokens, sign-ins and sockets ask for the roles each time, so they lose it too."""
    access.require_superuser(by.writer())
    _lock_roles(user)
    if role not in user.roles:
        raise Missing(f"{user} does not have the role of {role}.")
    match role:
        case Role.CHAIRMAN if user.is_superuser:
            raise Conflict("Whoever manages this installation stays a chairman.")
        case Role.CHAIRMAN:
            user.is_former_chairman = True
            access.invitations_of(user).filter(used_at=None).delete()
            User.objects.filter(sample_of=user).update(is_active=False)
        case Role.TEAMMATE:
            user.is_teammate = False
            user.joined_ventures.clear()
        case Role.AUDITOR:
            user.is_auditor = False
        case Role.DIRECTOR:
            user.directed_ventures.clear()
    _save_roles(user)


def _lock_roles(user: User) -> None:
    """Read them afresh, or saving one would put back another that was taken off meanwhile."""
    user.refresh_from_db(
        fields=_ROLE_COLUMNS, from_queryset=User.objects.select_for_update(no_key=True)
    )


def _save_roles(user: User) -> None:
    user.is_staff = user.is_superuser or user.is_chairman or user.is_auditor
    user.save(update_fields=_ROLE_COLUMNS)


def set_active(*, user: User, active: bool, by: Actor) -> None:
    """Accounts are deactivated, never deleted, so that the record can still name them."""
    access.require_superuser(by.writer())
    if user == by.user and not active:
        raise Conflict("You cannot deactivate your own account.")
    user.is_active = active
    user.save(update_fields=["is_active"])
    if not active:
        User.objects.filter(sample_of=user).update(is_active=False)


def issue_token(*, name: str, scope: TokenScope = TokenScope.FULL, by: Actor) -> str:
    secret = f"br_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(
        user=by.writer(),
        name=required_line(name, what="A token's name", most=80),
        scope=scope,
        digest=ApiToken.digest_of(secret),
    )
    return secret


def agent_token(*, name: str, by: Actor) -> ApiToken:
    """The agent of this name, for a command that needs no secret. It is made if there is none."""
    named = live_tokens(by.writer()).filter(name=clean_line(name), scope=TokenScope.AGENT)
    if not named.exists():
        issue_token(name=name, scope=TokenScope.AGENT, by=by)
    return named.earliest("created_at")


def working_tokens() -> QuerySet[ApiToken]:
    working = ApiToken.objects.filter(revoked_at=None, user__is_active=True)
    return working.select_related("user__chairman")


def find_token(secret: str) -> ApiToken | None:
    return working_tokens().filter(digest=ApiToken.digest_of(secret)).first()


def live_tokens(user: User) -> QuerySet[ApiToken]:
    return user.tokens.filter(revoked_at=None).order_by("-created_at")


def revoke_token(*, token_id: UUID, by: Actor) -> ApiToken:
    token = access.row_in(by.writer().tokens.all(), token_id, "token")
    live_tokens(by.user).filter(pk=token_id).update(revoked_at=timezone.now())
    return token
