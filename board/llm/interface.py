"""What the board asks of a model, and the events that it gets back."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from board.llm.errors import ErrorKind, ModelError
from board.llm.scrubber import scrubbed
from board.llm.structured import match_case, objects_in

Json = dict[str, Any]
Shape = TypeVar("Shape", bound=BaseModel)

AmountRole = Literal["cost", "saving", "income", "offered", "background"]

FACILITATOR = "mary"


class Disposition(StrEnum):
    SUPPORTIVE = "supportive"
    CAUTIOUS = "cautious"
    OPPOSED = "opposed"
    NEUTRAL = "neutral"


@dataclass(frozen=True)
class MemberPosition:
    stance: str = ""
    concern: str = ""
    disposition: Disposition = Disposition.NEUTRAL
    changed_because: str = ""


def fold(name: str) -> str:
    """A name as it is compared: without case, spaces, punctuation or a leading "the"."""
    return "".join(filter(str.isalnum, name.casefold().strip().removeprefix("the ")))


@dataclass(frozen=True)
class Cast:
    seated: tuple[str, ...]
    #: From every folded key, name and alias to its key, for unseated members too.
    known: Mapping[str, str]

    def find(self, name: str) -> str | None:
        return self.known.get(fold(name))


@dataclass(frozen=True)
class Tool:
    """`required` and `optional` map each argument's name to its JSON schema."""

    name: str
    description: str
    #: Takes the arguments as the model wrote them, unchecked, and returns the result for it.
    handler: Callable[[Json, "Emit"], Awaitable[str]]
    required: Json = field(default_factory=dict)
    optional: Json = field(default_factory=dict)

    @property
    def schema(self) -> Json:
        properties = self.required | self.optional
        return {"type": "object", "properties": properties, "required": list(self.required)}


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json
    result: str = ""
    id: str = ""


@dataclass(frozen=True)
class PastSpeech:
    speaker: str
    name: str
    text: str
    handoff_reason: str
    position: MemberPosition


@dataclass(frozen=True)
class Fact:
    """A short, whole sentence that code wrote about the venture, or about a plan."""

    #: One of date, cash, runway, downside, trend, commitment, limit and unknown for the brief,
    #: or of plan, verdict, breach, room, left and payback for a check.
    topic: str
    text: str


@dataclass(frozen=True)
class Turn:
    """One exchange: the user's words, what code added to them, and the board's speeches."""

    number: int
    text: str
    reminder: str
    speeches: tuple[PastSpeech, ...] = ()
    #: Replayed to a hosted model before the speeches.
    tool_calls: tuple[ToolCall, ...] = ()
    #: What code found when it checked the plan in this message, if it held one.
    check_facts: tuple[Fact, ...] = ()
    #: "pass", "fail", "kill" or "incomplete", and empty with no check.
    check_verdict: str = ""


@dataclass(frozen=True)
class Persona:
    #: What the model and the transcript call them.
    key: str
    name: str
    role: str
    worldview: str
    bias: str
    voice: str


@dataclass(frozen=True)
class Setting:
    """What `system` and the reminder say, in parts, for a model that cannot read so much."""

    #: Those seated, with Mary first.
    members: tuple[Persona, ...]
    asked: tuple[Persona, ...] = ()
    #: "crisis", "too_early", "roundtable", Mary's mode when she is alone, or empty.
    occasion: str = ""
    venture: str = ""
    limits: tuple[str, ...] = ()
    manner: str = ""
    documents: str = ""
    passages: str = ""
    record: str = ""
    notes: str = ""
    summary: str = ""
    verdicts: str = ""


@dataclass(frozen=True)
class Conversation:
    """An exchange to answer. The last turn is the open one."""

    system: tuple[str, ...]
    turns: tuple[Turn, ...]
    cast: Cast
    setting: Setting
    #: The brief. A hosted model reads it in `system` and the reminders.
    facts: tuple[Fact, ...] = ()
    may_offer_taylor: bool = False
    seems_personal: bool = False
    modes: tuple[str, ...] = ()
    #: The caller's own. A hosted model that calls one is asked again, with the result.
    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class BallotOption:
    letter: str
    title: str
    verdict: str
    obstacles: tuple[str, ...]


@dataclass(frozen=True)
class BallotSubject:
    voter: Persona
    venture: str
    question: str
    success_test: str
    options: tuple[BallotOption, ...]
    facts: tuple[Fact, ...] = ()
    passages: str = ""


@dataclass(frozen=True)
class StatedFigure:
    name: str
    label: str
    #: What the founder may have given for it, likeliest first.
    values: tuple[float, ...]


@dataclass(frozen=True)
class DraftSubject:
    venture: str
    founders_words: str
    #: The members' latest stances.
    advice: tuple[str, ...]
    stated: tuple[StatedFigure, ...]
    criteria: tuple[str, ...]
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Question(Generic[Shape]):
    """A request whose reply must have one shape."""

    system: str
    text: str
    shape: type[Shape]
    max_tokens: int = 2000
    #: What `text` says, in parts, for a model that fills in `shape` better from sentences.
    subject: BallotSubject | DraftSubject | None = None

    @property
    def system_with_schema(self) -> str:
        """Not every server enforces a schema, so the model is told it and `read` checks it."""
        schema = json.dumps(self.shape.model_json_schema(), separators=(",", ":"))
        return f"{self.system}\n\nReply with one JSON object and nothing else. Its schema: {schema}"

    def read(self, reply: str) -> Shape:
        """Takes the last JSON object that fits, since a model may write a rough one first."""
        text = scrubbed(reply)
        schema = self.shape.model_json_schema()
        for found in reversed(list(objects_in(text))):
            with suppress(ValueError):
                return self.shape.model_validate(match_case(found, schema))
        detail = "What it sent was not in the form that was asked for." if text else ""
        raise ModelError(ErrorKind.EMPTY, detail)


# What comes back. A speech is one SpeechStarted, any TextDelta, then one SpeechFinished.


@dataclass(frozen=True)
class SpeechStarted:
    speaker: str
    handoff_reason: str
    fell_back: bool


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class SpeechFinished:
    complete: bool
    #: Repeated here, because a model may write it after the speech.
    handoff_reason: str
    position: MemberPosition
    note: str = ""


@dataclass(frozen=True)
class TaylorOffered:
    pass


@dataclass(frozen=True)
class ModeSwitched:
    mode: str


@dataclass(frozen=True)
class Heartbeat:
    """The model is loading or thinking: there is nothing to show, but it has not hung."""


@dataclass
class Usage:
    """What one request used. It is emitted when the request ends, even by failing."""

    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    first_word_ms: int | None = None
    stop_reason: str = ""
    fell_back: bool = False


Event = (
    SpeechStarted | TextDelta | SpeechFinished | TaylorOffered | ModeSwitched | Heartbeat | Usage
)
Emit = Callable[[Event], None]


@dataclass(frozen=True)
class ModelStatus:
    """What a page says about the model."""

    name: str
    is_local: bool
    is_tiny: bool = False
    #: What it is doing before it can speak, such as "Downloading".
    activity: str = ""
    percent: int | None = None
    note: str = ""
    problem: str = ""


class Model(Protocol):
    """Every method that asks the model raises `ModelError`, and closes its stream if cancelled."""

    def status(self) -> ModelStatus: ...

    def prepare(self) -> None:
        """Start getting ready, in the background. A hosted model has nothing to do."""
        return

    async def ready(self, emit: Emit) -> ModelStatus:
        """Wait until it can speak. A smaller model may have had to stand in."""
        return self.status()

    async def warm(self, conversation: Conversation) -> None:
        """Read ahead what the next exchange will start with. It downloads nothing.

        Here every turn of `conversation` is a finished one, and there may be none.
        """
        return

    async def label_amounts(
        self, text: str, amounts: Sequence[str], emit: Emit
    ) -> list[AmountRole] | None:
        """The role of each amount, as it is written in `text`. None if this model gives none."""
        return None

    def for_voter(self, key: str) -> "Model":
        """The model that casts this member's ballot."""
        return self

    async def context_tokens(self) -> int: ...

    def measure(self, conversation: Conversation) -> int:
        """Estimate the tokens of the largest request that `conversation` needs."""

    async def discuss(self, conversation: Conversation, emit: Emit) -> None: ...

    async def answer(self, question: Question[Shape], emit: Emit) -> Shape: ...

    async def close(self) -> None: ...
