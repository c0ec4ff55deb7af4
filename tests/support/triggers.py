"""Lifting the record's triggers, to empty a test's database or to tamper with it."""

from contextlib import contextmanager

from django.db import connection

from preferences.ledger import triggers


@contextmanager
def lifted():
    _check_constraints()
    with connection.cursor() as cursor:
        for name, table, _ in triggers.wanted(connection.alias):
            on = "" if connection.vendor == "sqlite" else f' ON "{table}"'
            cursor.execute(f'DROP TRIGGER IF EXISTS "{name}"{on}')
    try:
        yield
    finally:
        if not connection.needs_rollback:
            _check_constraints()
            triggers.install()


def _check_constraints():
    # PostgreSQL alters no table that has deferred checks waiting in the same transaction.
    if connection.vendor == "postgresql":
        connection.check_constraints()
