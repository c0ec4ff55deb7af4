"""Trouble with the disk or the database is named wherever it shows. The errors are real ones."""

import errno
import logging
import sqlite3
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from filelock import FileLock

from config.logs import LogFormatter
from preferences.base.storage import Trouble, trouble_of
from tests.support.people import signed_in
from tests.support.server import run

PRIVATE = "we are nearly out of cash"


def sqlite_error(folder, trouble):
    path = folder / "troubled.sqlite3"
    with closing(sqlite3.connect(path)) as first, closing(sqlite3.connect(path, 0)) as second:
        first.execute("CREATE TABLE notes (text)")
        match trouble:
            case Trouble.DISK_FULL:
                second.execute("PRAGMA max_page_count = 2")
            case Trouble.READ_ONLY:
                second.execute("PRAGMA query_only = ON")
            case Trouble.LOCKED:
                first.execute("BEGIN IMMEDIATE")
            case Trouble.DAMAGED:
                path.write_text("Not a database. " * 100)
        try:
            if trouble == Trouble.UNREACHABLE:
                sqlite3.connect(folder / "unmounted" / "boardroom.sqlite3")
            second.execute("INSERT INTO notes VALUES (zeroblob(100000))")
        except sqlite3.Error as error:
            return error
    raise AssertionError("SQLite took the write")


@pytest.fixture(params=[trouble for trouble in Trouble if trouble != Trouble.DISK_FAULT])
def trouble(request):
    return request.param


@pytest.fixture
def failing(trouble, tmp_path):
    """Inside it, every query meets the trouble."""
    cause = sqlite_error(tmp_path, trouble)

    def fail(*arguments):
        raise OperationalError(*cause.args) from cause

    return lambda: connection.execute_wrapper(fail)


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(LogFormatter(as_json=False))
    return caplog


def test_pages_the_api_the_health_check_and_the_log_name_it(chairman, api, trouble, failing, log):
    browser = signed_in(chairman.user)
    browser.raise_request_exception = False
    program = api(chairman.user)

    with failing():
        page = browser.get("/")
        panel = browser.get("/", headers={"HX-Request": "true"})
        replies = [program.get("/ventures"), Client().get("/healthz")]

    assert {reply.status_code for reply in (page, panel, *replies)} == {503}
    assert f"<h1>{trouble.heading}</h1>" in page.text
    assert panel.text == trouble.sentence
    assert [reply.json()["error"] for reply in replies] == [trouble.sentence] * 2
    assert f"storage={trouble}" in log.text
    assert f"The health check failed: OperationalError ({trouble})" in log.text


@pytest.mark.parametrize(("still_answers", "status"), [(False, 503), (True, 500)])
def test_the_api_names_a_database_that_goes_while_a_reply_is_built(
    chairman, venture, api, monkeypatch, still_answers, status
):
    def fail(venture):
        with connection.wrap_database_errors:
            raise connection.Database.OperationalError

    monkeypatch.setattr("preferences.state.ventures.state_of", fail)
    monkeypatch.setattr(connection, "is_usable", lambda: still_answers)

    reply = api(chairman.user).get(f"/ventures/{venture.pk}")

    assert reply.status_code == status
    assert (reply.json()["error"] == Trouble.UNREACHABLE.sentence) != still_answers


def test_commands_name_it(db, trouble, failing, tmp_path):
    for command in (["backup", tmp_path / "backup.zip"], ["audit", "verify"]):
        with failing(), pytest.raises(CommandError, match=trouble.heading):
            run(*command)


def test_a_command_names_a_data_folder_that_takes_no_writes(db, monkeypatch):
    def refuse(lock, *arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied", lock.lock_file)

    monkeypatch.setattr(FileLock, "__enter__", refuse)

    with pytest.raises(CommandError, match=r"The storage is read-only: .*migrate\.lock"):
        run("audit", "verify")


def test_the_health_check_finds_a_full_disk_while_the_database_answers(db, client, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda dir: Path("/dev/full").open("wb"))  # noqa: SIM115

    reply = client.get("/healthz")

    assert (reply.status_code, reply.json()["error"]) == (503, Trouble.DISK_FULL.sentence)


def test_the_health_check_finds_a_database_that_only_reads(db, client):
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA query_only = ON" if is_sqlite else "SET TRANSACTION READ ONLY")
        try:
            reply = client.get("/healthz")
        finally:
            if is_sqlite:
                cursor.execute("PRAGMA query_only = OFF")
            else:
                connection.set_rollback(True)

    assert (reply.status_code, reply.json()["error"]) == (503, Trouble.READ_ONLY.sentence)


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (psycopg.errors.DiskFull(), Trouble.DISK_FULL),
        (psycopg.errors.LockNotAvailable(), Trouble.LOCKED),
        (psycopg.errors.AdminShutdown(), Trouble.UNREACHABLE),
        (psycopg.OperationalError("connection failed"), Trouble.UNREACHABLE),
        (psycopg.errors.QueryCanceled(), None),
        (OSError(errno.EROFS, "Read-only file system"), Trouble.READ_ONLY),
        (PermissionError(errno.EACCES, "Permission denied", "/elsewhere/figures.csv"), None),
        (ValueError("database or disk is full"), None),
    ],
)
def test_only_the_code_decides(error, expected):
    assert trouble_of(error) == expected


@pytest.mark.parametrize("command", [["serve", "--port", "-1"], ["audit", "verify"]])
def test_a_newer_releases_database_is_refused(db, command):
    MigrationRecorder(connection).record_applied("board", "9999_later")

    with pytest.raises(CommandError, match="A newer Boardroom wrote this database"):
        run(*command)


def test_a_traceback_that_a_library_logs_as_text_keeps_its_frames_and_types(log):
    try:
        try:
            raise KeyError(PRIVATE)
        except KeyError as error:
            raise ValueError(f"{PRIVATE}\ncash: {PRIVATE}") from error
    except ValueError:
        logging.getLogger("daphne.http_protocol").error(traceback.format_exc())

    assert "in test_a_traceback_that_a_library_logs" in log.text
    assert {"KeyError", "ValueError"} <= set(log.text.splitlines())
    assert "cash" not in log.text
