"""What every Boardroom command shares."""

import json
import os
import sys
from argparse import ArgumentParser
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.serializers.json import DjangoJSONEncoder
from django.db import Error, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from preferences.base import releases
from preferences.base.amounts import json_number
from preferences.base.storage import trouble_of
from preferences.base.text import clean_line
from preferences.errors import BoardroomError


class BoardroomCommand(BaseCommand):
    """Works on a new data folder, and ends a user's mistake with one line and exit code 1."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    #: False for a command that must work with no database, or on one as it stands.
    migrates = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.migrates:
                migrate_if_needed()
            return super().execute(*args, **options)
        except BoardroomError as error:
            raise CommandError(error) from error
        except (Error, OSError) as error:
            cause = clean_line(str(error))
            if trouble := trouble_of(error):
                raise CommandError(f"{trouble.heading}: {cause}") from error
            if isinstance(error, OperationalError):
                raise CommandError(f"The database cannot be used: {cause}") from error
            raise

    def run_from_argv(self, argv: list[str]) -> None:
        """Django's own would put the whole usage above a mistake in the arguments."""
        try:
            self.execute(**self._parse(argv))
            sys.stdout.flush()
        except CommandError as error:
            self.stderr.write(f"Error: {error}")
            sys.exit(error.returncode)
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python would fail again flushing at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        finally:
            connections.close_all()

    def _parse(self, argv: list[str]) -> dict[str, Any]:
        name = argv[1].replace("_", "-")
        try:
            return vars(self.create_parser(argv[0], name).parse_args(argv[2:]))
        except CommandError as error:
            mistake = clean_line(str(error)).removeprefix("Error: ")
            raise CommandError(f"{mistake}. See `boardroom help {name}`.", returncode=2) from error

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, cls=_Encoder, indent=2))


class _Encoder(DjangoJSONEncoder):
    """Writes plain data as the API does, whose own encoder would load all of django-ninja."""

    def default(self, o: Any) -> Any:
        return json_number(o) if isinstance(o, Decimal) else super().default(o)


def reach_database() -> None:
    """PostgreSQL's pool would try for ten seconds, and then not say what was wrong."""
    if connection.vendor == "postgresql" and connection.connection is None:
        import psycopg  # Only here, so that a command on SQLite starts sooner.

        with connection.wrap_database_errors:
            psycopg.connect(**{"connect_timeout": 10, **connection.get_connection_params()}).close()


def migration_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "migrate.lock")


def migrate_if_new() -> None:
    """For a command that must leave an existing database as it stands."""
    reach_database()
    if not MigrationRecorder(connection).has_table():
        migrate_if_needed()


def migrate_if_needed() -> None:
    reach_database()
    with migration_lock():
        recorded = releases.recorded_migrations()
        if releases.are_this_releases(recorded):
            return
        releases.require_known(recorded, source="database")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def add_user_option(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="may be left out when there is one chairman")


def add_venture_option(parser: ArgumentParser) -> None:
    parser.add_argument("--venture", metavar="NAME", help="the venture's name")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON")
