"""Two servers, a Redis and a database, whose data is all on one small disk."""

import asyncio
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

import aiohttp

from benchmarks.drill.disk import SmallDisk
from benchmarks.drill.launcher import ForkedServer, Launcher
from benchmarks.drill.schedule import Engine
from benchmarks.rig import processes
from benchmarks.rig.processes import Process

#: The default of two minutes would only make each hang longer.
MODEL_PATIENCE = 5
RECOVERY_SECONDS = 60
FAILED_REQUEST = (aiohttp.ClientError, TimeoutError)


class Installation:
    def __init__(self, engine: Engine, folder: Path, logs: Path, model: Process) -> None:
        self.engine = engine
        self.name = folder.name
        self.disk = SmallDisk(folder / "disk")
        self.postgres: Process | None = None
        self._logs = logs
        self._model = model
        for needed in (folder, logs):
            needed.mkdir(exist_ok=True)
        folder.chmod(0o711)

    def __enter__(self) -> Self:
        with ExitStack() as running:
            running.enter_context(self.disk)
            self.redis = running.enter_context(processes.redis(self._logs))
            env = {
                "BOARDROOM_DATA_DIR": str(self.disk.folder / "data"),
                "BOARDROOM_MODEL_PATIENCE": str(MODEL_PATIENCE),
                "REDIS_URL": f"redis://127.0.0.1:{self.redis.port}",
            }
            if self.engine == Engine.POSTGRESQL:
                postgres = processes.Postgres(self.disk.folder / "postgres", self._logs)
                self.postgres = running.enter_context(postgres)
                env["DATABASE_URL"] = postgres.url
            settings = processes.boardroom(self._logs, self._model, **env)
            processes.run_command(settings, "migrate")
            launcher = running.enter_context(Launcher(like=settings))
            self.servers = [running.enter_context(ForkedServer(launcher)) for _ in range(2)]
            self._running = running.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._running.close()

    def other_than(self, server: Process) -> Process:
        return next(other for other in self.servers if other is not server)

    def fill_disk(self) -> None:
        if self.engine == Engine.SQLITE:
            # SQLite writes over its old log, which would hide a full disk for megabytes.
            file = self.disk.folder / "data" / "boardroom.sqlite3"
            with closing(sqlite3.connect(file)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.disk.fill()

    async def recovered(self, http: aiohttp.ClientSession) -> None:
        """No server is restarted here: each must find its database again by itself."""
        async with asyncio.timeout(RECOVERY_SECONDS):
            while not await self._is_healthy(http):
                # PostgreSQL shuts itself down when it has no room for its log.
                if self.postgres and not self.postgres.is_running:
                    await asyncio.to_thread(self.postgres.start)
                await asyncio.sleep(0.2)

    async def _is_healthy(self, http: aiohttp.ClientSession) -> bool:
        with suppress(*FAILED_REQUEST):
            for server in self.servers:
                await http.get(f"{server.url}/healthz")
            return True
        return False
