"""A table's rows as lines of JSON that mean the same on every engine.

The models are those of a migration state, so a backup is read with the schema that wrote it.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.migrations.state import ProjectState
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

Model = type[models.Model]
_BATCH_SIZE = 500


def models_in(state: ProjectState) -> dict[str, Model]:
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def fields_of(model: Model) -> dict[str, Any]:
    stored = model._meta.local_concrete_fields
    return {str(field.column): field for field in stored if not field.generated}


def dump(model: Model) -> Iterator[bytes]:
    # JSON goes as its text, which keeps its numbers exact and its null apart from SQL's.
    columns = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields_of(model).values()
    ]
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(_BATCH_SIZE):
        yield json.dumps(row, default=_to_json).encode() + b"\n"


def load(model: Model, columns: list[str], lines: Iterable[bytes]) -> int:
    """Insert with SQL, since the ORM would stamp each row with the present time."""
    database = connections[DEFAULT_DB_ALIAS]  # The `connection` proxy costs a look-up a value.
    quote = database.ops.quote_name
    fields = [fields_of(model)[column] for column in columns]
    table = quote(model._meta.db_table)
    placeholders = ", ".join(["%s"] * len(columns))
    insert = f"INSERT INTO {table} ({', '.join(map(quote, columns))}) VALUES ({placeholders})"
    rows = (
        [
            value
            if value is None or isinstance(field, models.JSONField)
            else field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    count = 0
    with database.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")  # A migration may have put rows there.
        while batch := list(islice(rows, _BATCH_SIZE)):
            cursor.executemany(insert, batch)
            count += len(batch)
    return count


def _to_json(value: object) -> str:
    match value:
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
