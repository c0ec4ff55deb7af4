"""Decisions and closes, written throughout the drill and looked for at its end."""

import asyncio
import itertools
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from benchmarks.drill.installation import Installation
from benchmarks.drill.tally import Tally
from benchmarks.drill.writes import Answer, Write, attempt
from benchmarks.rig.founder import Founder
from benchmarks.rig.processes import Process

_ALL = "limit=1000000"


@dataclass(frozen=True)
class Sent:
    body: dict[str, Any]
    write: Write


class Books:
    """No two decisions have the same title, nor two closes the same cash."""

    def __init__(
        self, installation: Installation, founder: Founder, tally: Tally, chance: random.Random
    ) -> None:
        self._installation = installation
        self._founder = founder
        self._tally = tally
        self._chance = chance
        self._numbers = itertools.count(1)
        self._decisions: list[Sent] = []
        self._closes: list[Sent] = []
        self._venture = f"/ventures/{founder.venture_id}"
        today = datetime.now(UTC)
        now = today.year * 12 + today.month - 1
        # The latest first. One month back might not be over in the chairman's time zone.
        self._months = [f"{n // 12}-{n % 12 + 1:02}" for n in range(now - 2, now - 122, -1)]

    async def open(self) -> None:
        """From here on, a close writes a baseline too if and only if it is of the latest month."""
        await self.close_month(self._installation.servers[0], self._months[0])

    async def keep_writing(self, until: asyncio.Event) -> None:
        writes = itertools.cycle((self.decide, self.close_month))
        while not until.is_set():
            await next(writes)(self._chance.choice(self._installation.servers))
            await asyncio.sleep(self._chance.uniform(0, 3))

    async def decide(self, server: Process) -> Write:
        number = next(self._numbers)
        body = {
            "venture_id": self._founder.venture_id,
            "title": f"Decision {number}",
            "decision": "pause",
            "figures": {"one_off_cost": number},
        }
        return await self._post(server, "/decisions", body, self._decisions)

    async def close_month(self, server: Process, month: str | None = None) -> Write:
        body = {
            "month": month
            or self._chance.choice([self._months[0], self._chance.choice(self._months)]),
            "cash": 500_000 + next(self._numbers),
            "cost": self._chance.randrange(40_000, 60_000),
            "revenue": self._chance.randrange(20_000, 40_000),
            "one_off_cost": self._chance.randrange(5_000),
        }
        return await self._post(server, f"{self._venture}/closes", body, self._closes)

    async def _post(
        self, server: Process, path: str, body: dict[str, Any], sent: list[Sent]
    ) -> Write:
        write = await attempt(self._founder.api(server, "POST", path, body))
        sent.append(Sent(body, write))
        return write

    async def check(self) -> None:
        decisions = (await self._get(f"/decisions?{_ALL}"))["items"]
        closes = (await self._get(f"{self._venture}/closes?corrected=true&{_ALL}"))["items"]
        self._compare("Decisions", self._decisions, decisions, key="title")
        self._compare("Closes", self._closes, closes, key="cash")
        await self._check_ledger(decisions, closes)

    def _compare(self, kind: str, sent: list[Sent], rows: list[Any], *, key: str) -> None:
        found = defaultdict(list)
        for row in rows:
            found[row[key]].append(row)
        for each in sent:
            name = f"{self._installation.name}: {kind}: the one with {key} {each.body[key]}"
            copies = found[each.body[key]]
            self._tally.count_write(kind, name, each.write, len(copies))
            owed = each.body
            if each.write.answer == Answer.ACKNOWLEDGED:
                owed = owed | {part: each.write.reply[part] for part in ("id", "entry_number")}
            if not all(_holds(row, owed) for row in copies):
                self._tally.problem(f"{name} is not as it was sent")
        if not any(each.write.answer == Answer.ACKNOWLEDGED for each in sent):
            self._tally.problem(f"{self._installation.name}: {kind}: none was acknowledged")

    async def _check_ledger(self, decisions: list[Any], closes: list[Any]) -> None:
        """Half a write would be an entry without its row, or a baseline without its close."""
        name = self._installation.name
        entries = [row["entry"] for row in (await self._get(f"/audit/entries?{_ALL}"))["items"]]
        kinds = Counter(entry["kind"] for entry in entries)
        if (kinds["decision"], kinds["close"]) != (len(decisions), len(closes)):
            self._tally.problem(f"{name}: the ledger has other decisions or closes than are listed")
        baselines = [entry["content"] for entry in entries if entry["kind"] == "baseline"]
        latest = [close["cash"] for close in closes if close["month"] == self._months[0]]
        if sorted(Decimal(baseline["cash"]) for baseline in baselines) != sorted(latest):
            self._tally.problem(f"{name}: the baselines are not those of the closes")
        report = await self._get("/audit/verify")
        if report["intact"]:
            self._tally.ledger_entries += report["entries"]
        else:
            self._tally.problem(f"{name}: the ledger does not verify: {report['faults'][:3]}")

    async def _get(self, path: str) -> Any:
        return await self._founder.api(self._installation.servers[0], "GET", path)


def _holds(row: Any, owed: Any) -> bool:
    if isinstance(owed, dict):
        return all(key in row and _holds(row[key], value) for key, value in owed.items())
    return bool(row == owed)
