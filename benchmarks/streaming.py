"""Streaming cost: Boardroom beside Chainlit and a bare relay, in one run.

    python -m benchmarks.streaming --chainlit PATH/TO/ITS/VENV [--quick]

One stand-in sends 600 tokens an exchange at 60 a second. The server under test has the first core
to itself; the stand-in and the clients share the last. `--quick` leaves out the capacity search.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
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
RAMP_SECONDS = 5
MOST = 400
SERVER_CORE = min(os.sched_getaffinity(0))
DRIVER_CORE = max(os.sched_getaffinity(0))


@dataclass
class Measurement:
    microseconds: float
    lag_ms: float
    first_word_ms: float
    megabytes: float
    held: int


async def crowd(connect: Connect, server: Process, size: int, ramp: float) -> tuple[float, float]:
    """Run `size` exchanges, begun evenly over `ramp`. Gives CPU seconds and the p95 lag."""
    opened = [await connect() for _ in range(size)]

    async def one(number: int) -> list[float]:
        await asyncio.sleep(ramp * number / size)
        return await opened[number].lags(TOKENS)

    before = server.cpu_seconds()
    lags = [lag for chat in await asyncio.gather(*map(one, range(size))) for lag in chat]
    cpu = server.cpu_seconds() - before
    await asyncio.gather(*(chat.socket.close() for chat in opened))
    return cpu, statistics.quantiles(lags, n=20)[-1]


async def capacity(connect: Connect, server: Process, guess: int) -> int:
    """The largest crowd found with p95 lag under a second, to within 15%."""
    held = failed = 0
    size = min(guess, MOST)
    while held < MOST and not (held and failed and failed <= max(held * 1.15, held + 1)):
        lag = (await crowd(connect, server, size, RAMP_SECONDS))[1]
        print(f"  {size} at once: p95 lag {lag:.2f} s", file=sys.stderr)
        if lag < 1:
            held = size
        else:
            failed = size
        if failed == 1:
            break
        size = round((held * failed) ** 0.5 if held and failed else held * 1.5 or failed / 1.5)
        size = min(size, MOST)
    return held


async def measure(connect: Connect, server: Process, quick: bool) -> Measurement:
    alone = await connect()
    firsts = [(await alone.lags(12))[0] for _ in range(25)][5:]
    await alone.socket.close()
    rounds = [await crowd(connect, server, CONCURRENT, 1) for _ in range(1 if quick else 3)]
    cpu, lag = map(statistics.median, zip(*rounds, strict=True))
    cost = cpu / (CONCURRENT * TOKENS)
    megabytes = server.megabytes()
    held = 0 if quick else await capacity(connect, server, round(1.3 / (cost * RATE)))
    return Measurement(cost * 1e6, lag * 1000, statistics.median(firsts) * 1000, megabytes, held)


async def run(scratch: Path, chainlit: Path, quick: bool) -> dict[str, Measurement]:
    found = {}
    with processes.paced_model(scratch, DRIVER_CORE) as model:
        print("Boardroom", file=sys.stderr)
        with processes.boardroom(scratch, model, SERVER_CORE) as server:
            async with signed_in(server) as founder:
                connect = partial(chats.with_boardroom, founder, server)
                found["Boardroom"] = await measure(connect, server, quick)

        # Chainlit writes files beside its app, so that runs from the scratch folder.
        app = shutil.copy(processes.ROOT / "benchmarks/rig/chainlit_app.py", scratch)
        serve_app = [chainlit / "bin/chainlit", "run", app, "--headless", "--port", "{port}"]
        relay = [sys.executable, processes.ROOT / "benchmarks/rig/bare_relay.py"]
        peers = {
            "Chainlit": (serve_app, chats.with_chainlit),
            "Bare relay": ([*relay, "{port}", model.url], chats.with_relay),
        }
        env = processes.clean_environment(ANTHROPIC_BASE_URL=model.url)
        for name, (command, chat) in peers.items():
            print(name, file=sys.stderr)
            with Process(
                command, scratch / "peer.log", env, cwd=scratch, core=SERVER_CORE
            ) as server:
                async with http_client() as http:
                    found[name] = await measure(partial(chat, http, server), server, quick)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chainlit", type=Path, required=True, help="a venv that has chainlit")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    os.sched_setaffinity(0, {DRIVER_CORE})
    with tempfile.TemporaryDirectory() as scratch:
        found = uvloop.run(run(Path(scratch), options.chainlit.resolve(), options.quick))

    print(f"\n{processes.hardware()}\n")
    print("              µs a token  p95 lag, ms  first word, ms  held at once    MB")
    for name, row in found.items():
        held = f"{row.held}+" if row.held == MOST else row.held or "-"
        cost = f"{row.microseconds:>12.0f}{row.lag_ms:>13.0f}{row.first_word_ms:>16.1f}"
        print(f"{name:12}{cost}{held:>14}{row.megabytes:>6.0f}")
    ours = found["Boardroom"]
    peer = found["Chainlit"]
    print(f"\nCPU a token: {ours.microseconds / peer.microseconds:.2f}× Chainlit's")
    print(f"First word: {ours.first_word_ms - peer.first_word_ms:+.1f} ms on Chainlit's")
    if peer.held:
        print(f"Exchanges held: {ours.held / peer.held:.2f}× Chainlit's")


if __name__ == "__main__":
    main()
