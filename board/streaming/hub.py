"""Hands hints straight to listeners in this process, and to the relay for other processes."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef

from board.jobs.background import PeriodicTask, in_pool
from board.models import Exchange, ExchangeStatus, Session
from board.streaming.events import Hint, SessionChanged

if TYPE_CHECKING:
    from board.streaming.relay import Relay

MOST_WAITING = 100


class Listener:
    def __init__(self) -> None:
        self.hints: deque[Hint] = deque()
        self.woken = asyncio.Event()
        #: The session's revision when this listener last read the database.
        self.revision = -1

    def notify(self, hint: Hint) -> None:
        """A listener that is far behind drops what it missed, and catches up from the rows."""
        if len(self.hints) >= MOST_WAITING:
            self.hints.clear()
            self.hints.append(SessionChanged())
        self.hints.append(hint)
        self.woken.set()


class Hub:
    def __init__(self) -> None:
        self._listeners: dict[UUID, set[Listener]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._relay: Relay | None = None
        self._poller = PeriodicTask(self._poll, needed=lambda: self._listeners)
        #: Sessions whose exchange runs in this process, so that no hint of theirs can be lost.
        self.speaking_here: set[UUID] = set()

    @property
    def listener_count(self) -> int:
        return sum(map(len, self._listeners.values()))

    def attach(self) -> None:
        """Tie the hub to the running event loop."""
        if (loop := asyncio.get_running_loop()) is not self._loop:
            self._loop = loop
            self._relay = None
            if settings.REDIS_URL:
                from board.streaming.relay import Relay  # Only here, since redis is slow to load.

                self._relay = Relay(settings.REDIS_URL, self._deliver)

    @contextmanager
    def listen(self, session_id: UUID) -> Iterator[Listener]:
        self.attach()
        listener = Listener()
        others = self._listeners.setdefault(session_id, set())
        others.add(listener)
        self._poller.start(seconds=1)
        if self._relay:
            self._relay.start_listening()
        try:
            yield listener
        finally:
            others.remove(listener)
            if not others:
                del self._listeners[session_id]

    def publish(self, session_id: UUID, *hints: Hint) -> None:
        for hint in hints:
            self._deliver(session_id, hint)
            if self._relay:
                self._relay.send(session_id, hint)

    def publish_from_thread(self, session_id: UUID, *hints: Hint) -> None:
        """With no loop here, as in most commands, other processes find the change by polling."""
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.publish, session_id, *hints)

    def _deliver(self, session_id: UUID, hint: Hint) -> None:
        for listener in self._listeners.get(session_id, ()):
            listener.notify(hint)

    async def _poll(self) -> None:
        """A lost last hint leaves no gap to notice, so one query a second checks every session."""
        watched = list(self._listeners.keys() - self.speaking_here)
        revisions = await in_pool(_idle_revisions, watched) if watched else {}
        for session_id in watched:
            for listener in self._listeners.get(session_id, ()):
                if revisions.get(session_id) != listener.revision:
                    listener.notify(SessionChanged())


def _idle_revisions(session_ids: list[UUID]) -> dict[UUID, int]:
    running = Exchange.objects.filter(session=OuterRef("pk"), status=ExchangeStatus.RUNNING)
    idle = Session.objects.filter(~Exists(running), pk__in=session_ids)
    return dict(idle.values_list("pk", "revision"))


hub = Hub()
