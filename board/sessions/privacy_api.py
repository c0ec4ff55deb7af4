from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from board.sessions import privacy
from preferences.accounts.access import person
from preferences.base.schemas import Success
from preferences.errors import Refused

router = Router(tags=["conversations"])


class ConversationsOut(Schema):
    format: str
    version: int
    account: str
    exported_at: str
    sessions: list[dict[str, Any]]


class ErasedOut(Success):
    erased: int


@router.get("/conversations", response=ConversationsOut)
def export_conversations(request: HttpRequest) -> dict[str, Any]:
    return privacy.export_conversations(person(request))


@router.delete("/conversations", response=ErasedOut)
def erase_conversations(request: HttpRequest, confirm: bool = False) -> ErasedOut:
    """Every session of yours, with its notes. Proposals, decisions and documents stay."""
    if not confirm:
        raise Refused("This erases every session of yours for good. Add ?confirm=true.")
    return ErasedOut(erased=privacy.erase_conversations(user=person(request)))
