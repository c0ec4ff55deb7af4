"""A job's use of the model: within the day's tokens, and ended if the model falls silent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from django.conf import settings

from board.jobs import allowance
from board.jobs.background import in_pool, spawn
from board.llm.current import borrow_model
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Event, Model, Usage


@asynccontextmanager
async def use_model(
    *, user_id: UUID, on_event: Emit, among: int = 1
) -> AsyncIterator[tuple[Model, Emit]]:
    """Gives the model, and the `emit` to call it with. Each event restarts the silence timer.

    `among` is how many are asked at once. A server that takes them in turn keeps the last waiting.
    """
    if most := settings.BOARDROOM_DAILY_TOKENS:
        await in_pool(allowance.check_tokens, user_id, most)
    loop = asyncio.get_running_loop()
    seconds = settings.BOARDROOM_MODEL_PATIENCE * among
    deadline = loop.time() + seconds
    silence = asyncio.timeout(None)

    def emit(event: Event) -> None:
        nonlocal deadline
        deadline = loop.time() + seconds
        on_event(event)

    async def watch() -> None:
        # Rescheduling the timeout at every word would cost more than this one late look.
        while (left := deadline - loop.time()) > 0:
            await asyncio.sleep(left)
        silence.reschedule(0)

    watcher = spawn(watch())
    try:
        async with silence, borrow_model() as model:
            yield model, emit
    except TimeoutError:
        if not silence.expired():
            raise
        raise ModelError(ErrorKind.NETWORK, f"It was silent for {seconds} seconds.") from None
    finally:
        watcher.cancel()


@asynccontextmanager
async def use_model_for(
    purpose: str, *, user_id: UUID, session_id: UUID | None, among: int = 1
) -> AsyncIterator[tuple[Model, Emit]]:
    """The same, for a job that shows no events. Its requests are recorded when the block ends."""
    events: list[Event] = []
    try:
        async with use_model(user_id=user_id, on_event=events.append, among=among) as borrowed:
            yield borrowed
    finally:
        used = [event for event in events if isinstance(event, Usage)]
        await in_pool(
            allowance.record_requests,
            user_id=user_id,
            session_id=session_id,
            purpose=purpose,
            requests=used,
        )
