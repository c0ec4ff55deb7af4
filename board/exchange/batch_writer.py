"""Stores every running exchange's words together, since each commit waits for the disk."""

import asyncio

from board.exchange.store import PendingWrite, write_batch
from board.jobs.background import DATABASE_DOWN, PeriodicTask, in_pool
from board.streaming.events import TranscriptLine

Batch = dict[PendingWrite, asyncio.Future[list[TranscriptLine] | None]]


class BatchWriter:
    def __init__(self) -> None:
        self._waiting: Batch = {}
        self._writer = PeriodicTask(self._write_waiting, needed=lambda: self._waiting)

    async def write(self, pending: PendingWrite) -> list[TranscriptLine] | None:
        """Returns the lines as stored. None means Stop, or that the lease is lost."""
        self._waiting[pending] = asyncio.get_running_loop().create_future()
        self._writer.start(seconds=0)
        return await asyncio.shield(self._waiting[pending])

    async def _write_waiting(self) -> None:
        batch = self._waiting
        self._waiting = {}
        await self._write(batch)

    async def _write(self, batch: Batch) -> None:
        try:
            stored = await in_pool(write_batch, list(batch))
        except Exception as error:  # noqa: BLE001 (it is raised again in whoever is waiting)
            # One exchange's fault must not end the others, so each is tried again by itself.
            for pending, result in batch.items():
                if len(batch) > 1 and not isinstance(error, DATABASE_DOWN):
                    await self._write({pending: result})
                else:
                    result.set_exception(error)
        else:
            for pending, result in batch.items():
                result.set_result(stored.get(pending))


batch_writer = BatchWriter()
