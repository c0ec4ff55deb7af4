"""Has the embedded model read a session's facts and talk while the user is still typing."""

from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from board.exchange.claim import pack_tokens
from board.jobs.background import DATABASE_DOWN, in_pool
from board.llm.current import borrow_model, model_status
from board.llm.interface import Conversation
from board.members import seating
from board.members.cues import read_cues
from board.models import Session
from board.plans.situation import situation_of
from board.prompts.briefing import brief
from board.prompts.pack import pack_for
from board.prompts.requests import talk_for


async def read_ahead(session_id: UUID) -> None:
    status = model_status()
    if not status.is_local or status.is_tiny:
        return
    with suppress(Session.DoesNotExist, *DATABASE_DOWN):
        async with borrow_model() as model:
            await model.warm(await in_pool(_talk_so_far, session_id, await model.context_tokens()))


def _talk_so_far(session_id: UUID, window: int) -> Conversation:
    session = Session.objects.get(pk=session_id)
    facts = situation_of(session).facts
    briefing = brief(session, seating.board_of(session), read_cues("", ()), facts)
    if session.venture:
        pack = pack_for(session.venture, "", tokens=pack_tokens(window))
        briefing = replace(briefing, documents=pack.whole)
    return talk_for(briefing)
