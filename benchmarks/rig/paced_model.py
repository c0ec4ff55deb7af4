"""A stand-in for the Claude API that sends numbered tokens at a steady 60 a second.

The last user message steers it: "tokens=N" sets the length and "rush" drops the pacing. Halfway,
"hang" falls silent and "disconnect" closes the connection. With "tag=NAME", a second request of
that name is rushed and does neither. A request with tools gets three `switch_speaker` calls, and
any other plain text.
"""

import asyncio
import json
import re
import sys
from functools import cache

import uvloop
from aiohttp import web

RATE = 60
TOKEN = re.compile(r"w(\d+)w")
SPEAKERS = ("mary", "victoria", "omar")

_asked_before: set[str] = set()


def _event(kind: str, **fields: object) -> bytes:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


def _json_piece(index: int, piece: str) -> bytes:
    delta = {"type": "input_json_delta", "partial_json": piece}
    return _event("content_block_delta", index=index, delta=delta)


@cache
def _frames(count: int, calls: bool) -> list[bytes]:
    """One write for each token, with whatever must come before and after it."""
    words = [f" w{number}w" for number in range(count)]
    if calls:
        frames = []
        for index, speaker in enumerate(SPEAKERS):
            share = words[index * count // 3 : (index + 1) * count // 3]
            block = {"type": "tool_use", "id": f"t{index}", "name": "switch_speaker", "input": {}}
            head = f'{{"speaker_key": "{speaker}", "handoff_reason": "A view", "speech": "'
            tail = (
                '", "stance": "Go", "concern": "Cash", "disposition": "cautious", "floor": "user"}'
            )
            said = [_json_piece(index, word) for word in share]
            start = _event("content_block_start", index=index, content_block=block)
            said[0] = start + _json_piece(index, head) + said[0]
            said[-1] += _json_piece(index, tail) + _event("content_block_stop", index=index)
            frames += said
    else:
        deltas = ({"type": "text_delta", "text": word} for word in words)
        frames = [_event("content_block_delta", index=0, delta=delta) for delta in deltas]
        start = _event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        frames[0] = start + frames[0]
        frames[-1] += _event("content_block_stop", index=0)
    usage = {"input_tokens": 1500, "output_tokens": count}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    frames[0] = _event("message_start", message=message) + frames[0]
    frames[-1] += _event("message_delta", delta=stop, usage=usage) + _event("message_stop")
    return frames


def _manner(order: str) -> set[str]:
    if name := re.search(r"tag=(\w+)", order):
        if name[1] in _asked_before:
            return {"rush"}
        _asked_before.add(name[1])
    return set(re.findall(r"\b(?:rush|hang|disconnect)\b", order))


async def _messages(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    order = json.dumps(body["messages"][-1])
    length = re.search(r"tokens=(\d+)", order)
    frames = _frames(int(length[1]) if length else 600, "tools" in body)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    clock = asyncio.get_running_loop().time
    manner = _manner(order)
    paced = "rush" not in manner
    halfway = len(frames) // 2
    began = clock()
    for number, frame in enumerate(frames):
        if number == halfway and "hang" in manner:
            await asyncio.sleep(600)
        if number == halfway and "disconnect" in manner:
            request.transport.close()
            break
        if paced and (early := began + number / RATE - clock()) > 0:
            await asyncio.sleep(early)
        await response.write(frame)
    return response


async def _model(request: web.Request) -> web.Response:
    return web.json_response({"id": request.match_info["name"], "max_input_tokens": 200_000})


if __name__ == "__main__":
    app = web.Application(client_max_size=2**24)
    app.add_routes([web.post("/v1/messages", _messages), web.get("/v1/models/{name}", _model)])
    options = {"handler_cancellation": True, "print": None, "loop": uvloop.new_event_loop()}
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=1024, **options)
