"""Injects one installation's faults, a round at a time."""

import asyncio
import random
import sys
import time
from dataclasses import dataclass

from benchmarks.drill.books import Books
from benchmarks.drill.conversation import Conversation
from benchmarks.drill.installation import Installation
from benchmarks.drill.schedule import OUTAGES, Fault, Round
from benchmarks.drill.tally import Tally
from benchmarks.drill.writes import Answer
from benchmarks.rig.founder import signed_in
from benchmarks.rig.paced_model import RATE
from benchmarks.rig.processes import Process


@dataclass(frozen=True)
class Script:
    """The exchange that a fault is aimed at."""

    ending: str
    tokens: int
    #: The fault comes once the page has this many words. The model's own come halfway.
    moments: range = range(1, 2)
    manner: str = ""
    #: In seconds of speech.
    may_lose: float = 0


SCRIPTS = {
    # Most come over two seconds into a long speech, so that more than that is at stake.
    Fault.SERVER_KILLED: Script("interrupted", 720, range(125, 270), may_lose=2),
    Fault.DATABASE_STOPPED: Script("complete", 240, range(1, 120)),
    Fault.DISK_FULL: Script("complete", 240, range(1, 120)),
    Fault.REDIS_KILLED: Script("complete", 240, range(1, 120)),
    Fault.MODEL_HANGS: Script("network", 120, manner="hang"),
    # The HTTP client drops what was still unread when a connection broke. Nobody had seen that.
    Fault.MODEL_DISCONNECTS: Script("network", 240, manner="disconnect", may_lose=2),
}
#: PostgreSQL takes writes on a full disk for as long as they fit in the pages that it has.
MOST_WRITES_TO_A_FULL_DISK = 100


class Drill:
    def __init__(
        self, installation: Installation, rounds: list[Round], tally: Tally, chance: random.Random
    ) -> None:
        self._installation = installation
        self._rounds = rounds
        self._tally = tally
        self._chance = chance
        self._conversations: list[Conversation] = []

    async def run(self, deadline: float) -> None:
        installation = self._installation
        async with signed_in(installation.servers[0]) as self._founder:
            chance = random.Random(self._chance.random())
            self._books = Books(installation, self._founder, self._tally, chance)
            await self._books.open()
            over = asyncio.Event()
            async with asyncio.TaskGroup() as group:
                group.create_task(self._books.keep_writing(until=over))
                for number, faults in enumerate(self._rounds, 1):
                    if time.monotonic() > deadline:
                        break
                    name = f"{installation.name}, round {number}"
                    await self._play(name, faults)
                    done = self._tally.injections.total()
                    print(f"{done}: {name}: {', '.join(faults)}", file=sys.stderr)
                over.set()
            await self._books.check()
            for conversation in self._conversations:
                await conversation.check_kept()

    async def _play(self, name: str, faults: Round) -> None:
        """Only the exchange that a kill is aimed at speaks on the server that dies."""
        installation = self._installation
        target = self._chance.choice(installation.servers)
        spared = installation.other_than(target)
        first = len(self._conversations)
        aimed_at = {}
        for fault in faults:
            server = target if fault in OUTAGES else spared
            script = SCRIPTS[fault]
            aimed_at[fault] = await self._open(
                f"{name}, {fault}", server, script.tokens, script.manner
            )
        late = None
        if not set(faults).isdisjoint(OUTAGES):
            late = await self._open(f"{name}, sent into the outage", target, 30)

        async with asyncio.TaskGroup() as group:
            # So a Redis fault's page, like a model fault's, needs words from the other server.
            pages = [group.create_task(each.watch(target)) for each in aimed_at.values()]
            await asyncio.gather(*map(self._begin, aimed_at.values()))
            await asyncio.gather(*(self._inject(*pair, late) for pair in aimed_at.items()))
            await installation.recovered(self._founder.http)
            await asyncio.gather(*(self._check(*pair) for pair in aimed_at.items()))
            for page in pages:
                page.cancel()
        await asyncio.gather(*(each.carry_on() for each in self._conversations[first:]))

    async def _open(
        self, name: str, server: Process, tokens: int, manner: str = ""
    ) -> Conversation:
        conversation = Conversation(
            self._installation,
            self._founder,
            self._tally,
            name=name,
            server=server,
            monthly_cost=self._chance.randrange(1_000, 9_000),
            tokens=tokens,
            manner=manner,
        )
        await conversation.open()
        self._conversations.append(conversation)
        return conversation

    async def _begin(self, conversation: Conversation) -> None:
        await conversation.send()
        await conversation.has_shown(1)

    async def _inject(
        self, fault: Fault, conversation: Conversation, late: Conversation | None
    ) -> None:
        installation = self._installation
        server = conversation.server
        # Drawn before any wait, so that a seed gives the same ones however the waits fall.
        moment = self._chance.choice(SCRIPTS[fault].moments)
        head_start = self._chance.uniform(0, 0.25)
        seconds = self._chance.uniform(0, 2)

        await conversation.has_shown(moment)
        async with asyncio.TaskGroup() as group:
            if late and fault in OUTAGES:
                # These are under way as it strikes, so that some are cut off in the middle.
                group.create_task(late.send())
                group.create_task(self._books.decide(server))
                group.create_task(self._books.close_month(server))
                await asyncio.sleep(head_start)
            self._tally.injections[fault, installation.engine] += 1
            self._tally.mid_speech[fault] += conversation.heard < conversation.tokens
            match fault:
                case Fault.SERVER_KILLED:
                    await _restart(server, after=0)
                case Fault.DATABASE_STOPPED:
                    await _restart(installation.postgres, after=seconds / 2)
                case Fault.REDIS_KILLED:
                    await _restart(installation.redis, after=seconds)
                case Fault.DISK_FULL:
                    await self._run_out_of_disk(server, seconds)

    async def _run_out_of_disk(self, server: Process, seconds: float) -> None:
        """It stays full until a write has failed, and then for `seconds` more."""
        installation = self._installation
        await asyncio.to_thread(installation.fill_disk)
        for _ in range(MOST_WRITES_TO_A_FULL_DISK // 2):
            writes = await asyncio.gather(
                self._books.decide(server), self._books.close_month(server)
            )
            if any(write.answer != Answer.ACKNOWLEDGED for write in writes):
                break
            await asyncio.to_thread(installation.disk.fill)
        else:
            self._tally.problem(f"{installation.name}: a full disk made no write fail")
        await asyncio.sleep(seconds)
        await asyncio.to_thread(installation.disk.free)

    async def _check(self, fault: Fault, conversation: Conversation) -> None:
        script = SCRIPTS[fault]
        ending, kept = await conversation.ended()
        self._tally.endings[fault, ending] += 1
        if ending != script.ending:
            conversation.problem(f"the exchange ended as {ending}")

        said = script.tokens // 2 if script.manner else script.tokens
        if fault == Fault.SERVER_KILLED:
            said = conversation.heard
        elif kept < conversation.heard:
            conversation.problem("words that were shown are lost")
        lost = (said - kept) / RATE
        self._tally.worst_loss[fault] = max(self._tally.worst_loss[fault], lost)
        if lost > script.may_lose:
            conversation.problem(f"{lost:.2f} s of speech were lost")


async def _restart(process: Process, *, after: float) -> None:
    await asyncio.to_thread(process.kill)
    await asyncio.sleep(after)
    await asyncio.to_thread(process.start)
