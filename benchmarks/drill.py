"""The fault drill: two servers on a scratch PostgreSQL and Redis, broken in turn in mid-speech.

    python -m benchmarks.drill [--faults 100] [--seed 1]

It needs `redis-server` and PostgreSQL's programs. Decisions are recorded throughout. It exits 0
only if no accepted message or recorded decision was lost, no speech lost more than two seconds,
no session stayed stuck, and the ledger verifies.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiohttp

from benchmarks.rig import processes
from benchmarks.rig.founder import Founder, signed_in
from benchmarks.rig.paced_model import RATE, TOKEN
from benchmarks.rig.processes import Process

#: Each fault, and how its exchange must end.
ENDINGS = {
    "kill -9": "interrupted",
    "Redis down and back": "complete",
    "database restarted": "complete",
    "model hangs": "network",
}
FAULTS = tuple(ENDINGS)
TOKENS = 120
# A server is killed well over two seconds into one long speech, so that more than that is at stake.
LONG_TOKENS, KILL_WITHIN = 900, (150, 270)
# Shorter than the defaults only so that the drill is quick.
SETTINGS = {"BOARDROOM_MODEL_PATIENCE": "2", "BOARDROOM_LEASE_SECONDS": "10"}
UNREACHABLE = (aiohttp.ClientError, TimeoutError)


@dataclass
class Drill:
    founder: Founder
    servers: list[Process]
    redis: Process
    database: Process
    chance: random.Random
    decisions: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    endings: Counter[tuple[str, str]] = field(default_factory=Counter)
    worst_loss: float = 0

    async def patiently(self, method: str, path: str, body: object = None) -> Any:
        """A request that may meet a server which is still finding its database."""
        for _ in range(150):
            with suppress(*UNREACHABLE):
                return await self.founder.api(self.chance.choice(self.servers), method, path, body)
            await asyncio.sleep(0.2)
        raise RuntimeError(f"{method} {path} went on failing")

    async def keep_deciding(self) -> None:
        body = {"venture_id": self.founder.venture_id, "title": "Wait", "decision": "pause"}
        while True:
            for server in self.servers:
                with suppress(*UNREACHABLE):
                    made = await self.founder.api(
                        server, "POST", "/decisions", body | {"figures": {}}
                    )
                    self.decisions.add(made["id"])
                await asyncio.sleep(0.25)

    async def inject(self, fault: str) -> None:
        speaker = self.chance.choice(self.servers)
        for server in self.servers:
            await self._wait_until_healthy(server)
        session = await self.founder.new_session(speaker)
        socket = await self.founder.socket(speaker, session)
        tokens, within = (
            (LONG_TOKENS, KILL_WITHIN) if fault == "kill -9" else (TOKENS, (5, TOKENS // 2))
        )
        text = f"tokens={tokens} {'hang' * (fault == 'model hangs')}".strip()
        await self.founder.send(speaker, session, text)

        heard, moment = 0, self.chance.randrange(*within)
        while heard < moment:
            heard = max([heard, *(int(n) + 1 for n in TOKEN.findall(await socket.receive_str()))])
        if victim := dict(zip(FAULTS, (speaker, self.redis, self.database), strict=False)).get(
            fault
        ):
            victim.kill()
            await asyncio.sleep(self.chance.uniform(0, 1))
            await asyncio.to_thread(victim.start)
        await socket.close()

        # Only a killed server may lose words. Otherwise all that the model sent must be there.
        owed = {"kill -9": heard, "model hangs": TOKENS // 2}.get(fault, TOKENS)
        await self._check(fault, session, text, owed)

    async def _wait_until_healthy(self, server: Process) -> None:
        async with asyncio.timeout(60):
            while True:
                with suppress(*UNREACHABLE):
                    await self.founder.http.get(f"{server.url}/healthz")
                    return
                await asyncio.sleep(0.2)

    async def _check(self, fault: str, session: str, text: str, owed: int) -> None:
        deadline = time.monotonic() + 30
        while (state := await self.patiently("GET", f"/sessions/{session}"))["status"] != "idle":
            if time.monotonic() > deadline:
                self.problems.append(f"{fault}: the session stayed stuck")
                return
            await asyncio.sleep(0.2)
        ending = state["error"]["kind"] if state["error"] else "complete"
        self.endings[fault, ending] += 1
        if ending != ENDINGS[fault]:
            self.problems.append(f"{fault}: the exchange ended as {ending}")
        if [each["text"] for each in state["messages"] if each["speaker"] == "user"] != [text]:
            self.problems.append(f"{fault}: the accepted message is lost or doubled")
        kept = [int(n) for each in state["messages"][1:] for n in TOKEN.findall(each["text"])]
        if kept != list(range(len(kept))):
            self.problems.append(f"{fault}: words are missing or doubled")
        lost = (owed - len(kept)) / RATE
        self.worst_loss = max(self.worst_loss, lost)
        if lost > (2 if fault == "kill -9" else 0):
            self.problems.append(f"{fault}: {lost:.1f} s of speech were lost")
        path, body = f"/sessions/{session}/messages", {"text": "tokens=3"}
        if (await self.patiently("POST", path, body))["status"] != "complete":
            self.problems.append(f"{fault}: the next message was not answered")

    async def check_record(self) -> None:
        listed = await self.patiently("GET", "/decisions?limit=1000000")
        if missing := self.decisions - {each["id"] for each in listed["items"]}:
            self.problems.append(f"{len(missing)} recorded decisions are lost")
        try:
            print(processes.run_command(self.servers[0], "audit", "verify").splitlines()[0])
        except subprocess.CalledProcessError as error:
            self.problems.append(f"The ledger does not verify: {error.output}")


async def run(scratch: Path, faults: int, seed: int) -> Drill:
    with ExitStack() as running:
        model, redis, database = map(
            running.enter_context,
            (processes.paced_model(scratch), processes.redis(scratch), processes.Postgres(scratch)),
        )
        env = SETTINGS | {
            "DATABASE_URL": database.url,
            "REDIS_URL": f"redis://127.0.0.1:{redis.port}",
        }
        servers = [running.enter_context(processes.boardroom(scratch, model, **env)) for _ in "ab"]
        async with signed_in(servers[0]) as founder:
            drill = Drill(founder, servers, redis, database, random.Random(seed))
            deciding = asyncio.create_task(drill.keep_deciding())
            for number in range(faults):
                print(f"{number + 1}: {FAULTS[number % len(FAULTS)]}", file=sys.stderr)
                await drill.inject(FAULTS[number % len(FAULTS)])
            deciding.cancel()
            await drill.check_record()
            return drill


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        drill = asyncio.run(run(Path(scratch), options.faults, options.seed))
    for (fault, ending), count in drill.endings.items():
        print(f"{fault}: {count} ended as {ending}")
    print(f"{len(drill.decisions)} decisions were acknowledged.")
    print(f"The most that a speech lost was {drill.worst_loss:.2f} s.")
    print(f"{len(drill.problems)} problems.", *drill.problems, sep="\n")
    sys.exit(bool(drill.problems or not drill.decisions))


if __name__ == "__main__":
    main()
