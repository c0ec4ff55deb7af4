"""Queries that are asked so often that writing their SQL would cost more than running it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.models import Model, QuerySet, UUIDField

Row = TypeVar("Row", bound=Model)

_ID = UUIDField()
_NO_ROWS_ID = UUID("ffffffff-ffff-ffff-ffff-000000000000").int
_NO_ROWS_MOMENT = datetime(1111, 11, 11, tzinfo=UTC)


@dataclass(frozen=True)
class _Statement(Generic[Row]):
    model: type[Row]
    sql: str
    parameters: tuple[Any, ...]
    #: For each parameter that is a stand-in, the place of the argument that replaces it.
    places: dict[int, int]


class RepeatedQuery(Generic[Row]):
    """Decorates a function that makes a queryset from its arguments and nothing else.

    Only the SQL is kept. The rows are read afresh every time. An argument that is a UUID or a
    datetime reaches the function as a stand-in, so that one statement serves every value: the
    function may filter by it, and must not work anything out from it.
    """

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        @lru_cache(maxsize=1024)
        def statement(*arguments: Hashable) -> _Statement[Row]:
            found = build(*arguments)
            sql, parameters = found.query.sql_with_params()
            stand_ins = {
                _for_driver(argument): place
                for place, argument in enumerate(arguments)
                if isinstance(argument, UUID | datetime)
            }
            places = {
                at: stand_ins[parameter]
                for at, parameter in enumerate(parameters)
                if isinstance(parameter, Hashable) and parameter in stand_ins
            }
            return _Statement(found.model, sql, parameters, places)

        self._statement = statement

    def objects(self, *arguments: Hashable) -> list[Row]:
        statement, parameters = self._bound(arguments)
        return list(statement.model._default_manager.raw(statement.sql, parameters))

    def first(self, *arguments: Hashable) -> Row | None:
        return next(iter(self.objects(*arguments)), None)

    def tuples(self, *arguments: Hashable) -> list[tuple[Any, ...]]:
        """As the database's driver gives them: no field reads them, so cast an id to text."""
        statement, parameters = self._bound(arguments)
        with connection.cursor() as cursor:
            cursor.execute(statement.sql, parameters)
            rows: list[tuple[Any, ...]] = cursor.fetchall()
        return rows

    def _bound(self, arguments: tuple[Hashable, ...]) -> tuple[_Statement[Row], list[Any]]:
        statement = self._statement(*map(_stand_in, arguments, range(len(arguments))))
        parameters = list(statement.parameters)
        for at, place in statement.places.items():
            parameters[at] = _for_driver(arguments[place])
        return statement, parameters


def row_of(model: type[Row], pk: UUID) -> Row:
    """A row that a foreign key names. Three of these cost less than one `select_related`."""
    row = _by_key.first(model, pk)
    if row is None:
        raise ObjectDoesNotExist
    return cast(Row, row)


@RepeatedQuery
def _by_key(model: type[Model], pk: UUID) -> QuerySet[Model]:
    return model._base_manager.filter(pk=pk)


def _stand_in(argument: Hashable, place: int) -> Hashable:
    if isinstance(argument, UUID):
        return UUID(int=_NO_ROWS_ID + place)
    return _NO_ROWS_MOMENT + timedelta(place) if isinstance(argument, datetime) else argument


def _for_driver(value: Hashable) -> Hashable:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    stored: Hashable = _ID.get_db_prep_value(value, connection)
    return stored
