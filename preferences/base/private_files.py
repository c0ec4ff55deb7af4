"""Files that only their owner may read. Each appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def create_private(path: Path, content: bytes) -> None:
    """Write `path` unless it exists. When processes race, all end up with the first one's."""
    if not path.exists():
        with _draft(path, content) as draft, suppress(FileExistsError):
            path.hardlink_to(draft)


def replace_private(path: Path, content: bytes) -> None:
    with _draft(path, content) as draft:
        draft.replace(path)


@contextmanager
def _draft(path: Path, content: bytes) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
