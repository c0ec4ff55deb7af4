"""Sending, retrying and stopping. Pages, the API and the terminal all come through here."""

import asyncio
import time
from collections.abc import Callable
from uuid import UUID

from board import access
from board.exchange.claim import claim_message, claim_retry
from board.exchange.run import STORE_SECONDS, Run
from board.exchange.store import Claim
from board.jobs.background import detached, in_pool
from board.llm.errors import ErrorKind, ModelError
from board.models import Exchange, ExchangeStatus
from board.prompts.requests import Briefing
from board.sessions import recovery
from board.streaming.hub import hub
from preferences.models import Actor

_runs: dict[UUID, Run] = {}


async def send_message(*, session_id: UUID, text: str, by: Actor) -> Run:
    """Returns once the message is stored. The run's `finished` waits for the board's reply."""
    return await _start(lambda: claim_message(session_id=session_id, text=text, by=by))


async def retry(*, session_id: UUID, by: Actor) -> Run:
    return await _start(lambda: claim_retry(session_id=session_id, by=by))


async def stop(*, session_id: UUID, by: Actor) -> None:
    """Returns once the session can take a message again, whichever process was speaking."""
    exchange = await in_pool(_request_stop, session_id, by)
    if exchange is None:
        return
    if run := _runs.get(session_id):
        run.stop()
    # Its holder sees the flag when it next stores. One that does not is taken for dead.
    deadline = time.monotonic() + 3 * STORE_SECONDS
    while time.monotonic() < deadline:
        await asyncio.sleep(0.05)
        if not await in_pool(exchange.if_held().exists):
            return
    await in_pool(recovery.abandon, exchange)


def _request_stop(session_id: UUID, by: Actor) -> Exchange | None:
    session = access.held_session(by, session_id)
    running = session.exchanges.filter(status=ExchangeStatus.RUNNING)
    running.update(stop_requested=True)
    return running.filter(stop_requested=True).first()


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


async def _start(claim: Callable[[], tuple[Claim, Briefing]]) -> Run:
    async def claim_and_run() -> Run:
        hub.attach()
        run = Run(*await in_pool(claim))
        run.claim.announce()  # Only now, so that the model is asked before any page is drawn.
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
