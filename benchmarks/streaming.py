"""Streaming cost: Boardroom beside Chainlit and a bare relay, in one run.

    python -m benchmarks.streaming --chainlit PATH/TO/ITS/VENV [--quick]

One stand-in sends 600 tokens an exchange at 60 a second. The server under test has the first core
to itself; the stand-in and the clients share the last. The servers take turns, round by round, so
that a drift in the machine's speed falls on all. `--quick` leaves out the capacity search.
"""

import argparse
import asyncio
import itertools
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.rig import chats, processes
from benchmarks.rig.founder import http_client, signed_in
from benchmarks.rig.paced_model import RATE
from benchmarks.rig.processes import Process

Connect = Callable[[], Awaitable[chats.Chat]]

TOKENS = 600
CONCURRENT = 20
ROUNDS = 3
RAMP_SECONDS = 5
MOST = 400
SERVER_CORE = min(os.sched_getaffinity(0))
DRIVER_CORE = max(os.sched_getaffinity(0))
PLAN = "Should I open a second shop for ${:,} a month?"
NO_PLAN = "Should I open a second shop?"
AMOUNTS = itertools.count(9000)
BASELINE = {"cash": 40_000, "monthly_cost": 18_000, "monthly_revenue": 19_500}


@dataclass
class Contender:
    name: str
    server: Process
    connect: Connect
    question: str = PLAN
    #: Whether each exchange must show a check.
    checks: bool = False
    #: Each round's CPU seconds and p95 lag.
    rounds: list[tuple[float, float]] = field(default_factory=list)
    first_word: float = 0
    megabytes: float = 0
    held: int = 0

    def ask(self) -> str:
        """No two plans are the same, so that no check can be reused."""
        return self.question.format(next(AMOUNTS))

    @property
    def cost(self) -> float:
        """CPU seconds a token."""
        return statistics.median(cpu for cpu, _ in self.rounds) / (CONCURRENT * TOKENS)

    @property
    def lag(self) -> float:
        return statistics.median(lag for _, lag in self.rounds)


async def crowd(contender: Contender, size: int, ramp: float) -> tuple[float, float]:
    """Run `size` exchanges, begun evenly over `ramp`. Gives CPU seconds and the p95 lag."""
    opened = [await contender.connect() for _ in range(size)]

    async def one(number: int) -> list[float]:
        await asyncio.sleep(ramp * number / size)
        return await opened[number].lags(TOKENS, contender.ask())

    before = contender.server.cpu_seconds()
    lags = [lag for chat in await asyncio.gather(*map(one, range(size))) for lag in chat]
    cpu = contender.server.cpu_seconds() - before
    await asyncio.gather(*(chat.socket.close() for chat in opened))
    if any(chat.checked != contender.checks for chat in opened):
        raise RuntimeError(f"{contender.name} did not show the checks that it should")
    return cpu, statistics.quantiles(lags, n=20)[-1]


async def capacity(contender: Contender) -> int:
    """The largest crowd found with p95 lag under a second, to within 15%."""
    held = failed = 0
    size = min(round(1.3 / (contender.cost * RATE)), MOST)
    while held < MOST and not (held and failed and failed <= max(held * 1.15, held + 1)):
        lag = (await crowd(contender, size, RAMP_SECONDS))[1]
        print(f"{contender.name}, {size} at once: p95 lag {lag:.2f} s", file=sys.stderr)
        if lag < 1:
            held = size
        else:
            failed = size
        if failed == 1:
            break
        size = round((held * failed) ** 0.5 if held and failed else held * 1.5 or failed / 1.5)
        size = min(size, MOST)
    return held


async def first_word(contender: Contender) -> float:
    """With one user. The first few exchanges only warm the server."""
    alone = await contender.connect()
    firsts = [(await alone.lags(12, contender.ask()))[0] for _ in range(25)][5:]
    await alone.socket.close()
    return statistics.median(firsts)


@asynccontextmanager
async def boardroom(scratch: Path, model: Process) -> AsyncIterator[list[Contender]]:
    with processes.boardroom(scratch, model, SERVER_CORE) as server:
        async with signed_in(server) as founder:
            await founder.api(server, "POST", f"/ventures/{founder.venture_id}/baseline", BASELINE)
            connect = partial(chats.with_boardroom, founder, server)
            yield [
                Contender("Boardroom, a plan", server, connect, checks=True),
                Contender("Boardroom, no plan", server, connect, NO_PLAN),
            ]


@asynccontextmanager
async def peers(scratch: Path, model: Process, chainlit: Path) -> AsyncIterator[list[Contender]]:
    # Chainlit writes files beside its app, so that runs from the scratch folder.
    app = shutil.copy(processes.ROOT / "benchmarks/rig/chainlit_app.py", scratch)
    serve_app = [chainlit / "bin/chainlit", "run", app, "--headless", "--port", "{port}"]
    relay = [sys.executable, processes.ROOT / "benchmarks/rig/bare_relay.py", "{port}", model.url]
    env = processes.clean_environment(ANTHROPIC_BASE_URL=model.url)
    serve = partial(Process, log=scratch / "peer.log", env=env, cwd=scratch, core=SERVER_CORE)
    with serve(serve_app) as peer, serve(relay) as floor:
        async with http_client() as http:
            yield [
                Contender("Chainlit", peer, partial(chats.with_chainlit, http, peer)),
                Contender("Bare relay", floor, partial(chats.with_relay, http, floor)),
            ]


async def run(scratch: Path, chainlit: Path, quick: bool) -> list[Contender]:
    async with AsyncExitStack() as stack:
        model = stack.enter_context(processes.paced_model(scratch, DRIVER_CORE))
        contenders = await stack.enter_async_context(boardroom(scratch, model))
        contenders += await stack.enter_async_context(peers(scratch, model, chainlit))
        for contender in contenders:
            contender.first_word = await first_word(contender)
        for _ in range(ROUNDS):
            for contender in contenders:
                contender.rounds.append(await crowd(contender, CONCURRENT, 1))
                contender.megabytes = contender.server.megabytes()
        for contender in [] if quick else contenders:
            contender.held = await capacity(contender)
    return contenders


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chainlit", type=Path, required=True, help="a venv that has chainlit")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    os.sched_setaffinity(0, {DRIVER_CORE})
    with tempfile.TemporaryDirectory() as scratch:
        found = uvloop.run(run(Path(scratch), options.chainlit.resolve(), options.quick))

    peer = next(row for row in found if row.name == "Chainlit")
    print(f"\n{processes.hardware()}\n")
    print(f"{'':18}  µs a token  of Chainlit's  p95 lag, ms  first word, ms  held at once    MB")
    for row in found:
        cost = f"{row.cost * 1e6:>12.0f}{row.cost / peer.cost:>14.2f}×"
        lags = f"{row.lag * 1000:>13.0f}{row.first_word * 1000:>16.1f}"
        held = f"{row.held}+" if row.held == MOST else row.held or "-"
        print(f"{row.name:18}{cost}{lags}{held:>14}{row.megabytes:>6.0f}")


if __name__ == "__main__":
    main()
