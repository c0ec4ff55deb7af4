"""Sending, retrying and stopping. Pages, the API and the terminal all come through here."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from uuid import UUID

from board import access
from board.exchange import claim, store
from board.exchange.run import STORE_SECONDS, Run
from board.jobs.background import detached, in_pool
from board.llm.errors import ErrorKind, ModelError
from board.models import Exchange, ExchangeStatus
from board.prompts.requests import Briefing
from board.sessions import recovery
from board.streaming.hub import hub
from preferences.models import Actor

_runs: dict[UUID, Run] = {}


async def send_message(*, by: Actor, session_id: UUID, text: str) -> Run:
    """Returns once the message is stored. Await `finished` for the board's reply."""
    return await _start(partial(claim.claim_message, by=by, session_id=session_id, text=text))


async def retry(*, by: Actor, session_id: UUID) -> Run:
    return await _start(partial(claim.claim_retry, by=by, session_id=session_id))


async def finished(run: Run) -> None:
    await asyncio.shield(run.task)


async def stop(*, by: Actor, session_id: UUID) -> None:
    """Returns once the session can take a message again, whichever process was speaking."""
    await in_pool(access.session_for, by.writer(), session_id)
    exchange = await in_pool(store.request_stop, session_id)
    if exchange is None:
        return
    if run := _runs.get(session_id):
        run.stop()
    # Its holder sees the flag when it next stores. One that does not is taken for dead.
    deadline = time.monotonic() + 3 * STORE_SECONDS
    while time.monotonic() < deadline:
        await asyncio.sleep(0.05)
        if not await in_pool(_still_running, exchange):
            return
    await in_pool(recovery.abandon, exchange)


def running_count() -> int:
    return len(_runs)


async def drain(seconds: float) -> None:
    """Let running exchanges finish. Any that outlast the wait end as interrupted."""
    try:
        if _runs:
            await asyncio.wait([run.task for run in _runs.values()], timeout=seconds)
    finally:
        for run in _runs.values():
            run.stop(ModelError(ErrorKind.INTERRUPTED))
        if _runs:
            await asyncio.wait([run.task for run in _runs.values()], timeout=5)


async def _start(take: Callable[[], tuple[store.Claim, Briefing]]) -> Run:
    async def claim_and_run() -> Run:
        hub.attach()
        run = Run(*await in_pool(take))
        session_id = run.claim.session.pk
        _runs[session_id] = run
        hub.speaking_here.add(session_id)
        run.task.add_done_callback(lambda _: _forget(session_id, run))
        return run

    # A closed tab cancels its view, which must not leave a claim that nothing runs.
    return await detached(claim_and_run())


def _forget(session_id: UUID, run: Run) -> None:
    if _runs.get(session_id) is run:
        del _runs[session_id]
        hub.speaking_here.discard(session_id)


def _still_running(exchange: Exchange) -> bool:
    attempt = Exchange.objects.filter(pk=exchange.pk, attempt=exchange.attempt)
    return attempt.filter(status=ExchangeStatus.RUNNING).exists()
