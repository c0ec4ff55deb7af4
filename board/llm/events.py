"""Reads a stream of server-sent events, a frame's worth at a time."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from functools import lru_cache

from board.llm.reply import StreamedReply

#: Words wait at most this long, so that parsing and sending are done once for several tokens.
FRAME_SECONDS = 0.036
_BACKLOG_BYTES = 8192
# A timer may fire this much before its time.
_EARLY_SECONDS = 0.002


async def read_in_frames(
    chunks: AsyncIterator[bytes], feed: Callable[[bytes], None], reply: StreamedReply
) -> None:
    """The first word never waits, nor the end, nor a stream that has fallen behind."""
    async for chunk in chunks:
        try:
            feed(chunk)
        finally:  # The words before an error still count.
            reply.flush()
        is_speaking = reply.usage.first_word_ms is not None and not reply.ended
        if is_speaking and len(chunk) < _BACKLOG_BYTES:
            number = int((time.monotonic() + _EARLY_SECONDS) / FRAME_SECONDS) + 1
            await _beat(asyncio.get_running_loop(), number).wait()


@lru_cache(maxsize=1)
def _beat(loop: asyncio.AbstractEventLoop, number: int) -> asyncio.Event:
    """Every stream wakes on the same beat of the clock, which is cheaper than one by one."""
    beat = asyncio.Event()
    loop.call_later(number * FRAME_SECONDS - time.monotonic(), beat.set)
    return beat


class DataLines:
    """Both APIs put an event's data on one line, so comments and event names are skipped."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, chunk: bytes) -> list[str]:
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [line[5:].decode(errors="replace") for line in lines if line.startswith(b"data:")]
