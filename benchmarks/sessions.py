"""What grows with use: opening a long session, idle sockets, and memory over many exchanges.

python -m benchmarks.sessions
"""

import asyncio
import resource
import statistics
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks.rig import chats, processes
from benchmarks.rig.founder import Founder, signed_in
from benchmarks.rig.processes import Process

EXCHANGES, SOCKETS = 3000, 1000


async def filled_session(founder: Founder, server: Process, messages: int) -> str:
    """Each exchange is the user's message and three speeches."""
    session = await founder.new_session(server)
    for _ in range(messages // 4):
        await founder.api(
            server, "POST", f"/sessions/{session}/messages", {"text": "tokens=60 rush"}
        )
    return session


async def opening(founder: Founder, server: Process) -> None:
    sessions = {size: await filled_session(founder, server, size) for size in (20, 2000)}
    times: dict[int, list[float]] = {size: [] for size in sessions}
    for _ in range(40):
        for size, session in sessions.items():
            began = time.perf_counter()
            await (await founder.http.get(f"{server.url}/sessions/{session}/")).read()
            socket = await founder.socket(server, session, after=size)
            times[size].append(time.perf_counter() - began)
            await socket.close()
    short, long = (statistics.median(each) * 1000 for each in times.values())
    print(f"Page and socket: {short:.1f} ms with 20 messages, {long:.1f} ms with 2,000", end="")
    print(f" ({long / short:.2f}×)")


async def idle_sockets(founder: Founder, server: Process) -> None:
    sessions = [await founder.new_session(server) for _ in range(SOCKETS)]
    before = server.megabytes()
    sockets = [await founder.socket(server, session) for session in sessions]
    cpu = server.cpu_seconds()
    await asyncio.sleep(5)
    added, busy = server.megabytes() - before, (server.cpu_seconds() - cpu) / 5
    print(
        f"{SOCKETS:,} idle sockets, each on its own session: +{added:.0f} MB, {busy:.0%} of a core"
    )
    await asyncio.gather(*(socket.close() for socket in sockets))


async def many_exchanges(founder: Founder, server: Process) -> None:
    readings = []
    for _ in range(EXCHANGES // 200):
        for _ in range(20):
            chat = await chats.with_boardroom(founder, server)
            for _ in range(10):
                await chat.lags(600, "rush")
            await chat.socket.close()
        readings.append(f"{server.megabytes():.1f}")
    print(f"MB after each 200 of {EXCHANGES:,} exchanges: {', '.join(readings)}")


async def run() -> None:
    for part in (opening, idle_sockets, many_exchanges):
        with (
            tempfile.TemporaryDirectory() as scratch,
            processes.paced_model(Path(scratch)) as model,
            processes.boardroom(Path(scratch), model) as server,
        ):
            async with signed_in(server) as founder:
                await part(founder, server)


if __name__ == "__main__":
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    print(processes.hardware())
    uvloop.run(run())
