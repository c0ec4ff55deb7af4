"""One open conversation with each of the three servers, as their own pages would hold it."""

import asyncio
import json
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp

from benchmarks.rig.founder import Founder
from benchmarks.rig.paced_model import RATE, TOKEN
from benchmarks.rig.processes import Process


@dataclass
class Chat:
    socket: aiohttp.ClientWebSocketResponse
    send: Callable[[str], Awaitable[None]]
    #: What a frame holds once the reply is over.
    last_words: str
    #: Whether a plan's check has arrived.
    checked: bool = False

    async def lags(self, tokens: int, order: str = "") -> list[float]:
        """For each token, how much later it came than if nothing stood in the model's way."""
        lags: list[float] = []
        began = time.monotonic()
        sending = asyncio.ensure_future(self.send(f"tokens={tokens} {order}"))
        async for frame in self.socket:
            if frame.data == "2":  # Socket.IO's ping.
                await self.socket.send_str("3")
            self.checked |= "plan-check" in frame.data
            if numbers := TOKEN.findall(frame.data):
                waited = time.monotonic() - began
                lags += [
                    waited - number / RATE for number in range(len(lags), int(numbers[-1]) + 1)
                ]
            if lags and self.last_words in frame.data:
                break
        await sending
        if len(lags) != tokens:
            raise RuntimeError(f"{len(lags)} of {tokens} tokens arrived")
        return lags


async def with_boardroom(founder: Founder, server: Process) -> Chat:
    session = await founder.new_session(server)
    socket = await founder.socket(server, session)
    return Chat(socket, lambda text: founder.send(server, session, text), 'data-status="idle"')


async def with_relay(http: aiohttp.ClientSession, server: Process) -> Chat:
    socket = await http.ws_connect(server.url)
    return Chat(socket, socket.send_str, "done")


async def with_chainlit(http: aiohttp.ClientSession, server: Process) -> Chat:
    socket = await http.ws_connect(f"{server.url}/ws/socket.io/?EIO=4&transport=websocket")
    await socket.receive()
    await socket.send_str(
        "40" + json.dumps({"sessionId": str(uuid.uuid4()), "clientType": "webapp"})
    )
    await socket.receive()
    await socket.send_str('42["connection_successful"]')

    async def send(text: str) -> None:
        message = {"id": str(uuid.uuid4()), "type": "user_message", "output": text, "createdAt": ""}
        await socket.send_str("42" + json.dumps(["client_message", {"message": message}]))

    return Chat(socket, send, '"task_end"')
