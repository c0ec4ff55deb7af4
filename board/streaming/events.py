from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

from board.models import USER, Exchange, Message, MessageState, Session


@dataclass(frozen=True)
class TranscriptLine:
    """A message as it stands at one moment."""

    number: int
    speaker: str
    name: str
    role: str
    colour: str
    text: str
    state: str
    handoff_reason: str = ""
    stance: str = ""
    concern: str = ""
    disposition: str = ""
    changed_because: str = ""
    fell_back: bool = False
    points_to_help: bool = False
    pinned: bool = False
    replaced: bool = False
    quotations: Sequence[Mapping[str, str]] = ()
    figures: Sequence[Mapping[str, str]] = ()
    position_traced: bool = True

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(**{name: getattr(message, name) for name in LINE_FIELDS})

    @property
    def is_users(self) -> bool:
        return self.speaker == USER

    @property
    def speaking(self) -> bool:
        return self.state == MessageState.SPEAKING

    @property
    def complete(self) -> bool:
        return self.state == MessageState.COMPLETE


LINE_FIELDS = tuple(field.name for field in fields(TranscriptLine))


@dataclass(frozen=True)
class MessageStored:
    """A speech has begun or ended, and its row says the same."""

    line: TranscriptLine


@dataclass(frozen=True, slots=True)
class TextAppended:
    """More words of a speech. `offset` counts the characters before them."""

    number: int
    offset: int
    text: str


@dataclass(frozen=True)
class SessionChanged:
    """Look at the database again."""


@dataclass(frozen=True)
class ExchangeChanged:
    """An exchange has begun or ended in this process, which saves watchers here a read."""

    exchange: Exchange
    #: The number of the last message before this moment.
    after: int
    #: The session as the claim read it, when an exchange begins.
    session: Session | None = None


Hint = MessageStored | TextAppended | SessionChanged | ExchangeChanged
