"""Starts `boardroom serve` in a fork of a process that has already imported the product.

Imports are most of a start's cost, and the drill pays for a hundred starts. Each server is still
a process of its own, which runs the whole command and inherits no connection.
"""

import gc
import os
import select
import signal
import subprocess
import sys
from importlib import import_module
from typing import Self

from benchmarks.rig.processes import Process

_SLOW_TO_IMPORT = (
    "config.urls",
    "config.asgi",
    "board.llm.claude.adapter",
    "anthropic.resources",
    "autobahn.websocket.protocol",
    "twisted.web.http",
)


class Fork:
    """What `Process` needs of a `Popen`, for a process that is the launcher's child."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._handle = os.fdopen(os.pidfd_open(pid))

    def poll(self) -> bool | None:
        return bool(select.select([self._handle], [], [], 0)[0]) or None

    def kill(self) -> None:
        if not self.poll():
            signal.pidfd_send_signal(self._handle.fileno(), signal.SIGKILL)

    def wait(self) -> None:
        select.select([self._handle], [], [])


class Launcher:
    """Forks servers that have the settings and the log of `like`."""

    def __init__(self, like: Process) -> None:
        self.like = like

    def __enter__(self) -> Self:
        with self.like.log.open("a") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                env=self.like.env,
                cwd=self.like.cwd,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.wait()

    def fork(self, port: int) -> Fork:
        print(port, file=self._process.stdin, flush=True)
        if not (pid := self._process.stdout.readline()):
            raise RuntimeError(f"The launcher has ended:\n{self.like.log.read_text()}")
        return Fork(int(pid))


class ForkedServer(Process):
    def __init__(self, launcher: Launcher) -> None:
        super().__init__(["serve"], launcher.like.log, launcher.like.env)
        self._launcher = launcher

    def _spawn(self) -> Fork:
        return self._launcher.fork(self.port)


def _fork_on_request() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    import_module("django").setup()
    for module in _SLOW_TO_IMPORT:
        import_module(module)
    gc.freeze()
    # Leaves no zombie, which the next server would take for a live holder of its exchanges.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for port in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            sys.argv[1:] = ["serve", "--port", port.strip()]
            import_module("config.cli").main()
            return


if __name__ == "__main__":
    _fork_on_request()
