"""The embedded model's exchanges, beside those of another checkout on the same weights.

python -m benchmarks.embedded WEIGHTS.gguf OTHER_CHECKOUT
"""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from benchmarks.rig import processes
from benchmarks.rig.founder import Founder, signed_in
from benchmarks.rig.processes import Process

FIRST = "I run a bakery with $40k in the bank. Should I open a second shop for $9,000 a month?"
LATER = "The first shop has a queue every morning, but I have no manager yet."


@dataclass
class Timing:
    seconds: float = 0
    first_word: float = 0
    speeches: int = 0

    def __str__(self) -> str:
        first_word = f"first word after {self.first_word:.1f} s"
        return f"{self.speeches} speeches in {self.seconds:.1f} s, {first_word}"


@asynccontextmanager
async def bakery(checkout: Path, weights: Path) -> AsyncIterator[tuple[Founder, Process]]:
    """A new installation, whose model has yet to be loaded."""
    with tempfile.TemporaryDirectory() as scratch:
        env = processes.clean_environment(
            BOARDROOM_DATA_DIR=f"{scratch}/data",
            BOARDROOM_LOCAL_MODEL=str(weights),
            PYTHONPATH=str(checkout),
        )
        command = [sys.executable, "manage.py", "serve", "--port", "{port}"]
        with Process(command, Path(scratch, "log"), env, cwd=checkout) as server:
            async with signed_in(server) as founder:
                baseline = {"cash": 40_000, "monthly_cost": 4000}
                path = f"/ventures/{founder.venture_id}/baseline"
                await founder.api(server, "POST", path, baseline)
                budget = {"value": 5000}
                await founder.api(server, "PUT", "/preferences/budget.max_monthly_usd", budget)
                yield founder, server


async def exchange(founder: Founder, server: Process, session: str, text: str) -> Timing:
    url = f"{server.url}/api/v1/sessions/{session}/messages"
    headers = {"Authorization": f"Bearer {founder.token}", "Accept": "text/event-stream"}
    timing = Timing()
    began = time.monotonic()
    patient = aiohttp.ClientTimeout()
    event = ""
    async with founder.http.post(
        url, json={"text": text}, headers=headers, timeout=patient
    ) as reply:
        async for line in reply.content:
            field, _, value = line.decode().strip().partition(": ")
            if field == "event":
                event = value
            elif field == "data" and event == "text" and not timing.first_word:
                timing.first_word = time.monotonic() - began
            elif field == "data" and event == "done":
                done = json.loads(value)
    timing.seconds = time.monotonic() - began
    if done["error"]:
        raise RuntimeError(done["error"]["message"])
    timing.speeches = len(done["messages"])
    for message in done["messages"]:
        print(f"    {message['speaker']}: {message['text']}", file=sys.stderr)
    return timing


async def run(weights: Path, other: Path) -> None:
    async with bakery(processes.ROOT, weights) as (founder, server):
        session = await founder.new_session(server)
        first = await exchange(founder, server, session, FIRST)
        print(f"First exchange, with loading: {first}")
        later = await exchange(founder, server, session, LATER)
        print(f"A later one: {later}, {later.seconds / first.seconds:.2f} of the first's time")

    async with bakery(other, weights) as (founder, server):
        before = await exchange(founder, server, await founder.new_session(server), FIRST)
        print(f"The other checkout's first: {before}")
        print(f"This one takes {first.seconds / before.seconds:.2f} of its time")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(processes.hardware())
    asyncio.run(run(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
