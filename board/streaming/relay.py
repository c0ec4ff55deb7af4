"""Passes hints between processes through Redis. While Redis is away, pages follow the database."""

import asyncio
import json
import logging
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from uuid import UUID

from redis import RedisError
from redis.asyncio import Redis

from board.jobs.background import PeriodicTask, spawn
from board.streaming import events
from board.streaming.events import Hint, MessageStored, SessionChanged, TextAppended, TranscriptLine

logger = logging.getLogger(__name__)

# The number is the version of the format, so that releases can run side by side.
CHANNEL = "boardroom:feed:1"
# These names are part of that format, whatever the classes are called.
_WIRE_NAMES = {TextAppended: "Grew", MessageStored: "Stored", SessionChanged: "Changed"}
_QUIET_SECONDS = 15


class Relay:
    def __init__(self, url: str, deliver: Callable[[UUID, Hint], None]) -> None:
        self._redis = Redis.from_url(url, socket_timeout=5, socket_connect_timeout=2)
        self._deliver = deliver
        self._sender = uuid.uuid4().hex.encode()
        self._outbox: deque[tuple[UUID, Hint]] = deque(maxlen=2000)
        self._sending = PeriodicTask(self._send_waiting, needed=lambda: self._outbox)
        self._listening: asyncio.Task[None] | None = None

    def send(self, session_id: UUID, hint: Hint) -> None:
        # An exchange's change holds model instances, so other processes are told to read it.
        sent = SessionChanged() if isinstance(hint, events.ExchangeChanged) else hint
        self._outbox.append((session_id, sent))
        self._sending.start(seconds=0)

    def start_listening(self) -> None:
        self._listening = self._listening or spawn(self._listen())

    async def _send_waiting(self) -> None:
        batch = [[key.hex, _WIRE_NAMES[type(hint)], asdict(hint)] for key, hint in self._outbox]
        self._outbox.clear()
        try:
            await self._redis.publish(CHANNEL, self._sender + json.dumps(batch).encode())
        except (RedisError, OSError):
            # Watchers read the rows meanwhile, so what could not be sent is not worth keeping.
            await asyncio.sleep(1)
            self._outbox.clear()

    async def _listen(self) -> None:
        reachable = True
        while True:
            try:
                async with self._redis.pubsub(ignore_subscribe_messages=True) as feed:
                    await feed.subscribe(CHANNEL)
                    reachable = True
                    while True:
                        if message := await feed.get_message(timeout=_QUIET_SECONDS):
                            self._receive(message)
                        else:
                            await feed.ping()
            except (RedisError, OSError) as error:
                if reachable:
                    logger.warning("Redis cannot be reached: %s", type(error).__name__)
                reachable = False
                await asyncio.sleep(1)

    def _receive(self, message: dict[str, bytes | str]) -> None:
        data = message["data"]
        if message["type"] != "message" or not isinstance(data, bytes):
            return
        if not data.startswith(self._sender):
            for session_id, kind, fields in json.loads(data[len(self._sender) :]):
                hint: Hint = SessionChanged()
                if kind == _WIRE_NAMES[TextAppended]:
                    hint = TextAppended(**fields)
                elif kind == _WIRE_NAMES[MessageStored]:
                    hint = MessageStored(TranscriptLine(**fields["line"]))
                self._deliver(UUID(session_id), hint)
