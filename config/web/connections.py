"""Keeps connections that never finish a request from using up the process's open files."""

import logging
import sys
import time
from typing import Any

from twisted.web.http import HTTPChannel

logger = logging.getLogger(__name__)

#: The most that macOS grants, and ten times the usual soft limit on Linux.
WANTED_FILES = 10_240
MOST_WAITING = 1000
_WARNING_SECONDS = 60


def raise_file_limit() -> int:
    """Returns how many files the process may now have open."""
    if sys.platform == "win32":
        return 512  # What select() can watch there.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_FILES)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


class WaitingConnections:
    """Those that owe a request. When there are too many, the longest stalled is closed."""

    def __init__(self, *, files: int) -> None:
        # One can hold a second file for its body, and half are left for everything else.
        self._most = min(files // 4, MOST_WAITING)
        self._channels: dict[TimedChannel, None] = {}
        self._quiet_until = 0.0

    def add(self, channel: "TimedChannel") -> None:
        self.discard(channel)
        self._channels[channel] = None
        if len(self._channels) <= self._most:
            return
        oldest = next(iter(self._channels))
        self.discard(oldest)
        oldest.abort()
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _WARNING_SECONDS
            logger.warning(
                "Over %s connections are idle or stalled, so the oldest are closed", self._most
            )

    def discard(self, channel: "TimedChannel") -> None:
        self._channels.pop(channel, None)


class TimedChannel(HTTPChannel):
    """Twisted's timeout starts again with every byte. Here only a body's bytes earn more time."""

    def __init__(self, waiting: WaitingConnections) -> None:
        super().__init__()
        self._waiting = waiting
        self._in_body = False

    def abort(self) -> None:
        transport: Any = self.transport
        transport.abortConnection()

    def connectionMade(self) -> None:
        super().connectionMade()
        self._waiting.add(self)

    def resetTimeout(self) -> None:
        if self._in_body:
            super().resetTimeout()
            self._waiting.add(self)

    def allHeadersReceived(self) -> None:
        self._in_body = True
        self.resetTimeout()
        super().allHeadersReceived()

    def allContentReceived(self) -> None:
        self._in_body = False
        self._waiting.discard(self)
        super().allContentReceived()

    def requestDone(self, request: Any) -> None:
        self._waiting.add(self)
        super().requestDone(request)

    def connectionLost(self, reason: Any = None) -> None:
        self._waiting.discard(self)
        super().connectionLost(reason)
