"""The fault drill: scratch installations on both engines, broken in mid-speech.

    python -m benchmarks.drill [--faults 1000] [--seed 1] [--minutes N] [--logs FOLDER]

It needs `redis-server`, PostgreSQL's programs, and root, to mount the small disks that it fills.
Decisions are recorded and months closed throughout, and Retry is pressed after every failure. It
exits 0 only if all that was accepted is kept, nothing refused is there, no speech lost more than
two seconds, no session stayed stuck, and every ledger verifies.
"""

import argparse
import asyncio
import math
import os
import random
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.drill.installation import Installation
from benchmarks.drill.rounds import Drill
from benchmarks.drill.schedule import Engine, Round, deal
from benchmarks.drill.tally import Tally
from benchmarks.rig import processes

#: Most of a fault's time is spent waiting, so several installations are drilled at once.
INSTALLATIONS = (Engine.POSTGRESQL, Engine.POSTGRESQL, Engine.SQLITE, Engine.SQLITE)
#: Like Ctrl+C, these end the servers and unmount the disks.
ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


def share_out(faults: int, chance: random.Random) -> list[tuple[Engine, list[Round]]]:
    shares = []
    for engine, rounds in deal(faults, chance).items():
        count = min(INSTALLATIONS.count(engine), len(rounds))
        shares += [(engine, rounds[first::count]) for first in range(count)]
    return shares


async def drill_all(drills: list[Drill], deadline: float) -> None:
    for ending in ENDING_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(ending, asyncio.current_task().cancel)
    async with asyncio.TaskGroup() as group:
        for drill in drills:
            group.create_task(drill.run(deadline))


def run(faults: int, seed: int, deadline: float, logs: Path | None) -> Tally:
    chance = random.Random(seed)
    tally = Tally()
    # This is outside the event loop, so that nothing is still starting a server as it unwinds.
    with ExitStack() as running:
        scratch = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="drill-")))
        scratch.chmod(0o711)
        logs = logs or scratch
        logs.mkdir(parents=True, exist_ok=True)
        model = running.enter_context(processes.paced_model(logs))
        installations = []
        drills = []
        for number, (engine, rounds) in enumerate(share_out(faults, chance), 1):
            name = f"{engine}-{number}"
            installation = Installation(engine, scratch / name, logs / name, model)
            installations.append(installation)
            drills.append(Drill(installation, rounds, tally, random.Random(chance.random())))
        with ThreadPoolExecutor() as threads:
            list(threads.map(running.enter_context, installations))
        asyncio.run(drill_all(drills, deadline))
    if tally.injections.total() < faults:
        tally.problem(f"Time ran out before all {faults} faults were injected.")
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--faults", type=int, default=1000, help="injections; default: 1000")
    parser.add_argument("--seed", type=int, default=1, help="sets their order and moments")
    parser.add_argument("--minutes", type=float, default=math.inf, help="then stop, check and fail")
    parser.add_argument("--logs", type=Path, help="keep the servers' logs in this folder")
    options = parser.parse_args()
    if options.faults < 1:
        parser.error("--faults must be 1 or more.")
    if os.geteuid() != 0:
        parser.error("The drill needs root, to mount a small tmpfs under each scratch database.")
    for ending in ENDING_SIGNALS:
        signal.signal(ending, signal.default_int_handler)

    began = time.monotonic()
    try:
        tally = run(options.faults, options.seed, began + 60 * options.minutes, options.logs)
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit("The drill was stopped before its end.")
    print(tally.report())
    minutes = (time.monotonic() - began) / 60
    print(f"It took {minutes:.1f} minutes with seed {options.seed}, on {processes.hardware()}.")
    sys.exit(bool(tally.problems))


if __name__ == "__main__":
    main()
