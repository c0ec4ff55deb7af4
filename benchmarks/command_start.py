"""The CPU that each command costs with next to nothing to do, as a ratio to another checkout's.

    python -m benchmarks.command_start OTHER_CHECKOUT [WORD ...]

With words, it runs only the commands that have one of them. `ask`, `evaluate` and `serve` are left
out, since they start a model. The exit code is 1 if a command costs over half of the other's.
"""

import argparse
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig.processes import ROOT, hardware

SETUP = (
    "token ada",
    "ventures create Bakery",
    "preferences set budget.max_one_off 5000",
    "decisions record proceed Oven one_off_cost=900 monthly_cost=10",
    "backup kept.zip",
)
COMMANDS = (
    "--help",
    "audit verify",
    "audit exceptions",
    "backup new.zip",
    "conversations export ada",
    "coordinator summary",
    "decisions check one_off_cost=900",
    "decisions list",
    "decisions list --json",
    "demo",
    "doctor",
    "gate options.csv",
    "login-link ada",
    "preferences list",
    "preferences list --json",
    "restore kept.zip",
    "token ada",
    "ventures list",
    "ventures list --json",
    "waivers list",
)
MOST = 0.5


@dataclass(frozen=True)
class Side:
    checkout: Path
    folder: Path

    def set_up(self) -> None:
        self.folder.mkdir()
        (self.folder / "options.csv").write_text("title,one_off_cost\nVan,900\n")
        for command in SETUP:
            self._run(command, "data")
        shutil.copytree(self.folder / "data", self.folder / "with-sample")
        self._run("demo", "with-sample")

    def cpu_seconds(self, command: str) -> float:
        """`demo` finds its company made, and `restore` stops on finding that there is data."""
        (self.folder / "new.zip").unlink(missing_ok=True)
        return self._run(command, "with-sample" if command == "demo" else "data")

    def _run(self, command: str, data: str) -> float:
        env = {"PATH": os.environ["PATH"], "BOARDROOM_DATA_DIR": str(self.folder / data)}
        arguments = [sys.executable, self.checkout / "manage.py", *shlex.split(command)]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(arguments, env=env, cwd=self.folder, capture_output=True, text=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode and "Add --overwrite" not in done.stderr:
            sys.exit(f"`{command}` failed in {self.checkout}:\n{done.stdout}{done.stderr}")
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(hardware())
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        sides = Side(ROOT, Path(scratch, "this")), Side(options.other.resolve(), Path(scratch, "o"))
        for side in sides:
            side.set_up()
        for command in COMMANDS:
            if options.words and not set(options.words) & set(command.split()):
                continue
            rounds = [[side.cpu_seconds(command) for side in sides] for _ in range(options.rounds)]
            this, other = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(this / other)
            over = f"  over {MOST}×" if ratios[-1] > MOST else ""
            print(f"{command:<34}{this:.2f} s against {other:.2f} s: {ratios[-1]:.2f}×{over}")
    sys.exit(0 if max(ratios) <= MOST else 1)


if __name__ == "__main__":
    main()
