"""Names trouble with the disk or the database from its error code, never from its text."""

import errno
import sqlite3
import sys
from enum import StrEnum
from pathlib import Path

from django.conf import settings


class Trouble(StrEnum):
    DISK_FULL = "disk_full"
    READ_ONLY = "read_only"
    LOCKED = "locked"
    UNREACHABLE = "unreachable"
    DISK_FAULT = "disk_fault"
    DAMAGED = "damaged"

    @property
    def heading(self) -> str:
        return _WORDING[self][0]

    @property
    def advice(self) -> str:
        return _WORDING[self][1]

    @property
    def sentence(self) -> str:
        return f"{self.heading}. {self.advice}"


_WORDING = {
    Trouble.DISK_FULL: (
        "The disk is full",
        "Nothing can be saved until whoever runs Boardroom frees some space.",
    ),
    Trouble.READ_ONLY: (
        "The storage is read-only",
        "Whoever runs Boardroom must let it read and write its data folder and its database.",
    ),
    Trouble.LOCKED: ("The database is locked", "Other work is holding it. Try again in a moment."),
    Trouble.UNREACHABLE: (
        "The database cannot be reached",
        "Try again in a moment. If it lasts, tell whoever runs Boardroom.",
    ),
    Trouble.DISK_FAULT: (
        "The disk refused a read or a write",
        "Whoever runs Boardroom should check the disk, its free space and any quota.",
    ),
    Trouble.DAMAGED: ("The database is damaged", "Whoever runs Boardroom must restore a backup."),
}
_BY_ERRNO = {
    errno.ENOSPC: Trouble.DISK_FULL,
    errno.EDQUOT: Trouble.DISK_FULL,
    errno.EROFS: Trouble.READ_ONLY,
    errno.EFBIG: Trouble.DISK_FAULT,
}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: Trouble.DISK_FULL,
    # The write-ahead log's index could not grow, which is how a full disk meets a new connection.
    sqlite3.SQLITE_IOERR_SHMSIZE: Trouble.DISK_FULL,
    sqlite3.SQLITE_READONLY: Trouble.READ_ONLY,
    sqlite3.SQLITE_BUSY: Trouble.LOCKED,
    sqlite3.SQLITE_LOCKED: Trouble.LOCKED,
    sqlite3.SQLITE_CANTOPEN: Trouble.UNREACHABLE,
    sqlite3.SQLITE_IOERR: Trouble.DISK_FAULT,
    sqlite3.SQLITE_CORRUPT: Trouble.DAMAGED,
    sqlite3.SQLITE_NOTADB: Trouble.DAMAGED,
}
#: PostgreSQL's codes, whole or by how they start.
_BY_SQLSTATE = {
    "53100": Trouble.DISK_FULL,
    "25006": Trouble.READ_ONLY,
    "55P03": Trouble.LOCKED,
    "40P01": Trouble.LOCKED,
    "08": Trouble.UNREACHABLE,
    "53300": Trouble.UNREACHABLE,
    "57P0": Trouble.UNREACHABLE,
    "58030": Trouble.DISK_FAULT,
    "XX001": Trouble.DAMAGED,
    "XX002": Trouble.DAMAGED,
}


def trouble_of(error: BaseException | None) -> Trouble | None:
    """The code may be some errors back: Django wraps the driver's, and a rollback can fail too."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if trouble := _coded_in(error):
            return trouble
        error = error.__cause__ or error.__context__
    return None


def _coded_in(error: BaseException) -> Trouble | None:
    if isinstance(error, PermissionError):
        is_ours = Path(str(error.filename)).is_relative_to(settings.DATA_DIR)
        return Trouble.READ_ONLY if is_ours else None
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if code := getattr(error, "sqlite_errorcode", None):
        # An extended code has its family in the low byte.
        return _BY_SQLITE_CODE.get(code) or _BY_SQLITE_CODE.get(code & 0xFF)
    if state := getattr(error, "sqlstate", None):
        return next((kind for start, kind in _BY_SQLSTATE.items() if state.startswith(start)), None)
    # With no code, no server answered. On SQLite the driver is not loaded, and is slow to load.
    psycopg = sys.modules.get("psycopg")
    return Trouble.UNREACHABLE if psycopg and isinstance(error, psycopg.OperationalError) else None
