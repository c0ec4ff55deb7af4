"""Asking the model outside an exchange: counted, timed, and detached from any request."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from board.jobs import allowance
from board.jobs.background import DATABASE_DOWN, in_pool, spawn
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Event, Model, ModelStatus, Question, Shape, Usage
from board.models.proposals import Drafting, Vote

logger = logging.getLogger(__name__)

INTERRUPTED = "Boardroom was interrupted before the model had answered."


def new_lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BOARDROOM_LEASE_SECONDS)


@asynccontextmanager
async def leased(errand: Drafting | Vote) -> AsyncIterator[None]:
    """Renew the errand's lease until the block ends, and end the block if the lease is lost.

    If the process dies, the lease runs out.
    """
    row, lost = type(errand).objects.filter(pk=errand.pk), asyncio.timeout(None)

    def renew() -> int:
        held = row.filter(finished=False, lease_until__gt=timezone.now())
        return held.update(lease_until=new_lease())

    async def keep() -> None:
        while True:
            await asyncio.sleep(settings.BOARDROOM_LEASE_SECONDS / 4)
            with suppress(*DATABASE_DOWN):
                if not await in_pool(renew):
                    return lost.reschedule(0)

    keeper = spawn(keep())
    try:
        async with lost:
            yield
    except Exception:
        if not lost.expired():
            logger.exception("An errand for the model broke")  # No request is left to raise it to.
    finally:
        keeper.cancel()
        await in_pool(row.update, finished=True)


async def ready(model: Model) -> ModelStatus:
    """What to ask depends on which model it turns out to be."""
    async with _patience([]) as hear:
        return await model.ready(hear)


async def ask(
    model: Model, question: Question[Shape], *, user_id: UUID, purpose: str, among: int = 1
) -> Shape:
    """Raises `ModelError`, also when the day's tokens are spent or the model falls silent.

    `among` is how many are asked at once. A server that takes them in turn keeps the last waiting.
    """
    await in_pool(allowance.check_tokens, user_id)
    requests: list[Usage] = []
    try:
        async with _patience(requests, among) as hear:
            return await model.answer(question, hear)
    finally:
        await in_pool(
            allowance.record_requests, user_id=user_id, purpose=purpose, requests=requests
        )


@asynccontextmanager
async def _patience(requests: list[Usage], among: int = 1) -> AsyncIterator[Emit]:
    """Ends the block if the model falls silent, and collects its requests meanwhile."""
    seconds = settings.BOARDROOM_MODEL_PATIENCE * among
    silence = asyncio.timeout(seconds)

    def hear(event: Event) -> None:
        if isinstance(event, Usage):
            requests.append(event)
        elif not silence.expired():
            silence.reschedule(asyncio.get_running_loop().time() + seconds)

    try:
        async with silence:
            yield hear
    except TimeoutError:
        raise ModelError(ErrorKind.NETWORK, f"It was silent for {seconds} seconds.") from None
