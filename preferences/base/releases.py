"""Relates the migrations that a database or a backup has recorded to those of this release.

A recorded migration may be on disk, replaced by a squashed one, or removed with its app. Only one
that is none of these comes from a newer release. So a squashed migration keeps its `replaces`.
"""

from collections.abc import Collection
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from preferences.errors import Conflict

MigrationKey = tuple[str, str]
#: Migrations that a release had and this one lacks. A restore leaves their tables out.
REMOVED_MIGRATIONS = {("config", "0001_initial")}
REMOVED_TABLES = {"config_signintally"}


def recorded_migrations() -> list[MigrationKey]:
    return sorted(MigrationRecorder(connection).applied_migrations().keys() - REMOVED_MIGRATIONS)


def are_this_releases(recorded: Collection[MigrationKey]) -> bool:
    """Whether they are just those on disk. It goes by the files' names, and so imports none."""
    on_disk: set[MigrationKey] = set()
    for app in apps.get_app_configs():
        folder = Path(app.path, "migrations")
        on_disk.update((app.label, file.stem) for file in folder.glob("[!_~]*.py"))
    return on_disk == set(recorded)


def require_known(recorded: Collection[MigrationKey], *, source: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    unknown = set(recorded) - on_disk.keys() - REMOVED_MIGRATIONS
    for migration in on_disk.values():
        replaced = set(migration.replaces)
        unknown -= replaced
        # From part of the way through a squash, only the originals lead on.
        is_partial = replaced.intersection(recorded) and not replaced.issubset(recorded)
        if is_partial and not replaced.issubset(on_disk):
            raise Conflict(f"This {source} is too old. Open it with an earlier Boardroom first.")
    if unknown:
        raise Conflict(f"A newer Boardroom wrote this {source}. Upgrade this one.")
