"""The real product in processes of its own."""

import functools
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.db import connection

from board.models import Exchange

MANAGE = Path(__file__).parents[2] / "manage.py"


def wait_for(condition, seconds=20):
    """Poll until `condition()` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s"
        time.sleep(0.02)
    return result


def shared_database():
    """The environment in which another process uses this test run's database."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return {"DATABASE_URL": f"sqlite:///{name}"}
    return {"DATABASE_URL": urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()}


def new_data_folder(path):
    """The environment of a new installation."""
    return {"BOARDROOM_DATA_DIR": str(path), "DATABASE_URL": "", "REDIS_URL": ""}


def migrated_data_folder(path):
    """The same, but with its tables made already, which saves a test some seconds."""
    Path(path).mkdir(parents=True, exist_ok=True)
    for database in _migrated_once().glob("*.sqlite3*"):
        shutil.copy(database, path)
    return new_data_folder(path)


@functools.cache
def _migrated_once():
    folder = Path(tempfile.mkdtemp(dir=os.environ["BOARDROOM_DATA_DIR"]))
    migrated = boardroom("migrate", env=new_data_folder(folder))
    assert migrated.returncode == 0, migrated.stderr
    return folder


def _environment(changes):
    return {**os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE": "", **changes}


def boardroom(*arguments, env, input=None):
    command = [sys.executable, MANAGE, *map(str, arguments)]
    return subprocess.run(
        command, env=_environment(env), input=input, capture_output=True, text=True, timeout=300
    )


def run(*arguments):
    """All that a command prints when it is called in this process."""
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


class Server:
    """`boardroom serve` on a free port."""

    def __init__(self, env, program=(MANAGE,)):
        self.env, self.port = env, 0
        self._program = program
        self._log = Path(tempfile.mkdtemp(dir=os.environ["BOARDROOM_DATA_DIR"])) / "server.log"

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *self._program, "serve", "--port", str(self.port)],
                env=_environment(self.env),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.port = int(wait_for(self._listening, 90)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def _listening(self):
        assert self.process.poll() is None, self.output
        return re.search(r"Listening on \S+:(\d+)", self.output)

    @property
    def output(self):
        return self._log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


@pytest.fixture(scope="session")
def _shared_server(django_db_setup, _shared_stand_in):
    unlimited = {"BOARDROOM_EXCHANGES_PER_MINUTE": "0"}
    with Server(shared_database() | _shared_stand_in.env | unlimited) as server:
        yield server


@pytest.fixture
def server(_shared_server, transactional_db, claude):
    """A running server that sees what the test stores. A traceback in its log fails the test."""
    before = len(_shared_server.output)
    yield _shared_server
    for pause in claude.pauses:
        pause.release()
    holder = f"{_shared_server.process.pid}@"
    wait_for(lambda: not Exchange.objects.filter(status="running", holder__startswith=holder))
    assert "Traceback" not in _shared_server.output[before:], _shared_server.output[before:]
