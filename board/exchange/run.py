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
from board.exchange.claim import add_documents
from board.exchange.recorder import Recorder
from board.exchange.window import fitted_talk
from board.jobs import allowance
from board.jobs.background import DATABASE_DOWN, in_pool, spawn
from board.llm.current import borrow_model
from board.llm.errors import ErrorKind, ModelError
from board.models import ExchangeStatus
from board.prompts.requests import Briefing

logger = logging.getLogger(__name__)

STORE_SECONDS = 1.0


def _until_next_store() -> float:
    """Stores fall on the clock's own seconds, so that all exchanges share one transaction."""
    wait = STORE_SECONDS - time.monotonic() % STORE_SECONDS
    # A timer may fire a moment early, which must not bring on a second store straight away.
    return wait if wait > 0.05 else wait + STORE_SECONDS


class Run:
    """Two tasks: one listens to the model, and this one stores what it hears and can end it."""

    def __init__(self, claim: store.Claim, briefing: Briefing) -> None:
        self.claim = claim
        self._recorder = Recorder(claim, {each.key: each for each in briefing.board.seated})
        self._talking = spawn(self._talk(briefing))
        self._talking.add_done_callback(lambda _: self._recorder.urgent.set())
        self._cut_by: ModelError | None = None
        self._renewed_at = time.monotonic()
        self.task = spawn(self._keep())

    @property
    def ending(self) -> store.Ending:
        return self._recorder.ending

    def stop(self, error: ModelError | None = None) -> None:
        """With no error, this is the user's own Stop."""
        if not self._talking.cancelling():
            self._cut_by = error
            self._talking.cancel()

    async def _talk(self, briefing: Briefing) -> None:
        recorder = self._recorder
        if settings.BOARDROOM_DAILY_TOKENS:
            await in_pool(allowance.check_tokens, self.claim.session.owner_id)
        async with borrow_model() as model:
            if self.claim.session.venture:
                window = await model.context_tokens()
                briefing = await in_pool(add_documents, self.claim, briefing, window)
            talk = await fitted_talk(
                briefing,
                model,
                partial(recorder.hear, purpose="summary"),
                lambda summary, through: in_pool(store.store_summary, self.claim, summary, through),
            )
            while True:
                try:
                    return await model.discuss(talk, recorder.hear)
                except ModelError as error:
                    # Sizes are only estimates, so the server has the last word on what fits.
                    can_shorten = len(talk.turns) > 1 and not recorder.has_spoken
                    if error.kind != ErrorKind.TOO_LONG or not can_shorten:
                        raise
                    talk = replace(talk, turns=talk.turns[len(talk.turns) // 2 :])

    async def _keep(self) -> None:
        recorder, patience = self._recorder, settings.BOARDROOM_MODEL_PATIENCE
        while not self._talking.done():
            with suppress(TimeoutError):
                async with asyncio.timeout(_until_next_store()):
                    await recorder.urgent.wait()
            recorder.urgent.clear()
            if time.monotonic() - recorder.heard_at > patience:
                self.stop(ModelError(ErrorKind.NETWORK, f"It was silent for {patience} seconds."))
            if not self._talking.done():
                await self._store()
        recorder.cut_short()
        await self._finish()

    async def _store(self) -> None:
        now = time.monotonic()
        due = now - self._renewed_at > settings.BOARDROOM_LEASE_SECONDS / 8
        try:
            stored = await batch_writer.write(self._recorder.progress(lease_is_due=due))
        except DATABASE_DOWN as error:
            logger.warning("An exchange could not be stored yet: %s", type(error).__name__)
            return
        except Exception:
            logger.exception("An exchange could not be stored")
            self.stop(ModelError(ErrorKind.INTERRUPTED))
            return
        if stored is None:
            self.stop()
        else:
            self._renewed_at = now if due else self._renewed_at
            self._recorder.announce(stored)

    async def _finish(self) -> None:
        ending, lines = self._recorder.ending, self._recorder.unstored()
        error = self._cut_by if self._talking.cancelled() else self._talking.exception()
        if error and not isinstance(error, ModelError):
            logger.error("An exchange broke", exc_info=error)
            error = ModelError(ErrorKind.INTERRUPTED)
        if isinstance(error, ModelError):
            ending.status, ending.error = ExchangeStatus.FAILED, error
        elif self._talking.cancelled():
            ending.status = ExchangeStatus.STOPPED
        # Outwait a database that is restarting. If it stays away, the lease lapses instead.
        for _ in range(4 * settings.BOARDROOM_LEASE_SECONDS):
            with suppress(*DATABASE_DOWN):
                return await in_pool(
                    store.finish, self.claim, lines, ending, after=self._recorder.last_number
                )
            await asyncio.sleep(0.5)
        logger.error("An exchange's end could not be stored")
        return None
