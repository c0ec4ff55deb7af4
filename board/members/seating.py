"""Who sits on a board: the roster, members that users write, and a venture's default."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify
from pydantic import BaseModel

from board import access
from board.llm.interface import FACILITATOR, Cast, fold
from board.members.roster import DEFAULT_SEATS, TAYLOR, Member, cast_of, roster
from board.models import USER, Colour, CustomMember, Session, TaylorState, VentureBoard
from preferences.accounts.access import owned_venture
from preferences.base.queries import RepeatedQuery
from preferences.base.text import required_line
from preferences.errors import Conflict, Refused
from preferences.models import Actor, User, Venture

FEWEST_SEATS = 3
MOST_SEATS = 5


@dataclass(frozen=True)
class Board:
    seated: tuple[Member, ...]
    unseated: tuple[Member, ...]

    @property
    def cast(self) -> Cast:
        return cast_of(self.seated, self.unseated)


class MemberText(BaseModel):
    """What a person writes of a member, in the form or through the API."""

    name: str
    role: str
    worldview: str
    bias: str
    voice: str
    colour: Colour = Colour.TEAL


def as_member(written: CustomMember) -> Member:
    return Member(
        id=str(written.pk),
        key=written.key,
        name=written.name,
        role=written.role,
        colour=written.colour,
        worldview=written.worldview,
        bias=written.bias,
        voice=written.voice,
    )


def _written_by(user: User, venture: Venture | None) -> list[CustomMember]:
    """A person's own members, and those that the venture's chairman may have seated."""
    return _custom_members.objects(user.pk, venture.chairman.user_id if venture else user.pk)


@RepeatedQuery
def _custom_members(*owners: UUID) -> QuerySet[CustomMember]:
    return CustomMember.objects.filter(owner__in=owners).order_by("name")


def default_seats(venture: Venture | None) -> list[str]:
    saved = VentureBoard.objects.filter(venture=venture).first() if venture else None
    return list(saved.seats if saved else DEFAULT_SEATS)


def candidates(user: User, venture: Venture | None = None) -> list[Member]:
    """Those a person can seat. Of a chairman's own members, a teammate sees only the default's."""
    shared = default_seats(venture)
    written = [
        as_member(custom)
        for custom in _written_by(user, venture)
        if not custom.removed_at and (custom.owner_id == user.pk or str(custom.pk) in shared)
    ]
    return [*roster().values(), *written]


def board_of(session: Session) -> Board:
    written = _written_by(session.owner, session.venture)
    everyone = {**roster(), **{str(custom.pk): as_member(custom) for custom in written}}
    removed = {str(custom.pk) for custom in written if custom.removed_at}
    seats = [FACILITATOR] if session.mode else list(session.seats)
    if session.taylor == TaylorState.IN:
        seats.append(TAYLOR)
    seated = tuple(everyone[seat] for seat in seats if seat in everyone and seat not in removed)
    hidden = {str(custom.pk) for custom in written if custom.owner_id != session.owner_id}
    hidden -= set(session.seats)
    # A name that has been given again means its new bearer.
    in_use = {fold(member.name) for member in seated}
    hidden |= {seat for seat in removed if fold(everyone[seat].name) in in_use}
    unseated = (
        member for member in everyone.values() if member not in seated and member.id not in hidden
    )
    return Board(seated, tuple(unseated))


def checked_seats(user: User, venture: Venture | None, seats: Sequence[str]) -> list[str]:
    """Mary's seat, then the others in the order given."""
    allowed = {member.id: member for member in candidates(user, venture)}
    chosen = list(dict.fromkeys(seat for seat in seats if seat != FACILITATOR))
    if TAYLOR in chosen:
        raise Refused("Taylor takes no seat in advance. Bring her in from her card in a session.")
    if unknown := [seat for seat in chosen if seat not in allowed]:
        raise Refused(f"There is no member with the id {unknown[0]!r}.")
    if not FEWEST_SEATS <= len(chosen) <= MOST_SEATS:
        raise Refused(
            f"A board is Mary and {FEWEST_SEATS} to {MOST_SEATS} members, not {len(chosen)}."
        )
    if len({allowed[seat].key for seat in chosen}) < len(chosen):
        raise Refused("Two of those members share a name. Seat only one of them.")
    return [FACILITATOR, *chosen]


def save_default_board(*, venture_id: UUID, seats: Sequence[str], by: Actor) -> list[str]:
    venture = owned_venture(by.writer(), venture_id)
    checked = checked_seats(by.user, venture, seats)
    VentureBoard.objects.update_or_create(venture=venture, defaults={"seats": checked})
    return checked


def write_member(*, text: MemberText, by: Actor, member_id: UUID | None = None) -> CustomMember:
    """Add a member, or rewrite one. The key stays, so that their positions remain theirs."""
    owner = by.writer()
    member = access.custom_member_for(owner, member_id) if member_id else CustomMember(owner=owner)
    access.require_session_role(owner)
    for field in CustomMember._meta.fields:
        if field.name in MemberText.model_fields and field.max_length:
            value = getattr(text, field.name)
            what = f"A member's {field.name}"
            setattr(member, field.name, required_line(value, what=what, most=field.max_length))
    taken = {fold(name) for member in roster().values() for name in member.names} | {USER, "you"}
    others = CustomMember.objects.filter(owner=owner, removed_at=None).exclude(pk=member.pk)
    if fold(member.name) in taken | {fold(custom.name) for custom in others}:
        raise Conflict(f"The name {member.name} is taken. Choose another.")
    member.key = member.key or _new_key(member.name, owner)
    if not fold(member.key):
        raise Refused("A member's name needs at least one letter or digit.")
    try:
        with transaction.atomic():
            member.save()
    except IntegrityError:
        raise Conflict(f"Another member was once called {member.name}. Choose another.") from None
    return member


def _new_key(name: str, owner: User) -> str:
    """Speeches and positions go by key, so that of a removed member is never given again."""
    removed = CustomMember.objects.filter(owner=owner).exclude(removed_at=None)
    retired = set(removed.values_list("key", flat=True))
    key = slugify(name, allow_unicode=True)[:40]
    numbered = (f"{key[:34]}-{number}" for number in count(2))
    return next(free for free in chain([key], numbered) if free not in retired)


def remove_member(*, member_id: UUID, by: Actor) -> CustomMember:
    member = access.custom_member_for(by.writer(), member_id)
    member.removed_at = timezone.now()
    member.save(update_fields=["removed_at"])
    return member
