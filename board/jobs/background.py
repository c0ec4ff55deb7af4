"""Work that outlives a request, and the database calls that it makes."""

import asyncio
import contextvars
import logging
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection, transaction

logger = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

#: What a database that is busy or restarting raises. It is worth trying again.
DATABASE_DOWN = (OperationalError, InterfaceError)

_pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="board-db")
_turn = threading.Lock()
# Past this, the writer in front is itself held up, and SQLite's own patience takes over.
_TURN_SECONDS = 1
# The event loop holds tasks only weakly, so one that nobody awaits could be collected.
_tasks: set[asyncio.Task[Any]] = set()


async def in_pool(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Run ORM work on a small pool of its own, so that no task holds a connection as it waits."""

    def call() -> Result:
        try:
            return function(*args, **kwargs)
        finally:
            # PostgreSQL's goes back to its pool. SQLite's is nobody else's, and slow to reopen.
            if connection.vendor != "sqlite":
                connection.close()

    return await asyncio.get_running_loop().run_in_executor(_pool, call)


@contextmanager
def atomic_in_turn() -> Iterator[None]:
    """A transaction that queues behind the exchanges' others.

    SQLite has no queue: a writer that finds it busy sleeps for ever longer, and others pass it.
    """
    has_turn = connection.vendor == "sqlite" and _turn.acquire(timeout=_TURN_SECONDS)
    try:
        with transaction.atomic():
            yield
    finally:
        if has_turn:
            _turn.release()


def spawn(coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    """An empty context cuts the task loose from the request's thread, which is about to end."""
    task = asyncio.create_task(coroutine, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


async def detached(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Wait for work that must finish even if the caller is cancelled, as by a closed tab."""
    return await asyncio.shield(spawn(coroutine))


@dataclass
class PeriodicTask:
    """Once started, calls `check` at intervals for as long as `needed()` holds."""

    check: Callable[[], Coroutine[Any, Any, None]]
    needed: Callable[[], object]
    _task: asyncio.Task[None] | None = None

    def start(self, *, seconds: float) -> None:
        if self._task is None or self._task.done():
            self._task = spawn(self._run(seconds))

    async def _run(self, seconds: float) -> None:
        while self.needed():
            await asyncio.sleep(seconds)
            try:
                await self.check()
            except DATABASE_DOWN as error:
                logger.warning("A periodic check could not use the database: %s", error)
