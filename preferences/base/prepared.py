"""Rows that are made ready before a transaction begins, so that it is short."""

from collections.abc import Iterable, Sequence

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model


class PreparedRows:
    """`bulk_create` in two steps. It spends most of its time on values, which needs no lock.

    A row whose key is taken has its `update_fields` written over the stored one's.
    """

    def __init__(
        self, model: type[Model], rows: Iterable[Model], update_fields: Sequence[str] = ()
    ) -> None:
        self._connection = connection = connections[DEFAULT_DB_ALIAS]
        fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
        self._values = [
            [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
            for row in rows
        ]
        columns = {field.name: f'"{field.column}"' for field in fields}
        self._sql = (
            f'INSERT INTO "{model._meta.db_table}" ({", ".join(columns.values())}) '
            f"VALUES ({', '.join(['%s'] * len(fields))})"
        )
        if update_fields:
            changes = ", ".join(
                f"{columns[name]} = EXCLUDED.{columns[name]}" for name in update_fields
            )
            self._sql += f" ON CONFLICT ({columns[model._meta.pk.name]}) DO UPDATE SET {changes}"

    def insert(self) -> None:
        if self._values:
            with self._connection.cursor() as cursor:
                cursor.executemany(self._sql, self._values)
