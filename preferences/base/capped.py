"""Runs a function in a child process, so that no file can hang the server or take its memory."""

import io
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from preferences.errors import BoardroomError, Refused, TooLarge

SECONDS = 60
MEMORY = 1024**3
_OUT_OF_MEMORY = 3
_slots = threading.BoundedSemaphore(2)

P = ParamSpec("P")
T = TypeVar("T")


def run_capped(function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """`function` must be importable without Django, and return plain values or dataclasses.

    A BoardroomError that it raises is raised here.
    """
    # None of the server's secrets go with it.
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "OPENBLAS_NUM_THREADS": "1",
        **{k: v for k, v in os.environ.items() if k in ("SYSTEMROOT", "LD_LIBRARY_PATH", "HOME")},
    }
    try:
        with _slots:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__, str(SECONDS), str(MEMORY)],
                input=pickle.dumps((function, arguments, options)),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
                timeout=SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"Reading it took over {SECONDS} seconds. Split it into parts.") from None
    # A library written in C does not raise when memory runs out, but ends on a signal.
    if child.returncode == _OUT_OF_MEMORY or child.returncode < 0:
        limit = f"{MEMORY // 1024**2:,} MB of memory"
        raise TooLarge(f"It could not be read within {limit}. Split it into parts.")
    if child.returncode:
        raise Refused("Its reader failed. It may be damaged, so save or export it again.")
    answer: T = _Answer(io.BytesIO(child.stdout)).load()
    if isinstance(answer, BoardroomError):
        raise answer
    return answer


class _Answer(pickle.Unpickler):
    """The child has handled a stranger's file, so its answer may hold only data."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if isinstance(found, type) and (
            is_dataclass(found) or issubclass(found, BoardroomError | Decimal | date)
        ):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


def _limit(seconds: int, memory: int) -> None:
    """The parent keeps the time too. This limit ends a child whose parent has died."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 1, seconds + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses it.
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _answer() -> bytes:
    function, arguments, options = pickle.load(sys.stdin.buffer)
    try:
        return pickle.dumps(function(*arguments, **options))
    except BoardroomError as error:
        return pickle.dumps(error)


if __name__ == "__main__":
    _limit(int(sys.argv[1]), int(sys.argv[2]))
    try:
        sys.stdout.buffer.write(_answer())
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
