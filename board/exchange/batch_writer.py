"""Stores every running exchange's words together, since each commit waits for the disk."""

import asyncio
from collections.abc import Sequence

from board.exchange import lease
from board.jobs.background import DATABASE_DOWN, in_pool, spawn
from board.streaming.events import Line

Stored = list[Line] | None


class Scribe:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[Stored], lease.Progress] = {}
        self._writing: asyncio.Task[None] | None = None

    async def store(self, progress: lease.Progress) -> Stored:
        """Returns the lines as stored. None means Stop, or that the lease is lost."""
        result: asyncio.Future[Stored] = asyncio.get_running_loop().create_future()
        self._waiting[result] = progress
        if self._writing is None or self._writing.done():
            self._writing = spawn(self._write_waiting())
        return await asyncio.shield(result)

    async def _write_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            await self._write(list(batch.items()))

    async def _write(self, batch: Sequence[tuple[asyncio.Future[Stored], lease.Progress]]) -> None:
        try:
            stored = await in_pool(lease.renew, [progress for _, progress in batch])
        except Exception as error:  # noqa: BLE001 (it is raised again in whoever is waiting)
            if len(batch) > 1 and not isinstance(error, DATABASE_DOWN):
                # One exchange's fault must not end the others.
                for each in batch:
                    await self._write([each])
            else:
                for result, _ in batch:
                    result.set_exception(error)
        else:
            for (result, _), lines in zip(batch, stored, strict=True):
                result.set_result(lines)


scribe = Scribe()
