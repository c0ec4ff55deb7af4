"""The CPU that a command costs, as a ratio to another checkout's.

python -m benchmarks.command_start OTHER_CHECKOUT
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

COMMANDS = ("--help", "audit verify", "token ada", "ventures list")


def cpu_seconds(checkout: Path, command: str, data: Path) -> float:
    env = {"PATH": os.environ["PATH"], "BOARDROOM_DATA_DIR": str(data)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    arguments = [sys.executable, str(checkout / "manage.py"), *command.split()]
    subprocess.run(arguments, env=env, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sides = {Path(__file__).parents[1]: "this", options.other.resolve(): "other"}
        for command in COMMANDS:
            rounds = [
                [cpu_seconds(tree, command, Path(scratch, side)) for tree, side in sides.items()]
                for _ in range(options.rounds + 1)
            ]
            # The first round compiles and migrates.
            this, other = map(statistics.median, zip(*rounds[1:], strict=True))
            print(f"{command:<14} {this:.2f} s against {other:.2f} s: {this / other:.2f}×")


if __name__ == "__main__":
    main()
