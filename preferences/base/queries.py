"""Queries that are asked so often that writing their SQL would cost more than running it."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


class RepeatedQuery(Generic[Row]):
    """Decorates a function that makes a queryset from its arguments and nothing else.

    Only the SQL is kept. The rows are read afresh every time.
    """

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        @lru_cache(maxsize=1024)
        def statement(*arguments: Hashable) -> tuple[type[Row], str, tuple[Any, ...]]:
            found = build(*arguments)
            return found.model, *found.query.sql_with_params()

        self._statement = statement

    def objects(self, *arguments: Hashable) -> list[Row]:
        model, sql, parameters = self._statement(*arguments)
        return list(model._default_manager.raw(sql, parameters))

    def tuples(self, *arguments: Hashable) -> list[tuple[Any, ...]]:
        """As the database's driver gives them: no field reads them, so cast an id to text."""
        _, sql, parameters = self._statement(*arguments)
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            rows: list[tuple[Any, ...]] = cursor.fetchall()
        return rows
