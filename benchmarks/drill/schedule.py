"""Which faults are injected, and which of them together."""

import random
from collections import Counter
from enum import StrEnum


class Engine(StrEnum):
    POSTGRESQL = "PostgreSQL"
    SQLITE = "SQLite"


class Fault(StrEnum):
    SERVER_KILLED = "kill -9 of a server"
    DATABASE_STOPPED = "database stopped"
    DISK_FULL = "disk full"
    REDIS_KILLED = "Redis killed"
    MODEL_HANGS = "model hangs"
    MODEL_DISCONNECTS = "model disconnects"


#: Faults that are in flight together in one installation. Each has an exchange of its own.
Round = list[Fault]

#: These refuse writes. A round has at most one, so that it is known how each exchange must end.
OUTAGES = (Fault.SERVER_KILLED, Fault.DATABASE_STOPPED, Fault.DISK_FULL)

PER_HUNDRED = {
    (Engine.SQLITE, Fault.DISK_FULL): 10,
    (Engine.POSTGRESQL, Fault.DISK_FULL): 5,
    (Engine.SQLITE, Fault.SERVER_KILLED): 7,
    (Engine.POSTGRESQL, Fault.SERVER_KILLED): 3,
    (Engine.POSTGRESQL, Fault.DATABASE_STOPPED): 10,
    (Engine.SQLITE, Fault.REDIS_KILLED): 10,
    (Engine.POSTGRESQL, Fault.REDIS_KILLED): 15,
    (Engine.SQLITE, Fault.MODEL_HANGS): 10,
    (Engine.POSTGRESQL, Fault.MODEL_HANGS): 10,
    (Engine.SQLITE, Fault.MODEL_DISCONNECTS): 10,
    (Engine.POSTGRESQL, Fault.MODEL_DISCONNECTS): 10,
}


def deal(faults: int, chance: random.Random) -> dict[Engine, list[Round]]:
    """Exactly `faults` injections, in as few rounds as have no fault twice and one outage."""
    counts: Counter[tuple[Engine, Fault]] = Counter()
    for _ in range(faults):
        counts[min(PER_HUNDRED, key=lambda kind: (counts[kind] + 0.5) / PER_HUNDRED[kind])] += 1
    return {
        engine: _rounds({fault: counts[engine, fault] for fault in Fault}, chance)
        for engine in Engine
    }


def _rounds(counts: dict[Fault, int], chance: random.Random) -> list[Round]:
    rounds = [[fault] for fault in OUTAGES for _ in range(counts[fault])]
    rounds += [[] for _ in range(max(counts.values()) - len(rounds))]
    for fault in Fault:
        if fault not in OUTAGES:
            for faults in chance.sample(rounds, counts[fault]):
                faults.append(fault)
    chance.shuffle(rounds)
    return [faults for faults in rounds if faults]
