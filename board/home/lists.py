"""Home asks for a dozen lists that are mostly empty, and their SQL is slow to write."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from preferences.base.queries import RepeatedQuery
from preferences.models import User

Row = TypeVar("Row", bound=Model)


class Lists:
    """One person's, for one request."""

    def __init__(self, user: User) -> None:
        self.user = user
        self._circumstances = (*user.roles, user.chairman.today() if user.is_chairman else None)

    def read(self, find: Callable[[User], QuerySet[Row]], most: int | None = None) -> list[Row]:
        """`find` is a named function, whose SQL follows from the person, their roles and day."""
        has_any = _first.tuples(find, self.user, self._circumstances)
        return list(find(self.user)[:most]) if has_any else []


@RepeatedQuery
def _first(
    find: Callable[[User], QuerySet[Any]], user: User, circumstances: Hashable
) -> QuerySet[Any, Any]:
    return find(user).order_by().values_list("pk")[:1]
