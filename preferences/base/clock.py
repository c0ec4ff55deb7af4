"""The time that the record is written by. Only a sample company's past is made with it set back."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.utils import timezone

_behind: ContextVar[timedelta] = ContextVar("behind", default=timedelta())


def now() -> datetime:
    return timezone.now() - _behind.get()


@contextmanager
def set_back(moment: datetime) -> Iterator[None]:
    """For this thread or task alone, the clock runs on from `moment`. It never runs ahead."""
    token = _behind.set(max(timezone.now() - moment, timedelta()))
    try:
        yield
    finally:
        _behind.reset(token)
