"""A strict stand-in for the Claude API: it speaks the wire protocol on loopback, records every
request, and answers 400 to what the real service refuses."""

import json
import select
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.api_rules import Invalid, check_request

KEY = "sk-ant-stand-in-0123456789"


class Pause:
    """Put among a block's pieces, or between blocks, to hold the response open there."""

    def __init__(self):
        self.reached, self.released, self.hung_up = (threading.Event() for _ in range(3))

    def release(self):
        self.released.set()


@dataclass
class Block:
    start: dict
    delta: str
    pieces: list


def _cut(text, size=12):
    return [text[at : at + size] for at in range(0, len(text), size)]


def text(*pieces):
    return Block({"type": "text", "text": ""}, "text", list(pieces))


def thinking(thought):
    return Block({"type": "thinking", "thinking": "", "signature": ""}, "thinking", _cut(thought))


def raw_call(*pieces, name="switch_speaker"):
    return Block({"type": "tool_use", "name": name, "input": {}}, "input_json", list(pieces))


def tool(name, **fields):
    return raw_call(json.dumps(fields), name=name)


def speech(speaker, *words, floor="user", **fields):
    """A `switch_speaker` call. `words` are pieces of the speech, with any `Pause` among them."""
    head = {"speaker_key": speaker, "handoff_reason": fields.pop("reason", "a closer look")}
    tail = {"stance": f"{speaker} stance", "concern": "", "disposition": "neutral", **fields}
    said = [word if isinstance(word, Pause) else json.dumps(word)[1:-1] for word in words]
    return raw_call(
        *_cut(json.dumps(head | {"speech": ""})[:-2]),
        *said,
        *_cut('", ' + json.dumps(tail | {"floor": floor})[1:]),
    )


@dataclass
class Reply:
    blocks: tuple = ()
    stop_reason: str = ""
    #: An error type to send inside the stream after the blocks, the last of which stays open.
    error: str = ""
    #: Close the connection after the blocks, with no `message_stop`.
    breaks_off: bool = False


@dataclass
class Failure:
    status: int
    type: str
    message: str = "No."
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


@dataclass
class StandIn:
    """Answers with what `say` queued, then with `responder(request)`."""

    requests: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    queue: deque = field(default_factory=deque)
    pauses: list = field(default_factory=list)
    #: What /v1/models reports, or None for a server without that route.
    window: int | None = 200_000
    responder: object = None
    #: What each reply reports that it read, beyond 40 tokens from the cache.
    input_tokens: int = 100

    handler = None

    def __post_init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self.handler or Handler)
        self._server.stand_in = self
        self._server.daemon_threads = True
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def say(self, *blocks, **options):
        self.queue.append(Reply(blocks, **options))

    def answer(self, value):
        self.say(text(json.dumps(value)))

    def fail(self, *failure, times=1):
        self.queue.extend([Failure(*failure)] * times)

    def pause(self):
        self.pauses.append(Pause())
        return self.pauses[-1]

    def next_reply(self, request):
        if self.queue:
            return self.queue.popleft()
        return self.responder(request) if self.responder else Reply((speech("mary", "Go on."),))

    def reset(self):
        for pause in self.pauses:
            pause.release()
        refusals = list(self.refusals)
        for kept in (self.requests, self.refusals, self.queue, self.pauses):
            kept.clear()
        self.responder = None
        assert refusals == [], "The real API would have refused these requests"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()
        self.reset()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        window = self.server.stand_in.window
        name = self.path.rpartition("/")[2]
        if not window:
            return self._refuse(Failure(404, "not_found_error"))
        supported = {"supported": True}
        able = {"effort": supported | {"low": supported}, "structured_outputs": supported}
        facts = {"id": name, "max_input_tokens": window, "max_tokens": 64_000, "capabilities": able}
        return self._json(200, facts)

    def do_POST(self):
        stand_in = self.server.stand_in
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers["authorization"].removeprefix("Bearer ")
        if self.path != "/v1/messages":
            return self._refuse(Failure(404, "not_found_error", "Not found"))
        if key != KEY:
            return self._refuse(Failure(401, "authentication_error", f"Invalid key {key}"))
        if not request["model"].startswith("claude-"):
            return self._refuse(Failure(404, "not_found_error", f"model: {request['model']}"))
        stand_in.requests.append(request)
        try:
            check_request(request, stand_in.window)
        except Invalid as invalid:
            stand_in.refusals.append(str(invalid))
            return self._refuse(Failure(400, "invalid_request_error", str(invalid)))
        reply = stand_in.next_reply(request)
        if isinstance(reply, Failure):
            return self._refuse(reply)
        try:
            return self._stream(reply, len(stand_in.requests))
        except ConnectionError:
            return None

    def _refuse(self, failure):
        error = {"type": failure.type, "message": failure.message}
        self._json(failure.status, {"type": "error", "error": error}, failure.headers)

    def _json(self, status, body, headers=None):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def _event(self, kind, **fields):
        self.wfile.write(
            f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
        )

    def _hold(self, pause):
        pause.reached.set()
        while not pause.released.wait(0.02):
            if select.select([self.connection], [], [], 0)[0]:
                pause.hung_up.set()
                raise ConnectionError
            self._ping()

    def _ping(self):
        self._event("ping")

    def _stream(self, reply, serial):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        read = self.server.stand_in.input_tokens
        usage = {"input_tokens": read, "cache_read_input_tokens": 40, "output_tokens": 1}
        self._event("message_start", message={"role": "assistant", "content": [], "usage": usage})
        self._event("an_event_of_the_future")
        for index, block in enumerate(reply.blocks):
            if isinstance(block, Pause):
                self._hold(block)
                continue
            self._block(block, index, f"toolu_{serial}x{index}")
            if not ((reply.error or reply.breaks_off) and block is reply.blocks[-1]):
                self._event("content_block_stop", index=index)
        if reply.error:
            self._event("error", error={"type": reply.error, "message": "Mid-stream."})
        elif not reply.breaks_off:
            called = any(getattr(block, "delta", "") == "input_json" for block in reply.blocks)
            reason = reply.stop_reason or ("tool_use" if called else "end_turn")
            self._event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 60})
            self._event("message_stop")

    def _block(self, block, index, call_id):
        start = block.start | ({"id": call_id} if block.delta == "input_json" else {})
        self._event("content_block_start", index=index, content_block=start)
        name = "partial_json" if block.delta == "input_json" else block.delta
        for piece in block.pieces:
            if isinstance(piece, Pause):
                self._hold(piece)
            else:
                delta = {"type": f"{block.delta}_delta", name: piece}
                self._event("content_block_delta", index=index, delta=delta)
        if block.delta == "thinking":
            signature = {"type": "signature_delta", "signature": f"signed:{''.join(block.pieces)}"}
            self._event("content_block_delta", index=index, delta=signature)


@pytest.fixture(scope="session")
def _shared_stand_in():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def claude(_shared_stand_in):
    """The stand-in that `server` speaks through. A request that it refuses fails the test."""
    yield _shared_stand_in
    _shared_stand_in.reset()
