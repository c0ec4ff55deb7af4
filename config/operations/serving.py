"""Counts the servers on this data folder. Each holds a file lock, which dies with it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout


@contextmanager
def serving() -> Iterator[None]:
    server_count()  # Clears away the locks of servers that were killed.
    lock = FileLock(_folder() / f"{uuid.uuid4().hex}.lock")
    with _folder_lock():  # Or a count could delete the new file before it is locked.
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


def server_count() -> int:
    count = 0
    with _folder_lock():
        for path in _folder().glob("*.lock"):
            try:
                with FileLock(path, blocking=False):
                    pass
            except Timeout:
                count += 1
            else:
                path.unlink(missing_ok=True)
    return count


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "servers"
    folder.mkdir(exist_ok=True)
    return folder


def _folder_lock() -> FileLock:
    return FileLock(_folder() / "counting")
