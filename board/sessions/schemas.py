"""A session's parts as JSON. The API, the terminal and exports share them."""

from uuid import UUID

from pydantic import BaseModel, ConfigDict

from board.llm.errors import ErrorKind
from board.llm.interface import Disposition
from board.models import ExchangeStatus


class FromAttributes(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class MessageOut(FromAttributes):
    number: int
    speaker: str
    name: str
    role: str
    text: str
    handoff_reason: str
    complete: bool
    pinned: bool
    replaced: bool
    points_to_help: bool
    quotations: list[dict[str, str]]


class PositionOut(FromAttributes):
    number: int
    speaker: str
    name: str
    stance: str
    concern: str
    disposition: Disposition
    changed_because: str


class ErrorOut(FromAttributes):
    kind: ErrorKind
    message: str


class ReplyOut(FromAttributes):
    session_id: UUID
    status: ExchangeStatus
    error: ErrorOut | None
    messages: list[MessageOut]
