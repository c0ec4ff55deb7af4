"""Who may reach what. Pages, the admin, the API and commands all ask here.

Being the superuser counts for nothing in these rules: it means managing accounts and the model.
"""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

from preferences.errors import Forbidden, Missing, Refused
from preferences.models import (
    Actor,
    Chairman,
    Decision,
    Invitation,
    PreferenceChange,
    User,
    Venture,
    Waiver,
)

Row = TypeVar("Row", bound=Model)

DIRECTORS_ONLY_READ = "A director reads and comments, and changes nothing."


def row_in(rows: QuerySet[Row], row_id: UUID, noun: str) -> Row:
    """Given only the rows that a person may reach, someone else's looks the same as none."""
    row = rows.filter(pk=row_id).first()
    if row is None:
        raise Missing(f"There is no such {noun}.")
    return row


def person(request: HttpRequest) -> User:
    """Whoever is signed in, by cookie or by token."""
    if not isinstance(request.user, User):
        raise Forbidden("Sign in first.")
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    # django-ninja keeps what authenticated a request in `auth`. A page's request has none.
    return Actor(person(request), getattr(request, "auth", None))


def chairman_of(user: User) -> Chairman:
    if not user.is_chairman:
        raise Forbidden("Only a chairman can do this.")
    return user.chairman


def chairs(user: User, chairman: Chairman) -> bool:
    """Whether the person is this chairman, and still holds the role."""
    return chairman.user_id == user.pk and not user.is_former_chairman


def require_chairman(user: User, chairman: Chairman) -> None:
    if not chairs(user, chairman):
        raise Forbidden("Only their own chairman can change preferences.")


def require_superuser(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden("Only the person who manages this installation can do this.")


def _chaired(user: User) -> Q:
    return Q(chairman__user=user, chairman__user__is_former_chairman=False)


def _joined(user: User) -> Q:
    return Q(pk__in=user.joined_ventures.values("pk"))


def _directed(user: User) -> Q:
    return Q(pk__in=user.directed_ventures.values("pk"))


def ventures_chaired(user: User) -> QuerySet[Venture]:
    return Venture.objects.filter(_chaired(user))


def ventures_of(user: User) -> QuerySet[Venture]:
    """The ventures that a person works in, as chairman or teammate. A director only reads."""
    return Venture.objects.filter(_chaired(user) | _joined(user))


def ventures_to_read(user: User) -> QuerySet[Venture]:
    """Those whose page and pack a person may open."""
    return Venture.objects.filter(_chaired(user) | _joined(user) | _directed(user))


def ventures_overseen(user: User) -> QuerySet[Venture]:
    """Those whose books and limits a person may read, as chairman or director."""
    return Venture.objects.filter(_chaired(user) | _directed(user))


def works_in(user: User, venture: Venture) -> bool:
    return ventures_of(user).filter(pk=venture.pk).exists()


def venture_to_read(user: User, venture_id: UUID) -> Venture:
    return row_in(ventures_to_read(user).select_related("chairman__user"), venture_id, "venture")


def overseen_venture(user: User, venture_id: UUID) -> Venture:
    found = ventures_overseen(user).select_related("chairman__user").filter(pk=venture_id).first()
    return found or owned_venture(user, venture_id)  # Which refuses, in words that fit the role.


def venture_for(user: User, venture_id: UUID) -> Venture:
    try:
        return row_in(ventures_of(user).select_related("chairman__user"), venture_id, "venture")
    except Missing:
        if user.directed_ventures.filter(pk=venture_id).exists():
            raise Forbidden(DIRECTORS_ONLY_READ) from None
        raise


def venture_to_act_on(user: User, venture_id: UUID) -> Venture:
    """An auditor knows of the venture from the record, so they are told that it is their role."""
    try:
        return venture_for(user, venture_id)
    except Missing:
        if ventures_on_record(user).filter(pk=venture_id).exists():
            raise Forbidden("An auditor reads the record, and changes nothing.") from None
        raise


def owned_venture(user: User, venture_id: UUID) -> Venture:
    venture = venture_to_act_on(user, venture_id)
    if venture.chairman.user_id != user.pk:
        raise Forbidden("Only the venture's chairman can do this.")
    return venture


def own_scope(user: User, venture_id: UUID | None) -> tuple[Chairman, Venture | None]:
    """Whose preferences a chairman means, and at which scope."""
    if venture_id is None:
        return chairman_of(user), None
    venture = owned_venture(user, venture_id)
    return venture.chairman, venture


def gate_scope(user: User, venture_id: UUID | None) -> tuple[Chairman, Venture | None]:
    """Whose limits a check runs under. A teammate may check on a venture that they joined."""
    if venture_id is None:
        return chairman_of(user), None
    venture = venture_to_act_on(user, venture_id)
    return venture.chairman, venture


def change_for(user: User, change_id: UUID) -> PreferenceChange:
    return row_in(chairman_of(user).changes.all(), change_id, "change")


def decisions_of(user: User) -> QuerySet[Decision]:
    """A chairman's own, those of a director's ventures, and for an auditor all but a sample's.

    A decision holds what the other ventures cost, so show one through `confidential.as_seen_by`.
    """
    if user.is_auditor:
        return Decision.objects.exclude(chairman__in=_samples())
    if user.is_director:
        return Decision.objects.filter(venture__in=ventures_overseen(user))
    return user.chairman.decisions.all() if user.is_chairman else Decision.objects.none()


def ventures_on_record(user: User) -> QuerySet[Venture]:
    """The ventures whose decisions a person may read."""
    if user.is_auditor:
        return Venture.objects.exclude(chairman__in=_samples())
    return ventures_overseen(user)


def venture_on_record(user: User, venture_id: UUID) -> Venture:
    return row_in(ventures_on_record(user).select_related("chairman__user"), venture_id, "venture")


def require_record_reader(user: User) -> None:
    if not (user.is_auditor or user.is_chairman or user.is_director):
        raise Forbidden("The record is for chairmen, directors and auditors.")


def require_ledger_reader(user: User) -> None:
    if not (user.is_auditor or user.is_chairman):
        raise Forbidden(
            "A ledger covers all of a chairman's ventures, so it is for chairmen and auditors."
        )


def _samples() -> QuerySet[Chairman]:
    return Chairman.objects.filter(user__sample_of__isnull=False)


def all_chairmen() -> QuerySet[Chairman]:
    """All but those of sample companies, whose made-up decisions are no part of the record."""
    return (
        Chairman.objects.filter(user__sample_of=None)
        .select_related("user")
        .order_by("user__username")
    )


def chairmen_on_record(user: User) -> QuerySet[Chairman]:
    """Those whose ledgers a person may read."""
    require_ledger_reader(user)
    return all_chairmen() if user.is_auditor else Chairman.objects.filter(user=user).order_by("pk")


def record_scope(
    user: User, chairman_id: UUID | None, venture_id: UUID | None
) -> tuple[Chairman, Venture | None]:
    """Whose record is meant: the venture's chairman, the one named, oneself, or the only one."""
    chairmen = chairmen_on_record(user)
    if chairman_id:
        chairmen = chairmen.filter(pk=chairman_id)
    if venture_id:
        venture = row_in(Venture.objects.filter(chairman__in=chairmen), venture_id, "venture")
        return venture.chairman, venture
    if not chairman_id and user.is_chairman:
        return user.chairman, None
    found = list(chairmen[:2])
    if not found:
        raise Missing("There is no such chairman.")
    if len(found) > 1:
        raise Refused("There is more than one chairman. Name one, or a venture.")
    return found[0], None


def waivers_of(user: User) -> QuerySet[Waiver]:
    require_record_reader(user)
    found = Waiver.objects.filter(venture__in=ventures_on_record(user))
    return found.select_related("venture__chairman", "ending")


def waiver_for(user: User, waiver_id: UUID) -> Waiver:
    return row_in(waivers_of(user), waiver_id, "waiver")


def decision_for(user: User, decision_id: UUID) -> Decision:
    return row_in(decisions_of(user).select_related("venture", "chairman"), decision_id, "decision")


def is_decider(user: User, decision: Decision) -> bool:
    return chairs(user, decision.chairman)


def require_decider(user: User, decision: Decision) -> None:
    if not is_decider(user, decision_for(user, decision.pk)):
        raise Forbidden("Only the venture's chairman can do this.")


def invitations_of(user: User) -> QuerySet[Invitation]:
    return Invitation.objects.filter(invited_by=user).select_related("venture", "accepted_by")


def accounts_of(user: User) -> QuerySet[User]:
    """The accounts that a person manages."""
    require_superuser(user)
    found = User.objects.filter(sample_of=None).select_related("chairman")
    return found.prefetch_related("directed_ventures").order_by("username")
