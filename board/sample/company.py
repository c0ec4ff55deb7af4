"""Making and removing a person's sample company."""

from itertools import count

from django.db import transaction

from board.documents.pack import remove_document
from board.models import Session
from board.models.documents import Document
from board.sample import story
from board.sessions.services import delete_session
from preferences.accounts import access, chairmen
from preferences.accounts import services as accounts
from preferences.errors import Missing
from preferences.models import Actor, Decision, Role, User
from preferences.ventures import services as ventures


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


def open_sample(*, user: User) -> tuple[User, bool]:
    """The sample's account, and whether this call made it. A person has at most one."""
    account, made = _found(user)
    if made:
        story.add_plan(account.chairman)  # Reading a file can queue, so no lock is held for it.
    return account, made


@transaction.atomic
def _found(user: User) -> tuple[User, bool]:
    owner = access.chairman_of(owner_of(user)).lock()
    if existing := sample_of(user):
        return existing, False
    names = (f"{owner.user.username[:130]} (sample{f' {n}' * (n > 1)})" for n in count(1))
    name = next(name for name in names if accounts.find_account(name) is None)
    account = accounts.create_account(name=name, role=Role.CHAIRMAN)
    account.sample_of, account.is_superuser = owner.user, False
    account.save()
    chairmen.update_chairman(
        by=Actor(account),
        currency=owner.currency,
        number_format=owner.number_format,
        time_zone=owner.time_zone,
    )
    story.tell(account.chairman)
    return account, True


@transaction.atomic
def remove_sample(*, user: User) -> None:
    """Its ledger cannot be deleted, so its ventures are archived and its account is closed."""
    access.chairman_of(owner_of(user)).lock()
    account = sample_of(user)
    if account is None:
        raise Missing("You have no sample company.")
    for venture in account.chairman.ventures.all():
        for document in Document.objects.filter(venture=venture):
            remove_document(document=document, by=account)
        ventures.set_archived(venture=venture, archived=True, by=Actor(account))
    for session in Session.objects.filter(owner=account):
        delete_session(session=session)
    account.is_active = False
    account.save(update_fields=["is_active"])
