"""Each user's share of the model. It is counted in the database, so it holds across processes."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from board.jobs.usage import KINDS
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Usage
from board.models import ExchangeStart, ModelRequest, Session
from preferences.base.queries import RepeatedQuery
from preferences.base.text import clean_line
from preferences.errors import TooOften
from preferences.models import Actor, TokenScope, User

ALL_TOKENS = (
    F("input_tokens") + F("output_tokens") + F("cache_read_tokens") + F("cache_write_tokens")
)


@transaction.atomic(savepoint=False)
def count_start(*, by: Actor) -> None:
    """Count one exchange, draft or vote against the minute's limit."""
    user = by.writer(TokenScope.AGENT)
    if not (most := settings.BOARDROOM_EXCHANGES_PER_MINUTE):
        return
    user = user.sample_of or user
    if connection.features.has_select_for_update:  # On SQLite, the transaction holds the only lock.
        User.objects.select_for_update(no_key=True).values_list("pk").get(pk=user.pk)
    if (counted := sum(count for (count,) in _starts.tuples(user.pk))) >= most:
        past = timezone.now() - timedelta(minutes=1)
        counted -= ExchangeStart.objects.filter(user=user, at__lt=past).delete()[0]
    if counted >= most:
        raise TooOften(f"The limit is {most} exchanges a minute. Wait a little, then send again.")
    ExchangeStart.objects.create(user=user)


@RepeatedQuery
def _starts(user_id: UUID) -> QuerySet[ExchangeStart, Any]:
    starts = ExchangeStart.objects.filter(user=user_id).values("user")
    return starts.annotate(count=Count("pk")).values_list("count")


def check_tokens(user_id: UUID, most: int) -> None:
    """The check comes before a request, so the last one of the day may run over."""
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    # A person and their sample companies share one allowance.
    owner = User.objects.values_list("sample_of", flat=True).get(pk=user_id) or user_id
    theirs = User.objects.filter(Q(pk=owner) | Q(sample_of=owner))
    today = ModelRequest.objects.filter(user__in=theirs, created_at__gte=midnight)
    if today.aggregate(used=Sum(ALL_TOKENS, default=0))["used"] >= most:
        raise ModelError(ErrorKind.BUDGET, f"It is {most:,} a day.")


def record_requests(
    *, user_id: UUID, session_id: UUID | None, purpose: str, requests: Sequence[Usage]
) -> None:
    if session_id:
        added = {kind: F(kind) + sum(getattr(usage, kind) for usage in requests) for kind in KINDS}
        Session.objects.filter(pk=session_id).update(**added)
    ModelRequest.objects.bulk_create(
        ModelRequest(
            user_id=user_id,
            purpose=purpose,
            **asdict(usage) | {"stop_reason": clean_line(usage.stop_reason)},
        )
        for usage in requests
    )
