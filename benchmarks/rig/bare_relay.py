"""The floor: copies each token from the model to a socket, with no SDK, framework or storage."""

import json
import sys

import aiohttp
import uvloop
from aiohttp import web


async def relay(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    async with aiohttp.ClientSession() as http:
        async for message in socket:
            body = {"messages": [{"role": "user", "content": message.data}]}
            async with http.post(f"{sys.argv[2]}/v1/messages", json=body) as reply:
                async for line in reply.content:
                    if b'"text_delta"' in line:
                        await socket.send_str(json.loads(line[6:])["delta"]["text"])
            await socket.send_str("done")
    return socket


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.get("/", relay)])
    web.run_app(
        app, host="127.0.0.1", port=int(sys.argv[1]), print=None, loop=uvloop.new_event_loop()
    )
