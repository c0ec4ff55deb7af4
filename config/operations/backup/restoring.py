"""Putting a backup back. Nothing changes until all of it has been read and accepted."""

import hashlib
import json
import shutil
import tempfile
import zlib
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, IntegrityError, connection, transaction

from config.operations import schema, serving
from config.operations.backup import archive, tables
from config.operations.backup.archive import Manifest
from preferences.base import releases
from preferences.base.command import migration_lock, reach_database
from preferences.base.text import clean_line
from preferences.errors import Conflict, Refused
from preferences.models import User

# zipfile raises most of these for one damaged header or another.
_BAD_ZIP = (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error)
_BAD_ROWS = (ArithmeticError, DataError, IntegrityError, ValidationError)


def restore_backup(path: Path, *, overwrite: bool) -> Manifest:
    if serving.server_count():
        raise Conflict(
            "Boardroom is serving from this data folder. Stop it, and any agent that runs "
            "`boardroom mcp`, then restore."
        )
    reach_database()
    try:
        with (
            migration_lock(),
            ZipFile(path) as zipped,
            tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as folder,
        ):
            manifest = _read_manifest(zipped)
            if not overwrite and (_holds_data() or _would_lose_files(manifest)):
                raise Conflict(
                    "This installation already holds data. Add --overwrite to replace all of it."
                )
            _unpack_files(zipped, manifest, Path(folder))
            _replace_database(zipped, manifest)
            _replace_files(manifest, Path(folder))
    except (*_BAD_ZIP, *_BAD_ROWS) as error:
        cause = clean_line(str(error))[:120].rstrip(".") or type(error).__name__
        raise Refused(
            f"{path} is damaged, or is not a Boardroom backup ({cause}). Nothing was changed."
        ) from error
    except OSError as error:
        cause = f"{error.strerror or error} ({error.filename or path})"
        raise Refused(f"The backup could not be restored: {cause}.") from error
    return manifest


def _read_manifest(zipped: ZipFile) -> Manifest:
    stated = json.loads(zipped.read(archive.MANIFEST))
    if stated["format"] == archive.FORMAT and stated["version"] > archive.VERSION:
        raise Conflict("A newer Boardroom wrote this backup. Upgrade this one.")
    manifest = Manifest.model_validate(stated)
    releases.require_known(manifest.migrations, source="backup")
    for table in releases.REMOVED_TABLES:
        manifest.tables.pop(table, None)
    return manifest


def _holds_data() -> bool:
    """Everything belongs to an account. A server that was started and never set up has none."""
    try:
        return User._meta.db_table in connection.introspection.table_names() and (
            User.objects.exists()
        )
    except DatabaseError as error:
        if connection.vendor != "sqlite":
            raise
        raise Conflict(
            f"The database here cannot be read ({error}). Restore into a new BOARDROOM_DATA_DIR."
        ) from error


def _would_lose_files(manifest: Manifest) -> bool:
    """The database may be elsewhere, as when DATABASE_URL was left out by mistake."""
    data: Path = settings.DATA_DIR
    for path in [*data.glob("*.pem"), *(data / archive.UPLOADS).rglob("*")]:
        if path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            if manifest.files.get(path.relative_to(data).as_posix()) != digest:
                return True
    return False


def _unpack_files(zipped: ZipFile, manifest: Manifest, folder: Path) -> None:
    if archive.SECRET_KEY not in manifest.files:
        raise ValueError("it has no secret key")
    for name, digest in manifest.files.items():
        parts = PurePosixPath(name).parts
        is_upload = len(parts) > 1 and parts[0] == archive.UPLOADS and ".." not in parts
        if not (name in archive.KEY_FILES or is_upload) or "\\" in name:
            raise ValueError("it names a file outside the data folder")
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(0o600)
        with zipped.open(archive.file_member(name)) as source, target.open("r+b") as copy:
            shutil.copyfileobj(source, copy)
            copy.seek(0)
            if hashlib.file_digest(copy, "sha256").hexdigest() != digest:
                raise ValueError(f"{name} has changed")


def _replace_database(zipped: ZipFile, manifest: Manifest) -> None:
    """Build the backup's schema, fill it and migrate it, all in one transaction."""
    # SQLite can alter tables in a transaction only if its key checks went off before it began.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        models = tables.models_in(schema.create(manifest.migrations))
        if models.keys() != manifest.tables.keys():
            raise ValueError("its tables are not those of its migrations")
        for name, table in manifest.tables.items():
            with zipped.open(archive.table_member(name)) as lines:
                if tables.load(models[name], table.columns, lines) != table.rows:
                    raise ValueError(f"rows of {name} are missing")
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
        schema.upgrade()


def _drop_tables() -> None:
    """Only Boardroom's own, since the database may be shared."""
    own = {"django_migrations", settings.CACHE_TABLE, *releases.REMOVED_TABLES}
    own.update(tables.models_in(schema.current_state()))
    own.update(connection.introspection.django_table_names())
    cascade = "" if connection.vendor == "sqlite" else " CASCADE"
    with connection.cursor() as cursor:
        for table in sorted(own):
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _replace_files(manifest: Manifest, folder: Path) -> None:
    """File by file, since the uploads may be a mount of their own."""
    data: Path = settings.DATA_DIR
    for name in manifest.files:
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder / name, data / name)
    for old in [*(data / name for name in archive.KEY_FILES), *(data / archive.UPLOADS).rglob("*")]:
        if old.is_file() and old.relative_to(data).as_posix() not in manifest.files:
            old.unlink()
