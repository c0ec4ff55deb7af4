"""What the session page shows around the transcript. The first load and the socket share it."""

from dataclasses import dataclass, field

from board import seating, terms, transcript
from board.feed.events import Line
from board.llm.interface import FACILITATOR
from board.members import TAYLOR, Member, roster
from board.models import Exchange, ExchangeStatus, Mode, Session, TaylorState
from preferences.limits import LimitInForce


@dataclass
class Card:
    member: Member
    seated: bool
    can_be_asked: bool
    #: Newest first.
    positions: list[Line] = field(default_factory=list)
    speaking: bool = False

    def hear(self, line: Line) -> None:
        self.speaking = line.speaking
        if line.stance and not (self.positions and line.number <= self.positions[0].number):
            latest = transcript.changes_in([line, *self.positions])
            self.positions = latest[: transcript.RECENT_POSITIONS]


@dataclass
class Room:
    session: Session
    exchange: Exchange | None
    cards: dict[str, Card]
    limits: list[LimitInForce]
    insights: list[Line]
    #: Whether the exchange just past was the last in which Mary kept the floor.
    just_unlocked: bool
    modes = Mode.choices

    @property
    def speaking(self) -> bool:
        return bool(self.exchange and self.exchange.status == ExchangeStatus.RUNNING)

    @property
    def has_views(self) -> bool:
        return any(card.positions for card in self.cards.values())

    def hear(self, line: Line) -> Card | None:
        if card := self.cards.get(line.speaker):
            card.hear(line)
        return card


def load_room(session: Session, exchange: Exchange | None, before: Room | None = None) -> Room:
    """`before` saves reading positions again, for a watcher that has heard every speech since."""
    members = list(seating.board_of(session).seated)
    if session.taylor != TaylorState.IN:
        members.append(roster()[TAYLOR])
    direct_after = terms.direct_after(session)
    over = exchange.number - (exchange.status == ExchangeStatus.RUNNING) if exchange else 0
    cards = {}
    for member in members:
        known = before.cards.get(member.key) if before else None
        seated = member.key != TAYLOR or session.taylor == TaylorState.IN
        unguarded = over >= direct_after or member.opt_in
        cards[member.key] = Card(
            member,
            seated,
            can_be_asked=seated and unguarded and member.key != FACILITATOR,
            positions=known.positions if known else transcript.positions_of(session, member.key),
            speaking=bool(known and known.speaking),
        )
    return Room(
        session,
        exchange,
        cards,
        terms.limits_for(session),
        transcript.insights(session),
        just_unlocked=0 < direct_after == over and not session.mode,
    )
