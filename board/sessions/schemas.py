"""A session's parts as JSON. The API, the terminal and exports share them."""

from uuid import UUID

from pydantic import BaseModel, ConfigDict

from board.llm.errors import ErrorKind
from board.llm.interface import Disposition
from board.models import ExchangeStatus


class Shape(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class MessageOut(Shape):
    number: int
    speaker: str
    name: str
    role: str
    text: str
    handoff_reason: str
    complete: bool
    pinned: bool
    points_to_help: bool
    quotations: list[dict[str, str]]


class PositionOut(Shape):
    number: int
    speaker: str
    name: str
    stance: str
    concern: str
    disposition: Disposition
    changed_because: str


class ErrorOut(Shape):
    kind: ErrorKind
    message: str


class ReplyOut(Shape):
    session_id: UUID
    status: ExchangeStatus
    error: ErrorOut | None
    messages: list[MessageOut]
