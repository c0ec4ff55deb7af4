"""Rows that are made ready before a transaction begins, so that it is short."""

from collections.abc import Iterable, Sequence

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

# A thread waits for the interpreter again after each statement, so one for each row would hold
# the lock for as long as any other request ran. Every SQLite takes this many values in one.
_MOST_VALUES = 999


class PreparedRows:
    """`bulk_create` in two steps. It spends most of its time on values, which needs no lock.

    A row whose `unique_fields` are taken has its `update_fields` written over the stored one's.
    """

    def __init__(
        self,
        model: type[Model],
        rows: Iterable[Model],
        update_fields: Sequence[str] = (),
        unique_fields: Sequence[str] = ("id",),
    ) -> None:
        self._connection = connection = connections[DEFAULT_DB_ALIAS]
        fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
        values = [
            field.get_db_prep_save(field.pre_save(row, True), connection)
            for row in rows
            for field in fields
        ]
        columns = {field.name: f'"{field.column}"' for field in fields}
        insert = f'INSERT INTO "{model._meta.db_table}" ({", ".join(columns.values())})'
        one_row = f"({', '.join(['%s'] * len(fields))})"
        on_conflict = ""
        if update_fields:
            changes = ", ".join(
                f"{columns[name]} = EXCLUDED.{columns[name]}" for name in update_fields
            )
            key = ", ".join(columns[name] for name in unique_fields)
            on_conflict = f" ON CONFLICT ({key}) DO UPDATE SET {changes}"

        size = _MOST_VALUES - _MOST_VALUES % len(fields)
        self._statements = []
        for start in range(0, len(values), size):
            batch = values[start : start + size]
            marks = ", ".join([one_row] * (len(batch) // len(fields)))
            self._statements.append((f"{insert} VALUES {marks}{on_conflict}", batch))

    def insert(self) -> None:
        with self._connection.cursor() as cursor:
            for sql, values in self._statements:
                cursor.execute(sql, values)
