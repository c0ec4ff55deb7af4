"""Runs the child, so that no file can hang the server or take its memory."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from board.documents.reading.parts import MOST_BYTES, Reading
from preferences.errors import Refused, TooLarge

SECONDS = 60
MEMORY = 1024**3
_reader_slots = threading.BoundedSemaphore(2)


def read_file(data: bytes, kind: str) -> Reading:
    if len(data) > MOST_BYTES:
        raise TooLarge("An upload can be at most 25 MB.")
    if not data:
        raise Refused("It is empty.")
    command = [sys.executable, "-P", "-m", "board.documents.reading.child", kind]
    # None of the server's secrets go with it.
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[3]),
        "OPENBLAS_NUM_THREADS": "1",
        **{k: v for k, v in os.environ.items() if k in ("SYSTEMROOT", "LD_LIBRARY_PATH", "HOME")},
    }
    try:
        with _reader_slots:
            child = subprocess.run(
                [*command, str(SECONDS), str(MEMORY)],
                input=data,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
                timeout=SECONDS,
                check=True,
            )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"Reading it took over {SECONDS} seconds. Split it into parts.") from None
    except subprocess.CalledProcessError:
        limit = f"{MEMORY // 1024**2:,} MB of memory"
        raise TooLarge(f"It could not be read within {limit}. Split it into parts.") from None
    answer = json.loads(child.stdout)
    if "problem" in answer:
        raise (TooLarge if answer["too_large"] else Refused)(answer["problem"])
    return Reading(**answer)
