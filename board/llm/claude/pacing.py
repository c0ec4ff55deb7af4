"""In a crowd each stream rests between reads, so that the work is done once for several tokens."""

import asyncio
import time

import aiohttp
import httpx2

# Each further crowd of streams adds a step to the rest.
_CROWD, _STEP_SECONDS, _MOST_STEPS = 10, 0.05, 4
_BACKLOG_BYTES = 8192
# A timer may fire this much before its beat.
_EARLY_SECONDS = 0.002


async def rest(reply: httpx2.Response, *, streams: int, last_read: int) -> None:
    """A stream that has fallen behind does not rest."""
    if streams < _CROWD or last_read >= _BACKLOG_BYTES:
        return
    # Tokens then wait in the kernel, and do not each wake the event loop.
    if transport := transport_of(reply):
        transport.pause_reading()
    try:
        # All wake on the same beat of the clock, which is cheaper than each in its own time.
        beat = min(streams // _CROWD, _MOST_STEPS) * _STEP_SECONDS
        await asyncio.sleep(beat - (time.monotonic() + _EARLY_SECONDS) % beat + _EARLY_SECONDS)
    finally:
        if transport and not transport.is_closing():
            transport.resume_reading()


def transport_of(reply: httpx2.Response) -> asyncio.Transport | None:
    """These are the SDK's private names, which a test guards. Without them a rest saves less."""
    stream: object = reply.stream
    while inner := getattr(stream, "_stream", None) or getattr(stream, "_body", None):
        stream = inner
    response: aiohttp.ClientResponse | None = getattr(stream, "_aiohttp_response", None)
    return response.connection.transport if response and response.connection else None
