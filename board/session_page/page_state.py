"""What the session page shows around the transcript. The first load and the socket share it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from board.llm.errors import ErrorKind
from board.llm.interface import FACILITATOR
from board.members import seating
from board.members.roster import TAYLOR, Member, roster
from board.models import Exchange, Mode, Session, TaylorState
from board.prompts import terms
from board.sessions import transcript
from board.streaming.events import TranscriptLine
from preferences.limits import LimitInForce

_MODEL_PAGE_ERRORS = (ErrorKind.AUTH, ErrorKind.BILLING, ErrorKind.MODEL)


@dataclass
class Card:
    member: Member
    seated: bool
    can_be_asked: bool
    #: Newest first.
    positions: list[TranscriptLine] = field(default_factory=list)
    speaking: bool = False

    def apply(self, line: TranscriptLine) -> None:
        self.speaking = line.speaking
        is_known = self.positions and line.number <= self.positions[0].number
        if line.stance and not (line.replaced or is_known):
            latest = transcript.changes_in([line, *self.positions])
            self.positions = latest[: transcript.RECENT_POSITIONS]


@dataclass
class PageState:
    session: Session
    exchange: Exchange | None
    cards: dict[str, Card]
    limits: Sequence[LimitInForce]
    insights: list[TranscriptLine]
    direct_after: int
    modes = Mode.choices

    @property
    def speaking(self) -> bool:
        return bool(self.exchange and self.exchange.running)

    @property
    def has_views(self) -> bool:
        return any(card.positions for card in self.cards.values())

    @property
    def model_needs_mending(self) -> bool:
        """Whether the last exchange failed in a way that this person can mend on the Model page."""
        kind = self.exchange and self.exchange.error_kind
        return kind in _MODEL_PAGE_ERRORS and self.session.owner.is_superuser

    @property
    def under_own_limits(self) -> bool:
        chairman = self.session.chairman
        return bool(chairman and chairman.user_id == self.session.owner_id)

    @property
    def just_unlocked(self) -> bool:
        """Whether the exchange just past was the last in which Mary kept the floor."""
        return 0 < self.direct_after == _exchanges_over(self.exchange) and not self.session.mode

    def apply(self, line: TranscriptLine) -> Card | None:
        if card := self.cards.get(line.speaker):
            card.apply(line)
        return card

    def still_fits(self, session: Session, exchange: Exchange | None) -> bool:
        """Whether the Overview would be the same if it were loaded again, as it mostly would."""
        has_custom_member = not roster().keys() >= set(session.seats)
        same = self._basis(session, exchange) == self._basis(self.session, self.exchange)
        return same and not has_custom_member

    def _basis(self, session: Session, exchange: Exchange | None) -> object:
        unlocked = _exchanges_over(exchange) >= self.direct_after
        own = (session.seats, session.taylor, session.mode, session.private_from)
        revisions = (session.pins_revision, session.transcript_revision)
        return own, revisions, unlocked, terms.version_of(session)


def _exchanges_over(last: Exchange | None) -> int:
    return last.number - last.running if last else 0


def load_page_state(
    session: Session, exchange: Exchange | None, before: PageState | None = None
) -> PageState:
    """`before` saves reading positions again, for a watcher that has seen every speech since."""
    members = list(seating.board_of(session).seated)
    if session.taylor != TaylorState.IN:
        members.append(roster()[TAYLOR])
    in_force = terms.terms_for(session)
    cards = {}
    for member in members:
        known = before.cards.get(member.key) if before else None
        seated = member.key != TAYLOR or session.taylor == TaylorState.IN
        unlocked = _exchanges_over(exchange) >= in_force.direct_after or member.opt_in
        cards[member.key] = Card(
            member,
            seated,
            can_be_asked=seated and unlocked and member.key != FACILITATOR,
            positions=known.positions if known else transcript.positions_of(session, member.key),
            speaking=bool(known and known.speaking),
        )
    insights = transcript.insights(session) if session.pins_revision else []
    return PageState(session, exchange, cards, in_force.limits, insights, in_force.direct_after)
