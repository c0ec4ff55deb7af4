"""What one person's heaviest inputs cost another person, on SQLite.

    python -m benchmarks.neighbours [NAME ...]

While the founder sends one input again and again, a neighbour opens Home and changes a limit, by
the clock and without waiting for answers, so that a stall counts in full. Each mean is held against
the same request's on the idle server. It exits 1 above five times, or if any request fails.
"""

import argparse
import asyncio
import io
import itertools
import json
import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import aiohttp
import uvloop
from openpyxl import Workbook

from benchmarks.rig import processes
from benchmarks.rig.founder import Founder, signed_in
from benchmarks.rig.processes import Process
from preferences.sheets.office import usual_package

MOST_SLOWDOWN = 5
SECONDS = 4
#: Of each request. With only a few, the mean is a matter of whether one met a transaction.
FEWEST_TRIES = 15
IDLE_TRIES = 9
#: The share of the idle server's time that the neighbour asks for. More would slow it by itself.
NEIGHBOURS_SHARE = 0.15

Send = Callable[[], Awaitable[object]]


@dataclass
class HeavyUser:
    """Each input's method prepares it, and gives the function that sends it once."""

    founder: Founder
    server: Process
    draw: random.Random = field(default_factory=lambda: random.Random(0))

    async def api(self, method: str, path: str, body: object = None) -> object:
        return await self.founder.api(self.server, method, path, body)

    async def upload(self, path: str, name: str, data: bytes, status: int = 200) -> bytes:
        form = aiohttp.FormData()
        form.add_field("file", io.BytesIO(data), filename=name)
        async with self.founder.http.post(
            f"{self.server.url}/api/v1{path}",
            data=form,
            headers={"Authorization": f"Bearer {self.founder.token}"},
            raise_for_status=False,
        ) as reply:
            body = await reply.read()
        if reply.status != status:
            raise RuntimeError(f"{path} gave {reply.status}, not {status}: {body[:200]!r}")
        return body

    async def say(self, text: str, status: str = "complete") -> None:
        session = await self.founder.new_session(self.server)
        reply = await self.api("POST", f"/sessions/{session}/messages", {"text": text})
        if reply["status"] != status:
            raise RuntimeError(f"The exchange is {reply['status']}: {reply['error']}")

    def checking(self, name: str, data: bytes, status: int) -> Send:
        path = f"/gate/evaluate-file?venture_id={self.founder.venture_id}"
        return partial(self.upload, path, name, data, status)

    async def lead_ins(self) -> Send:
        return partial(self.say, "so, " * 4950 + "Mary Victoria Casey Elaine Omar tokens=30")

    async def amounts(self) -> Send:
        return partial(self.say, "Spend $9 a month. " * 1100 + "tokens=30")

    async def endless_model(self) -> Send:
        send = partial(self.say, "tokens=60000 rush", "failed")
        await send()  # The stand-in builds its reply the first time.
        return send

    async def commas(self) -> Send:
        return self.checking("commas.csv", b"," * 24_000_000, 413)

    async def empty_cells(self) -> Send:
        book = Workbook()
        book.active.append(["monthly_cost"])
        book.save(file := io.BytesIO())
        widen = lambda xml: xml.replace(b"</row>", b"<c/>" * 500_000 + b"</row>")  # noqa: E731
        return self.checking("wide.xlsx", usual_package(file.getvalue(), widen).getvalue(), 413)

    async def figures(self) -> Send:
        rows = "".join(f"Plan {number},{number},500,10\n" for number in range(3000))
        data = f"title,monthly_cost,one_off_cost,drawdown_pct\n{rows}".encode()
        return self.checking("plans.csv", data, 200)

    async def accounts(self) -> Send:
        months = [f"{2010 + number // 12}-{number % 12 + 1:02}" for number in range(120)]
        rows = [["", *months], ["Revenue", *["900000"] * 120], ["Expenses"]]
        for number in range(397):
            rows.append([f"Supplier {number}", *(str(self.draw.randrange(999)) for _ in months)])
        path = f"/ventures/{self.founder.venture_id}/closes/import?dry_run=true"
        return partial(self.upload, path, "accounts.csv", "\n".join(map(",".join, rows)).encode())

    async def document(self) -> Send:
        words = ("".join(self.draw.choices("abcdefghijklmnoprstu", k=7)) for _ in range(131_072))
        data = " ".join(words).encode()

        async def add_and_remove() -> None:
            path = f"/ventures/{self.founder.venture_id}/documents"
            added = json.loads(await self.upload(path, "words.txt", data, 201))
            await self.api("DELETE", f"/documents/{added['id']}")

        return add_and_remove

    async def choices(self) -> Send:
        tasks = itertools.count()
        usual = ["growth", "profit", "safety", "speed", "wellbeing"]

        async def choose(count: int = 3, criteria: list[str] = usual) -> None:
            options = [{name: self.draw.random() for name in criteria} for _ in range(count)]
            chosen = max(range(count), key=lambda place: options[place]["growth"])
            body = {"user_action": "chose", "options": options, "chosen": chosen}
            await self.api("POST", "/coordinator/evidence", body | {"task_id": next(tasks)})

        async def wide_then_usual() -> None:
            await choose(50, [*usual, *(f"aim_{number}" for number in range(59))])
            for _ in range(5):
                await choose()

        for _ in range(300):
            await choose()
        return wide_then_usual

    async def rules(self) -> Send:
        rules = {
            f"rules.rule_{number}": {"figure": f"figure_{number}", "op": "<=", "limit": number}
            for number in range(200)
        }
        await self.upload("/preference-import", "rules.json", json.dumps(rules).encode())
        return partial(self.say, "Should I hire a baker for $3,000 a month? tokens=30")

    async def preferences(self) -> Send:
        rounds = itertools.count()

        async def change_them_all() -> None:
            value = next(rounds)
            rows = "".join(f"notes.n{number},{value}\n" for number in range(4000))
            await self.upload("/preference-import", "notes.csv", f"key,value\n{rows}".encode())

        return change_them_all

    async def stalled(self) -> Send:
        async def hold() -> None:
            writers = []
            for _ in range(1100):
                _, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
                writer.write(b"GET / HTTP/1.1\r\n")
                writers.append(writer)
            await asyncio.sleep(2)
            for writer in writers:
                writer.close()

        return hold


INPUTS = {
    "lead_ins": "“so, ” 4,950 times, then the members",
    "amounts": "A message of 1,100 amounts",
    "endless_model": "A model that never stops",
    "commas": "A 24 MB line of commas",
    "empty_cells": "A row of 500,000 empty cells",
    "figures": "A figures file of 3,000 rows",
    "accounts": "Accounts of 400 lines and 120 months",
    "document": "1 MB of distinct words",
    "choices": "50 options on 64 criteria, after 300",
    "rules": "A plan under 200 rules",
    "preferences": "An import of 4,000 preferences",
    "stalled": "1,100 stalled connections",
}


async def seconds_of(send: Send) -> float:
    began = time.perf_counter()
    await send()
    return time.perf_counter() - began


async def usual_seconds(send: Send) -> float:
    return statistics.median([await seconds_of(send) for _ in range(IDLE_TRIES)])


async def watch(requests: list[Send], gap: float, work: Awaitable[object]) -> list[list[float]]:
    """The seconds that each request took, each time it was sent while `work` ran."""
    times: list[list[float]] = [[] for _ in requests]

    async def timed(place: int) -> None:
        times[place].append(await seconds_of(requests[place]))

    async with asyncio.TaskGroup() as group:
        working = asyncio.ensure_future(work)
        for place in itertools.cycle(range(len(requests))):
            group.create_task(timed(place))
            if (await asyncio.wait([working], timeout=gap))[0]:
                break
    working.result()
    return times


async def repeat(send: Send, taken: list[float], seconds: float) -> None:
    while sum(taken) < seconds:
        taken.append(await seconds_of(send))


async def measure(heavy: HeavyUser, neighbour: Founder, names: list[str]) -> bool:
    server = heavy.server
    values = itertools.count(1)

    async def open_home() -> None:
        await (await neighbour.http.get(server.url, allow_redirects=False)).read()

    async def change_a_limit() -> None:
        path = "/preferences/budget.max_one_off"
        await neighbour.api(server, "PUT", path, {"value": next(values)})

    requests = [open_home, change_a_limit]
    print(f"{'input':<38}{'takes':>8}{'Home':>17}{'a write':>17}{'slowest':>10}")
    holds = True
    for name in names:
        send = await getattr(heavy, name)()
        usual = [await usual_seconds(request) for request in requests]
        taken: list[float] = []
        gap = statistics.mean(usual) / NEIGHBOURS_SHARE
        seconds = max(SECONDS, gap * len(requests) * FEWEST_TRIES)
        times = await watch(requests, gap, repeat(send, taken, seconds))
        line = f"{INPUTS[name]:<38}{statistics.median(taken):>6.2f} s"
        for idle, busy in zip(usual, times, strict=True):
            ratio = statistics.mean(busy) / idle
            holds &= ratio <= MOST_SLOWDOWN
            line += f"{ratio:>7.1f}× {idle * 1000:>5.1f} ms"
        print(f"{line}{max(map(max, times)) * 1000:>7.0f} ms", flush=True)
    return holds


async def run(names: list[str]) -> bool:
    with (
        tempfile.TemporaryDirectory() as scratch,
        processes.paced_model(Path(scratch)) as model,
        processes.boardroom(Path(scratch), model) as server,
    ):
        async with signed_in(server) as founder, signed_in(server, "neighbour") as neighbour:
            baseline = {"cash": 90_000, "monthly_cost": 8000, "monthly_revenue": 7000}
            await founder.api(server, "POST", f"/ventures/{founder.venture_id}/baseline", baseline)
            return await measure(HeavyUser(founder, server), neighbour, names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(INPUTS))
    names = parser.parse_args().names or list(INPUTS)
    if unknown := set(names) - INPUTS.keys():
        parser.error(f"No input is called {', '.join(unknown)}.")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    print(processes.hardware())
    sys.exit(0 if uvloop.run(run(names)) else 1)
