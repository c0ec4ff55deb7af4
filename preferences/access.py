"""Who may reach what. Pages, the admin, the API and commands all ask here.

Being the superuser counts for nothing in these rules: it means managing accounts and the model.
"""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from preferences.errors import Forbidden, Missing
from preferences.models import Chairman, User, Venture


def person(request: HttpRequest) -> User:
    """Whoever is signed in, by cookie or by token."""
    if not isinstance(request.user, User):
        raise Forbidden("Sign in first.")
    return request.user


def chairman_of(user: User) -> Chairman:
    if not user.is_chairman:
        raise Forbidden("Only a chairman can do this.")
    return user.chairman


def require_superuser(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden("Only the person who manages this installation can do this.")


def ventures_of(user: User) -> QuerySet[Venture]:
    """The ventures that a person owns or was invited to."""
    joined = user.joined_ventures.values("pk")
    return Venture.objects.filter(Q(chairman__user=user) | Q(pk__in=joined))


def venture_for(user: User, venture_id: UUID) -> Venture:
    venture = ventures_of(user).select_related("chairman__user").filter(pk=venture_id).first()
    if venture is None:
        raise Missing("There is no such venture.")
    return venture


def owned_venture(user: User, venture_id: UUID) -> Venture:
    venture = venture_for(user, venture_id)
    if venture.chairman.user_id != user.pk:
        raise Forbidden("Only the venture's chairman can do this.")
    return venture
