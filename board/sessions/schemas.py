"""A session's parts as JSON. The API, the terminal and exports share them."""

from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from board.llm.errors import ErrorKind
from board.llm.interface import Disposition
from board.models import ExchangeStatus
from board.plans.schemas import PlanCheckOut


class FromAttributes(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class TracedFigureOut(BaseModel):
    text: str
    status: Literal["traced", "unchecked"]
    source: str
    link: str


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
    figures: list[TracedFigureOut]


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
    checks: list[PlanCheckOut]
