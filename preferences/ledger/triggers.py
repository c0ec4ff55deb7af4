"""Database triggers that refuse to change or delete a row of any `Permanent` model."""

from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections, transaction

from preferences.models.ledger import Permanent

_REFUSAL = "is part of the record, which never changes"
_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION boardroom_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' {_REFUSAL}';
    END $$
"""
_INSTALLED = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": """
        SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)
    """,
}


def lift_for_migrations(plan: list[Any], using: str = DEFAULT_DB_ALIAS, **_: Any) -> None:
    """Runs before a migrate, since filling a new column updates rows, which a trigger refuses."""
    if not plan:
        return
    connection = connections[using]
    with transaction.atomic(using), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP FUNCTION IF EXISTS boardroom_refuse() CASCADE")
            return
        cursor.execute(f"{_INSTALLED['sqlite']} AND instr(sql, %s)", [_REFUSAL])
        for (name,) in cursor.fetchall():
            cursor.execute(f'DROP TRIGGER "{name}"')


def install(using: str = DEFAULT_DB_ALIAS, **_: Any) -> None:
    """Runs after every migrate, and puts back whichever are missing."""
    connection = connections[using]
    with transaction.atomic(using), connection.cursor() as cursor:
        for name, table, event in _absent(using):
            head = f'CREATE TRIGGER "{name}" BEFORE {event} ON "{table}"'
            if connection.vendor == "sqlite":
                cursor.execute(f"{head} BEGIN SELECT RAISE(ABORT, '{table} {_REFUSAL}'); END")
            else:
                each = "STATEMENT" if event == "TRUNCATE" else "ROW"
                cursor.execute(_FUNCTION)
                cursor.execute(f'DROP TRIGGER IF EXISTS "{name}" ON "{table}"')  # A disabled one.
                cursor.execute(f"{head} FOR EACH {each} EXECUTE FUNCTION boardroom_refuse()")


def missing(using: str = DEFAULT_DB_ALIAS) -> list[str]:
    """The names of the triggers that are dropped or disabled."""
    return [name for name, _, _ in _absent(using)]


def wanted(using: str) -> list[tuple[str, str, str]]:
    """Each trigger's name, table and event."""
    connection = connections[using]
    tables = {model._meta.db_table for model in apps.get_models() if issubclass(model, Permanent)}
    # TRUNCATE passes PostgreSQL's row triggers.
    events = ["UPDATE", "DELETE"] + ["TRUNCATE"] * (connection.vendor == "postgresql")
    return [
        (f"{table}_no_{event.lower()}", table, event)
        for table in sorted(tables.intersection(connection.introspection.table_names()))
        for event in events
    ]


def _absent(using: str) -> list[tuple[str, str, str]]:
    with connections[using].cursor() as cursor:
        cursor.execute(_INSTALLED[connections[using].vendor])
        installed = {name for (name,) in cursor.fetchall()}
    return [trigger for trigger in wanted(using) if trigger[0] not in installed]
