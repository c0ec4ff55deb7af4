"""Reads, builds and upgrades the schema that a database or a backup has."""

from collections.abc import Collection

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

from preferences.base.releases import MigrationKey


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
