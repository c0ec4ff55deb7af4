"""Finding decisions. A page is cut by position, never counted, so its cost does not grow."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from preferences.accounts import access
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.gate import CASH
from preferences.models import Decision, User
from preferences.validation import check_key

_BATCH = 200


@dataclass(frozen=True)
class Filters:
    """Both dates are included. `key` is a decision's `preference_key`, or a risk that it took."""

    chairman_id: UUID | None = None
    venture_id: UUID | None = None
    since: date | None = None
    until: date | None = None
    verdict: str | None = None
    key: str | None = None
    overridden: bool | None = None
    text: str | None = None


def find_decisions(user: User, filters: Filters) -> QuerySet[Decision]:
    access.require_record_reader(user)
    found = access.decisions_of(user)
    if filters.chairman_id:
        found = found.filter(chairman=filters.chairman_id)
    if filters.venture_id:
        found = found.filter(venture=filters.venture_id)
    for day, lookup, clock in ((filters.since, "gte", time.min), (filters.until, "lte", time.max)):
        if day:
            if not 1900 < day.year < 9999:
                raise Refused(f"{day} is too far off to be a decision's date.")
            moment = datetime.combine(day, clock, user.zone)
            found = found.filter(**{f"created_at__{lookup}": moment})
    if filters.verdict:
        found = found.filter(verdict=filters.verdict)
    if filters.key:
        if filters.key != CASH:
            check_key(filters.key)
        # SQLite has no JSON containment, and a key holds nothing that JSON would escape.
        found = found.alias(risks=Cast("risks_acknowledged", TextField())).filter(
            Q(preference_key=filters.key) | Q(risks__contains=f'"{filters.key}"')
        )
    if filters.overridden is not None:
        found = found.filter(
            ~Q(risks_acknowledged=[]) if filters.overridden else Q(risks_acknowledged=[])
        )
    return with_words(found, filters.text or "")


def with_words(decisions: QuerySet[Decision], text: str) -> QuerySet[Decision]:
    for word in clean_line(text).casefold().split()[:10]:
        decisions = decisions.filter(search_text__contains=word)
    return decisions


def older_than(decisions: QuerySet[Decision], last: Decision | None) -> QuerySet[Decision]:
    """Newest first, from just after `last`."""
    ordered = decisions.order_by("-created_at", "-id")
    if last is None:
        return ordered
    at = last.created_at
    return ordered.filter(created_at__lte=at).exclude(created_at=at, id__gte=last.pk)


def walk(decisions: QuerySet[Decision], last: Decision | None = None) -> Iterator[Decision]:
    """All of them, newest first, a batch in memory at a time."""
    while batch := list(older_than(decisions, last)[:_BATCH]):
        yield from batch
        last = batch[-1]
