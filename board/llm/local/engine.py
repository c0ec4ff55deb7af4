"""Starts the child process, follows its progress, and starts it again if it dies."""

import asyncio
import json
import logging
import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Emit, Heartbeat
from board.llm.local.progress import EngineProgress

# Shown in the terminal, where a person waits for the download.
progress_log = logging.getLogger("boardroom.progress")


class Engine:
    """Serves the first of `names` that can be found or downloaded."""

    def __init__(self, names: tuple[str, ...], store: Path, context_tokens: int) -> None:
        self.key = secrets.token_urlsafe(24)
        self.progress = EngineProgress(name=names[0])
        self._order = {
            "names": names,
            "store": str(store),
            "key": self.key,
            "context_tokens": context_tokens,
        }
        self._child: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self._child and self._child.poll() is None and self.progress.stage != "failed":
                return
            self.progress = EngineProgress("looking for", self.progress.name)
            self._child = child = subprocess.Popen(
                [sys.executable, "-m", "board.llm.local.child"],
                env=_child_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                errors="replace",
                # Ctrl+C must reach only the server, which lets running exchanges finish.
                # Not a new session, which Linux may schedule apart, whatever its priority.
                process_group=0,
            )
            threading.Thread(target=self._follow, args=[child], daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()
            self._child = None
            self.progress = EngineProgress(name=self.progress.name)

    async def address(self, emit: Emit) -> str:
        self.start()
        seen = None
        while (progress := self.progress).stage != "listening":
            if progress.stage in ("failed", "idle"):
                raise ModelError(ErrorKind.MODEL, progress.problem)
            # A stalled download sends no heartbeat, so that the caller's silence timer ends it.
            if progress.done != seen or progress.stage != "downloading":
                emit(Heartbeat())
            seen = progress.done
            await asyncio.sleep(0.1)
        return progress.url

    def _follow(self, child: subprocess.Popen[str]) -> None:
        assert child.stdin is not None
        assert child.stdout is not None
        with suppress(BrokenPipeError), child:
            print(json.dumps(self._order), file=child.stdin, flush=True)
            for line in child.stdout:
                if line.startswith('{"stage"'):
                    fields = {"name": self.progress.name} | json.loads(line)
                    self._advance(child, EngineProgress(**fields))
        if self.progress.stage != "failed":
            problem = "Its process ended. The machine may be short of memory."
            self._advance(child, EngineProgress("failed", self.progress.name, problem=problem))

    def _advance(self, child: subprocess.Popen[str], progress: EngineProgress) -> None:
        with self._lock:
            if child is not self._child:
                return
            before = self.progress
            self.progress = progress = before.followed_by(progress, time.monotonic())
        # The terminal gets a line for each stage, and for each tenth of a download.
        old, new = ((seen.stage, (seen.percent or 0) // 10) for seen in (before, progress))
        if old != new and progress.stage != "looking for":
            ready = f"The board speaks through {progress.name}, on this machine."
            progress_log.info(progress.activity or progress.problem or ready)


def _child_environment() -> dict[str, str]:
    """Python is told not to import from the working folder, so it needs this package's own."""
    paths = [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH", "")]
    return {
        # llama.cpp's threads spin while they wait for each other, which on a busy machine takes
        # the core from the thread that they wait for.
        "GOMP_SPINCOUNT": "5000",
        **os.environ,
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
    }
