"""Servers in scratch folders. Each is ended by its own process id."""

import os
import platform
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

ROOT = Path(__file__).parents[2]
_PROVIDERS = ("ANTHROPIC_", "CLAUDE_", "OPENAI_")
_FOREIGN = (*_PROVIDERS, "BOARDROOM_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITE")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def clean_environment(**changes: str) -> dict[str, str]:
    """No key, database or data folder of the person who runs this is ever used."""
    return {k: v for k, v in os.environ.items() if not k.startswith(_FOREIGN)} | changes


def hardware() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = f"{os.cpu_count()} cores of {name[1] if name else platform.machine()}"
    return f"{cores}, Python {platform.python_version()}"


class Process:
    """A server that listens on `port`. `{port}` in its command stands for that."""

    def __init__(
        self,
        command: Sequence[object],
        log: Path,
        env: Mapping[str, str] | None = None,
        *,
        cwd: Path = ROOT,
        user: str | None = None,
        core: int | None = None,
    ) -> None:
        self.port = free_port()
        self.log = log
        self.env = env or clean_environment()
        self.url = f"http://127.0.0.1:{self.port}"
        pin = [] if core is None else ["taskset", "-c", core]
        self._command = [str(part).format(port=self.port) for part in (*pin, *command)]
        self.cwd = cwd
        self._user = user

    def _spawn(self) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            return subprocess.Popen(
                self._command, env=self.env, cwd=self.cwd, user=self._user, stdout=log, stderr=log
            )

    def start(self) -> Self:
        self._process = self._spawn()
        deadline = time.monotonic() + 120
        while not self._is_ready():
            if not self.is_running or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self._command} did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
        return self

    def _is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    __enter__ = start

    def __exit__(self, *error: object) -> None:
        self.kill()


def paced_model(scratch: Path, core: int | None = None) -> Process:
    command = [sys.executable, "-m", "benchmarks.rig.paced_model", "{port}"]
    return Process(command, scratch / "model.log", core=core)


def boardroom(scratch: Path, model: Process, core: int | None = None, **env: str) -> Process:
    settings = {
        "BOARDROOM_DATA_DIR": str(scratch / "data"),
        "ANTHROPIC_BASE_URL": model.url,
        # High enough never to refuse, but still counted, as it is by default.
        "BOARDROOM_EXCHANGES_PER_MINUTE": "100000",
    }
    command = [sys.executable, "manage.py", "serve", "--port", "{port}"]
    return Process(
        command, scratch / "boardroom.log", clean_environment(**settings | env), core=core
    )


def run_command(server: Process, *arguments: str) -> str:
    command = [sys.executable, "manage.py", *arguments]
    return subprocess.check_output(command, env=server.env, cwd=server.cwd, text=True).strip()


def redis(scratch: Path) -> Process:
    command = ["redis-server", "--bind", "127.0.0.1", "--port", "{port}", "--save", ""]
    return Process(command, scratch / "redis.log", cwd=scratch)


class Postgres(Process):
    def __init__(self, cluster: Path, logs: Path) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._bin = Path(debian[-1] if debian else shutil.which("initdb") or "initdb").parent
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        cluster.mkdir()
        if user:
            shutil.chown(cluster, user)
        create = [self._bin / "initdb", cluster, "--auth=trust", "--username=postgres", "-EUTF8"]
        # A small log, in small files, fits a small disk and meets its end often.
        create.append("--wal-segsize=1")
        subprocess.run(create, user=user, cwd=cluster, check=True, capture_output=True)
        serve = [self._bin / "postgres", "-D", cluster, "-k", cluster, "-h", "127.0.0.1"]
        serve += ["-p", "{port}", "--max_wal_size=32MB", "--min_wal_size=2MB"]
        super().__init__(serve, logs / "postgres.log", cwd=cluster, user=user)
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def _is_ready(self) -> bool:
        ask = [self._bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(ask, check=False).returncode == 0

    def kill(self) -> None:
        """An immediate shutdown: no checkpoint, so the next start recovers as from a crash."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
