"""Relates the migrations that a database or a backup has recorded to those of this release.

A recorded migration may be on disk, replaced by a squashed one, or removed with its app. Only one
that is none of these comes from a newer release. So a squashed migration keeps its `replaces`.
"""

from collections.abc import Collection

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

from preferences.errors import Conflict

MigrationKey = tuple[str, str]
#: Migrations that a release had and this one lacks. A restore leaves their tables out.
REMOVED_MIGRATIONS = {("config", "0001_initial")}
REMOVED_TABLES = {"config_signintally"}


def recorded_migrations() -> list[MigrationKey]:
    return sorted(MigrationRecorder(connection).applied_migrations().keys() - REMOVED_MIGRATIONS)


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


def current_state() -> ProjectState:
    """The models as the database has them now, whatever migrations are waiting."""
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    return loader.project_state(applied)


def waiting_count() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def create(recorded: Collection[MigrationKey]) -> ProjectState:
    """Give an empty database the tables that these migrations made."""
    # Django picks a squashed migration or its originals by what the database has recorded.
    recorder = MigrationRecorder(connection)
    for app, name in recorded:
        recorder.record_applied(app, name)
    executor = MigrationExecutor(connection, _check_constraints)
    recorder.flush()
    loader = executor.loader
    leaves = loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(leaves, clean_start=True)
        if (migration.app_label, migration.name) in loader.applied_migrations
    ]
    return executor.migrate([], plan, ProjectState(real_apps=loader.unmigrated_apps))


def upgrade() -> None:
    """Apply the waiting migrations inside the caller's transaction."""
    executor = MigrationExecutor(connection, _check_constraints)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", interactive=False, verbosity=0)  # Its signals install the triggers.


def _check_constraints(action: str, *details: object) -> None:
    # PostgreSQL alters no table with deferred checks waiting, and here no commit runs them.
    # This also defers again the check of a new foreign key, which Django makes immediate.
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()
