"""Ends exchanges whose process can no longer end them itself."""

import os
import socket
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from board.llm.errors import ErrorKind, ModelError
from board.models import Exchange, ExchangeStatus, MessageState, Session
from board.sessions.services import revise
from preferences.base.queries import RepeatedQuery


def this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def last_exchange(session_id: UUID) -> Exchange | None:
    """Every reader comes through here, so whoever first sees a lapsed lease ends its exchange."""
    exchange = _latest.first(session_id)
    now = timezone.now()
    if exchange and exchange.running and exchange.lease_until < now:
        abandon(exchange, lease_until__lt=now)
        return Exchange.objects.filter(pk=exchange.pk).first()
    return exchange


@RepeatedQuery
def _latest(session_id: UUID) -> QuerySet[Exchange]:
    return Exchange.objects.filter(session_id=session_id).order_by("-number")[:1]


@transaction.atomic
def abandon(exchange: Exchange, **only_if: object) -> None:
    """End an attempt whose holder cannot. What it had stored stays, marked as cut short."""
    # Writers lock the session's row before the exchange's, so they cannot deadlock.
    list(Session.objects.filter(pk=exchange.session_id).select_for_update(no_key=True).only("pk"))
    status = ExchangeStatus.STOPPED if exchange.stop_requested else ExchangeStatus.FAILED
    error = None if exchange.stop_requested else ModelError(ErrorKind.INTERRUPTED)
    if exchange.end(status, error, **only_if):
        exchange.messages.filter(state=MessageState.SPEAKING).update(state=MessageState.CUT_SHORT)
        revise(exchange.session_id)


def abandon_orphans() -> None:
    """At start-up, end what a dead process on this machine left, without waiting for its lease."""
    running = Exchange.objects.filter(status=ExchangeStatus.RUNNING)
    for exchange in running.filter(holder__endswith=f"@{socket.gethostname()}"):
        if not _is_another_live_process(int(exchange.holder.partition("@")[0])):
            abandon(exchange)


def _is_another_live_process(pid: int) -> bool:
    if os.name != "posix":
        return True  # On Windows, os.kill would end the process.
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return pid != os.getpid()
