"""Making and removing a person's sample company, and its tour."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from django.db import transaction
from django.urls import reverse

from board.documents.pack import remove_document
from board.models.documents import Document
from board.models.proposals import Proposal
from board.sample import story
from board.sessions.privacy import erase_conversations
from preferences.accounts import access, chairmen
from preferences.accounts import services as accounts
from preferences.base import clock
from preferences.errors import Missing
from preferences.models import Actor, Decision, Preference, Review, Role, User
from preferences.ventures import services as ventures

_BEFORE_ITS_YEAR = timedelta(days=400)


def owner_of(user: User) -> User:
    return user.sample_of or user


def sample_of(user: User) -> User | None:
    """The account that chairs this person's sample company."""
    return User.objects.filter(sample_of=owner_of(user), is_active=True).first()


def is_newcomer(user: User) -> bool:
    """A chairman, in their own company, who has yet to record a decision there."""
    if not user.is_chairman or user.sample_of_id:
        return False
    return not Decision.objects.filter(chairman=user.chairman).exists()


def open_sample(*, by: Actor) -> tuple[User, bool]:
    """The sample's account, and whether this call made it. A person has at most one."""
    account, made = _create_account(by.writer())
    if made:
        story.add_plan(account.chairman)  # Reading a file can queue, so no lock is held for it.
    return account, made


@transaction.atomic
def _create_account(user: User) -> tuple[User, bool]:
    owner = access.chairman_of(owner_of(user)).lock()
    if existing := sample_of(user):
        return existing, False
    names = (f"{owner.user.username[:130]} (sample{f' {n}' * (n > 1)})" for n in count(1))
    name = next(name for name in names if accounts.find_account(name) is None)
    account = accounts.create_account(name=name, role=Role.CHAIRMAN)
    account.sample_of = owner.user
    account.is_superuser = False
    account.date_joined = clock.now()
    account.save()
    with clock.set_back(account.date_joined - _BEFORE_ITS_YEAR):
        chairmen.update_chairman(
            by=Actor(account),
            currency=owner.currency,
            number_format=owner.number_format,
            time_zone=owner.time_zone,
        )
    story.populate(account.chairman)
    return account, True


@transaction.atomic
def remove_sample(*, by: Actor) -> None:
    """Its ledger cannot be deleted, so its ventures are archived and its account is closed."""
    access.chairman_of(owner_of(by.writer())).lock()
    account = sample_of(by.user)
    if account is None:
        raise Missing("You have no sample company.")
    for venture in account.chairman.ventures.all():
        for document in Document.objects.filter(venture=venture):
            remove_document(document_id=document.pk, by=Actor(account))
        ventures.set_archived(venture=venture, archived=True, by=Actor(account))
    erase_conversations(by=Actor(account))
    account.is_active = False
    account.save(update_fields=["is_active"])


@dataclass(frozen=True)
class Tour:
    """Where each step of the tour leads. The visitor may have removed any of it."""

    proposal: Proposal | None
    budget: Preference | None
    review: Review | None
    update: str


def tour_of(account: User) -> Tour:
    chairman = account.chairman
    bakery = chairman.ventures.earliest("baselines__entry_number")
    return Tour(
        account.proposals.order_by("created_at").filter(question=story.WAITING).first(),
        chairman.preferences.filter(preference_key=story.BUDGET, venture=None).first(),
        Review.objects.filter(
            decision__chairman=chairman, decision__proposal__question=story.UNDER_REVIEW
        ).first(),
        f"{reverse('update', args=[bakery.pk])}?{story.update_period(chairman).query}",
    )
