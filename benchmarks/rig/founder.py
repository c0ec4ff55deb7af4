"""A signed-in user of a running Boardroom, who does what the session page does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from benchmarks.rig.processes import Process, run_command

LIMITS = {"risk.max_drawdown_pct": 30, "budget.max_one_off": 10_000, "finance.min_runway_months": 6}


@dataclass
class Founder:
    http: aiohttp.ClientSession
    token: str
    venture_id: str = ""

    async def api(self, server: Process, method: str, path: str, body: object = None) -> Any:
        url = f"{server.url}/api/v1{path}"
        headers = {"Authorization": f"Bearer {self.token}"}
        async with self.http.request(method, url, json=body, headers=headers) as reply:
            return await reply.json()

    async def new_session(self, server: Process) -> str:
        return (await self.api(server, "POST", "/sessions", {"venture_id": self.venture_id}))["id"]

    async def socket(
        self, server: Process, session: str, after: int = 0
    ) -> aiohttp.ClientWebSocketResponse:
        url = f"{server.url}/ws/sessions/{session}/?after={after}"
        socket = await self.http.ws_connect(url, origin=server.url)
        await socket.receive()
        return socket

    async def send(self, server: Process, session: str, text: str) -> None:
        await self.press(server, session, "send", text=text)

    async def press(self, server: Process, session: str, button: str, **form: str) -> int:
        csrf = next(cookie.value for cookie in self.http.cookie_jar if cookie.key == "csrftoken")
        url = f"{server.url}/sessions/{session}/{button}/"
        async with self.http.post(url, data=form, headers={"X-CSRFToken": csrf}) as reply:
            return reply.status


async def _raise_with_body(reply: aiohttp.ClientResponse) -> None:
    if not reply.ok:
        raise aiohttp.ClientResponseError(
            reply.request_info, reply.history, status=reply.status, message=await reply.text()
        )


def http_client() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.CookieJar(unsafe=True),
        raise_for_status=_raise_with_body,
    )


@asynccontextmanager
async def signed_in(server: Process, name: str = "founder") -> AsyncIterator[Founder]:
    """A new chairman, with a venture and a few limits."""
    async with http_client() as http:
        founder = Founder(http, await asyncio.to_thread(run_command, server, "token", name))
        link = await asyncio.to_thread(run_command, server, "login-link", name)
        await http.get(server.url + urlsplit(link).path)
        venture = await founder.api(server, "POST", "/ventures", {"name": "Shop"})
        founder.venture_id = venture["id"]
        for key, value in LIMITS.items():
            await founder.api(server, "PUT", f"/preferences/{key}", {"value": value})
        yield founder
