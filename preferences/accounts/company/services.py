"""The link between an account and a person at the provider: an issuer and a subject."""

from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from preferences.accounts import links
from preferences.errors import Conflict
from preferences.models import Actor, Invitation, User


@dataclass(frozen=True)
class Identity:
    """Someone whom the provider has just vouched for."""

    issuer: str
    subject: str
    #: Usually an email address. It is only ever shown.
    label: str
    name: str


def links_of(user: User) -> QuerySet[SocialAccount]:
    """At most one. Those of an earlier issuer are kept, and count again if it comes back."""
    found: QuerySet[SocialAccount] = SocialAccount.objects.filter(
        user=user, provider=settings.BOARDROOM_OIDC_ISSUER
    )
    return found


@transaction.atomic
def link(*, identity: Identity, by: Actor) -> None:
    user = User.objects.select_for_update().get(pk=by.writer().pk)
    if links_of(user).exclude(uid=identity.subject).exists():
        raise Conflict("Your account is linked to another company sign-in. Unlink that first.")
    stored, _ = SocialAccount.objects.get_or_create(
        provider=identity.issuer,
        uid=identity.subject,
        defaults={"user": user, "extra_data": {"label": identity.label, "name": identity.name}},
    )
    if stored.user_id != user.pk:
        raise Conflict("That company sign-in is linked to another account.")


def unlink(*, by: Actor) -> None:
    user = by.writer()
    if not user.has_usable_password():
        raise Conflict("Set a password first, or you could not sign in again.")
    links_of(user).delete()


@transaction.atomic
def join(*, invitation: Invitation, name: str, identity: Identity) -> User:
    user = links.join(invitation=invitation, name=name, password=None)
    link(identity=identity, by=Actor(user))
    return user
