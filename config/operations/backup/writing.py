"""Making a backup, while the server goes on serving."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection, models, transaction
from django.utils import timezone

from config.operations import schema
from config.operations.backup import archive, tables
from config.operations.backup.archive import Manifest, TableSummary
from preferences.base import releases
from preferences.errors import Refused
from preferences.ledger import signing

_TRIES = 3


@dataclass(frozen=True)
class WrittenBackup:
    manifest: Manifest
    #: Uploads that the database names and the disk does not have.
    lost: list[str]


def may_replace(path: Path) -> bool:
    """Only an earlier backup or an empty file, so that a mistyped name destroys nothing."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return path.is_file()
        with ZipFile(path) as zipped:
            return archive.file_member(archive.SECRET_KEY) in zipped.namelist()
    except (BadZipFile, OSError):
        return False


def write_backup(path: Path) -> WrittenBackup:
    """The file appears whole or not at all, and only its owner can read it."""
    signing.create_first_key()  # So that a restored copy shares it.
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            # A document removed after the snapshot began has lost its file, so look again.
            for _ in range(_TRIES):
                with draft.open("wb") as file:
                    written = _write(file)
                    file.flush()
                    os.fsync(file.fileno())
                if not written.lost:
                    break
            draft.replace(path)
    except OSError as error:
        raise Refused(f"The backup cannot be written to {path}: {error.strerror}.") from error
    return written


def _write(file: IO[bytes]) -> WrittenBackup:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as zipped:
        with _snapshot():
            manifest, uploads = _write_tables(zipped)
        lost = []
        for name in (*archive.KEY_FILES, *uploads):
            try:
                content = _content_of(name)
            except FileNotFoundError:
                if name in uploads:
                    lost.append(name)
            else:
                zipped.writestr(archive.file_member(name), content)
                manifest.files[name] = hashlib.sha256(content).hexdigest()
        zipped.writestr(archive.MANIFEST, manifest.model_dump_json(indent=2))
    return WrittenBackup(manifest, lost)


def _content_of(name: str) -> bytes:
    if name == archive.SECRET_KEY:
        return str(settings.SECRET_KEY).encode()  # It may have come from the environment.
    return Path(settings.DATA_DIR, name).read_bytes()


def _write_tables(zipped: ZipFile) -> tuple[Manifest, list[str]]:
    applied = releases.recorded_migrations()
    releases.require_known(applied, source="database")
    manifest = Manifest(created_at=timezone.now(), migrations=applied, tables={}, files={})
    uploads: set[str] = set()
    for table, model in tables.models_in(schema.current_state()).items():
        fields = tables.fields_of(model)
        rows = 0
        with zipped.open(archive.table_member(table), "w", force_zip64=True) as member:
            for line in tables.dump(model):
                member.write(line)
                rows += 1
        manifest.tables[table] = TableSummary(columns=list(fields), rows=rows)
        for field in fields.values():
            if isinstance(field, models.FileField):
                uploads.update(filter(None, model._base_manager.values_list(field.name, flat=True)))
    return manifest, [f"{archive.UPLOADS}/{name}" for name in sorted(uploads)]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees one moment, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
