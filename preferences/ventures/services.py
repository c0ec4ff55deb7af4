from django.db import IntegrityError, transaction
from django.utils import timezone

from preferences import ledger
from preferences.accounts import access
from preferences.base.text import bounded_text, required_line
from preferences.errors import Conflict, Missing, Refused
from preferences.models import Actor, Role, Stage, User, Venture


def create_venture(
    *, name: str, description: str = "", stage: Stage = Stage.IDEA, by: Actor
) -> Venture:
    venture = Venture(chairman=access.chairman_of(by.writer()))
    return _save(venture, name, description, stage)


@transaction.atomic
def update_venture(
    *,
    venture: Venture,
    name: str | None = None,
    description: str | None = None,
    stage: str | None = None,
    by: Actor,
) -> Venture:
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    venture.refresh_from_db(fields=["name"])
    former_name = venture.name
    _save(venture, name, description, stage)
    if venture.name != former_name:
        ledger.append(
            chairman=chairman,
            kind="venture_renamed",
            subject_id=venture.pk,
            content={"venture_name": venture.name},
            by=by,
        )
    return venture


def _save(
    venture: Venture, name: str | None, description: str | None, stage: str | None
) -> Venture:
    changes = {}
    if name is not None:
        changes["name"] = required_line(name, what="A venture's name", most=120)
    if description is not None:
        changes["description"] = bounded_text(
            description, what="A venture's description", most=2000
        )
    if stage is not None:
        if stage not in Stage.values:
            raise Refused(f"A venture's stage is one of {', '.join(Stage.values)}.")
        changes["stage"] = stage
    for field, value in changes.items():
        setattr(venture, field, value)
    try:
        with transaction.atomic():
            venture.save(update_fields=None if venture._state.adding else list(changes))
    except IntegrityError:
        raise Conflict(f"You already have a venture called {venture.name}.") from None
    return venture


@transaction.atomic
def set_archived(*, venture: Venture, archived: bool, by: Actor) -> None:
    """An archived venture takes no new decisions. Those that it has stay on record."""
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    venture.refresh_from_db(fields=["archived_at"])
    if archived == (venture.archived_at is not None):
        return
    venture.archived_at = timezone.now() if archived else None
    venture.save(update_fields=["archived_at"])
    ledger.append(
        chairman=chairman,
        kind="venture_archived" if archived else "venture_restored",
        subject_id=venture.pk,
        content={"venture_name": venture.name},
        by=by,
    )


def remove_teammate(*, venture: Venture, teammate_id: object, by: Actor) -> User:
    return _remove_person(venture, Role.TEAMMATE, teammate_id, by)


def remove_director(*, venture: Venture, director_id: object, by: Actor) -> User:
    """What they accepted, queried or signed off stays on record."""
    return _remove_person(venture, Role.DIRECTOR, director_id, by)


def _remove_person(venture: Venture, role: Role, user_id: object, by: Actor) -> User:
    access.owned_venture(by.writer(), venture.pk)
    people = venture.directors if role is Role.DIRECTOR else venture.teammates
    person = {str(user.pk): user for user in people.all()}.get(str(user_id))
    if person is None:
        raise Missing(f"{venture} has no such {role}.")
    people.remove(person)
    return person
