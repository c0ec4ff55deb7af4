"""Runs the server on standard input and output, or for one HTTP request."""

import asyncio
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from board.exchange import control
from board.llm.current import close_models
from board.mcp.server import server_for
from preferences.models import ApiToken


async def serve_stdio(token: ApiToken) -> None:
    server = server_for(token)
    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    finally:
        # The client will kill this process soon, and what the board has said has to be stored.
        await control.drain(0)
        await close_models()


async def answer(request: ASGIRequest, token: ApiToken) -> HttpResponse:
    """It keeps nothing between requests, so any process can answer any of them."""
    response = HttpResponse()
    events: asyncio.Queue[Any] = asyncio.Queue()
    events.put_nowait({"type": "http.request", "body": request.body})

    async def send(event: Any) -> None:
        if event["type"] == "http.response.start":
            response.status_code = event["status"]
            for name, value in event["headers"]:
                response[name.decode()] = value.decode()
        else:
            response.write(event.get("body", b""))

    manager = StreamableHTTPSessionManager(server_for(token), json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(dict(request.scope), events.get, send)
    return response
