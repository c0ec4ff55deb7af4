"""The board's tables, a module for each feature. Rules that span rows are in the features."""

from board.models import documents, proposals, reminders
from board.models.memory import MemorySetting, Note
from board.models.plans import PlanCheck
from board.models.seating import Colour, CustomMember, VentureBoard
from board.models.session import (
    USER,
    EventKind,
    Exchange,
    ExchangeStatus,
    Message,
    MessageState,
    Mode,
    Session,
    SessionEvent,
    TaylorState,
)
from board.models.usage import ExchangeStart, ModelRequest
