"""One attempt at an exchange, as a task of the server's."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from django.conf import settings

from board.exchange import store
from board.exchange.batch_writer import batch_writer
from board.exchange.claim import add_documents, tell
from board.exchange.model_checks import CheckTool, label_amounts
from board.exchange.recorder import Recorder
from board.exchange.window import fitted_talk
from board.jobs import lease
from board.jobs.background import DATABASE_DOWN, in_pool, spawn
from board.jobs.model_calls import use_model
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Model
from board.models import ExchangeStatus
from board.plans.stored import last_users_check
from board.prompts.requests import Briefing
from board.streaming.events import TranscriptLine

logger = logging.getLogger(__name__)

STORE_SECONDS = 1.0


def _until_next_store() -> float:
    """Stores fall on the clock's own seconds, so that all exchanges share one transaction."""
    wait = STORE_SECONDS - time.monotonic() % STORE_SECONDS
    # A timer may fire a moment early, which must not bring on a second store straight away.
    return wait if wait > 0.05 else wait + STORE_SECONDS


class Run:
    """Two tasks: one listens to the model, and the other stores what was said.

    Stopping cancels only the first, so whatever was said before it is still stored.
    """

    def __init__(self, claim: store.Claim, briefing: Briefing) -> None:
        self.claim = claim
        self.ending = store.Ending()
        cut_off = partial(self.stop, ModelError(ErrorKind.CUT_OFF))
        self._recorder = Recorder(claim, briefing.board.seated, self.ending, on_overrun=cut_off)
        self._talking = spawn(self._talk(briefing))
        self._talking.add_done_callback(lambda _: self._recorder.urgent.set())
        self._stopped_by: ModelError | None = None
        self.task = spawn(self._store_until_done())

    def stop(self, error: ModelError | None = None) -> None:
        """With no error, this is the user's own Stop."""
        if not self._talking.cancelling():
            self._stopped_by = error
            self._talking.cancel()

    async def finished(self) -> None:
        await asyncio.shield(self.task)

    async def _talk(self, briefing: Briefing) -> None:
        recorder = self._recorder
        session = self.claim.session
        async with use_model(user_id=session.owner_id, on_event=recorder.record) as (model, emit):
            if briefing.plan_is_unsettled:
                briefing = await self._with_labels(briefing, model, emit)
            briefing = replace(
                briefing, tools=(CheckTool(self.claim, briefing.board, recorder).tool,)
            )
            if briefing.has_documents:
                window = await model.context_tokens()
                briefing = await in_pool(add_documents, self.claim, briefing, window)
            save_summary = partial(store.store_summary, self.claim)
            talk = await fitted_talk(briefing, model, emit, save_summary)
            recorder.purpose = "exchange"
            while True:
                try:
                    return await model.discuss(talk, emit)
                except ModelError as error:
                    # Sizes are only estimates, so the server has the last word on what fits.
                    can_shorten = len(talk.turns) > 1 and not recorder.has_spoken
                    if error.kind != ErrorKind.TOO_LONG or not can_shorten:
                        raise
                    talk = replace(talk, turns=talk.turns[len(talk.turns) // 2 :])

    async def _with_labels(self, briefing: Briefing, model: Model, emit: Emit) -> Briefing:
        self._recorder.purpose = "labels"
        check = await in_pool(last_users_check, self.claim.session)
        check = check and await label_amounts(check, briefing.turns[-1].text, model, emit)
        self._recorder.purpose = "summary"
        return await in_pool(tell, self.claim, briefing, check) if check else briefing

    async def _store_until_done(self) -> None:
        with lease.renewing(self.claim.exchange, on_lost=self.stop):
            while not self._talking.done():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_until_next_store()):
                        await self._recorder.urgent.wait()
                self._recorder.urgent.clear()
                if not self._talking.done():
                    await self._store()
        self._recorder.cut_short()
        await self._finish()

    async def _store(self) -> None:
        try:
            stored = await batch_writer.write(self._recorder.pending_write())
        except DATABASE_DOWN as error:
            logger.warning("An exchange could not be stored yet: %s", error)
        except Exception:
            logger.exception("An exchange could not be stored")
            self.stop(ModelError(ErrorKind.INTERRUPTED))
        else:
            if stored is None:
                self.stop()
            else:
                self._recorder.announce(stored)

    async def _finish(self) -> None:
        ending = self.ending
        lines = self._recorder.unstored()
        error = self._stopped_by if self._talking.cancelled() else self._talking.exception()
        if error and not isinstance(error, ModelError):
            logger.error("An exchange broke", exc_info=error)
            error = ModelError(ErrorKind.INTERRUPTED)
        if isinstance(error, ModelError):
            ending.status = ExchangeStatus.FAILED
            ending.error = error
        elif self._talking.cancelled():
            ending.status = ExchangeStatus.STOPPED
        if not await self._store_end(lines) and ending.status == ExchangeStatus.COMPLETE:
            ending.status = ExchangeStatus.FAILED
            ending.error = ModelError(ErrorKind.INTERRUPTED)

    async def _store_end(self, lines: list[TranscriptLine]) -> bool:
        last_number = self._recorder.last_number
        # Outwait a database that is restarting. If it stays away, the lease lapses instead.
        for _ in range(4 * settings.BOARDROOM_LEASE_SECONDS):
            with suppress(*DATABASE_DOWN):
                return await in_pool(
                    store.finish, self.claim, lines, self.ending, after=last_number
                )
            await asyncio.sleep(0.5)
        logger.error("An exchange's end could not be stored")
        return False
