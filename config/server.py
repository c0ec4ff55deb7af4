"""daphne, with a cap on request bodies and a shutdown that lets running work finish."""

import asyncio
import gc
import json
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

if sys.platform != "win32":
    import uvloop

    # daphne makes its event loop when it is imported, so this comes first.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server, twisted_loop
from django.urls import get_resolver
from twisted.internet import reactor

from config.web.connections import TimedChannel, WaitingConnections, raise_file_limit

#: For a request's headers, and for each pause in its body.
REQUEST_SECONDS = 60
# A request gives up the interpreter at every row that it reads, and then waits this long for a
# busy thread. At Python's own 5 ms, one long import would slow everyone else to a crawl.
_SWITCH_SECONDS = 0.0005
MEGABYTE = 1024 * 1024
SOCKET_FRAME_BYTES = 128 * 1024
JSON_CAP = (MEGABYTE, "A request can be at most 1 MB.")
# The spare megabyte is for the form around the file, whose own size the view checks.
UPLOAD_CAP = (26 * MEGABYTE, "An upload can be at most 25 MB.")


def _tune_garbage_collector() -> None:
    # All that is loaded by now lives for ever, so the collector need not keep walking it.
    gc.collect()
    gc.freeze()
    # The middle generation is kept small, since every stream stands still while it is walked.
    gc.set_threshold(5_000, 2, 40)


class CappedRequest(WebRequest):  # type: ignore[misc]
    """Twisted would hold any body, and parse a form in memory, before Django could refuse it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)
        self._received = 0

    def gotLength(self, length: int | None) -> None:
        is_upload = (self.getHeader("content-type") or "").lower().startswith("multipart/")
        self._cap, self._refusal = UPLOAD_CAP if is_upload else JSON_CAP
        super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        # The excess is read and dropped: a client that is cut off mid-body never sees the reason.
        self._received += len(data)
        if self._received <= self._cap:
            super().handleContentChunk(data)

    def process(self) -> Any:
        if self._received <= self._cap:
            return super().process()
        self.server.protocol_disconnected(self)
        self.setResponseCode(413)
        self.setHeader("content-type", "application/json")
        self.write(json.dumps({"success": False, "error": self._refusal}).encode())
        return self.finish()


class CappedFactory(HTTPFactory):  # type: ignore[misc]
    def __init__(self, server: Any) -> None:
        super().__init__(server)
        self.protocol = partial(TimedChannel, WaitingConnections(files=raise_file_limit()))
        self.timeOut = REQUEST_SECONDS

    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = CappedRequest
        return protocol


class Backpressure:
    """Twisted pauses this while a peer is not reading, and resumes it when the peer catches up."""

    def __init__(self) -> None:
        self.writable = asyncio.Event()
        self.writable.set()

    def pauseProducing(self) -> None:
        self.writable.clear()

    def resumeProducing(self) -> None:
        self.writable.set()

    stopProducing = resumeProducing


def _send_now(protocol: Any, text: str) -> None:
    # Past autobahn, which formats a coloured log line for each frame that it builds or sends.
    frame = protocol.factory.prepareMessage(text.encode()).payloadHybi
    transport = protocol.transport
    # Twisted would only queue it, and write on its next turn. It still does with what is left.
    is_idle = transport.connected and transport not in reactor.getWriters()  # type: ignore[misc]
    written = transport.writeSomeData(frame) if is_idle else 0
    transport.write(frame[written:] if isinstance(written, int) else frame)


class BoardroomServer(Server):  # type: ignore[misc]
    """Serves on a socket that is already bound. A second signal stops it without waiting."""

    def __init__(
        self,
        application: Any,
        listener: socket.socket,
        *,
        started: Callable[[], Awaitable[None]],
        drain: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__(
            application,
            endpoints=["bound"],
            signal_handlers=False,
            ready_callable=self._listen,
            websocket_max_message_size=SOCKET_FRAME_BYTES,
            websocket_max_frame_size=SOCKET_FRAME_BYTES,
            server_name="Boardroom",
        )
        # daphne insists on an endpoint, but would bind it itself and only log a failure.
        self.endpoints: list[str] = []
        self._listener = listener
        self._started = started
        self._drain = drain
        self._closing: asyncio.Task[None] | None = None

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """daphne buffers without limit for a socket that is not read. Here the sender waits."""
        details = self.connections.get(protocol, {})
        if message["type"] == "websocket.accept" and "disconnected" not in details:
            details["backpressure"] = Backpressure()
            protocol.transport.unregisterProducer()
            protocol.transport.registerProducer(details["backpressure"], streaming=True)
        elif message["type"] == "websocket.send" and "backpressure" in details:
            await details["backpressure"].writable.wait()
            # A peer may have said goodbye, and not yet hung up.
            if protocol.state == protocol.STATE_OPEN and "disconnected" not in details:
                _send_now(protocol, message["text"])
            return
        await super().handle_reply(protocol, message)

    def _listen(self) -> None:
        get_resolver().reverse_dict  # noqa: B018 (this imports every view)
        _tune_garbage_collector()
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._listener.setblocking(False)
        self._port = reactor.adoptStreamPort(
            self._listener.fileno(), self._listener.family, CappedFactory(self)
        )
        self._listener.close()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: twisted_loop.call_soon_threadsafe(self._signalled))
        self._starting = asyncio.ensure_future(self._started(), loop=twisted_loop)

    def _signalled(self) -> None:
        if self._closing:
            self._closing.cancel()
        else:
            self._closing = twisted_loop.create_task(self._close())

    async def _close(self) -> None:
        self._port.stopListening()
        try:
            await self._drain()
        finally:
            self.stop()
