"""An exchange's row, and every write to it. Each is conditional on still holding the lease."""

import os
import socket
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from board import allowance, memory, sessions
from board.documents.quotations import check_quotations
from board.feed.events import Line
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Usage
from board.models import Exchange, ExchangeStatus, Message, MessageState, Session, TaylorState


@dataclass(frozen=True)
class Claim:
    session: Session
    exchange_id: int
    number: int
    attempt: int
    #: The number of the last message before this attempt's speeches.
    after: int


@dataclass
class Ending:
    status: ExchangeStatus = ExchangeStatus.COMPLETE
    error: ModelError | None = None
    offers_taylor: bool = False
    mode: str = ""
    #: What members chose to note, by message number.
    facts: dict[int, str] = field(default_factory=dict)
    #: The model's requests, by purpose.
    requests: dict[str, list[Usage]] = field(default_factory=dict)


def this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BOARDROOM_LEASE_SECONDS)


def _running() -> QuerySet[Exchange]:
    return Exchange.objects.filter(status=ExchangeStatus.RUNNING)


def _held(claim: Claim) -> QuerySet[Exchange]:
    return _running().filter(pk=claim.exchange_id, attempt=claim.attempt)


@transaction.atomic
def renew(claim: Claim, lines: Sequence[Line]) -> list[Line] | None:
    """Store speeches so far, and return them. None means Stop, or that the lease is lost."""
    if not _held(claim).filter(stop_requested=False).update(lease_until=new_expiry()):
        return None
    return [_store(claim, line) for line in lines]


def store_reminder(claim: Claim, reminder: str) -> None:
    _held(claim).update(reminder=reminder)


@transaction.atomic
def store_summary(claim: Claim, summary: str, through: int) -> None:
    session = Session.objects.filter(pk=claim.session.pk, exchanges__in=_held(claim))
    session.update(summary=summary, summary_through=through)


@transaction.atomic
def finish(claim: Claim, lines: Sequence[Line], ending: Ending) -> None:
    session = Session.objects.filter(pk=claim.session.pk)
    if _lock(claim.session.pk) and _end(_held(claim), ending):
        for line in lines:
            _store(claim, line)
        memory.take_notes(session=claim.session, exchange_id=claim.exchange_id, facts=ending.facts)
        if ending.offers_taylor:
            session.filter(taylor=TaylorState.DORMANT).update(
                taylor=TaylorState.OFFERED, taylor_offered=True
            )
        if ending.mode:
            # Unless the user has meanwhile picked a mode themselves, or called in the board.
            session.filter(mode=claim.session.mode).update(mode=ending.mode)
        sessions.revise(claim.session.pk)
    for purpose, requests in ending.requests.items():
        allowance.record_requests(
            user_id=claim.session.owner_id, purpose=purpose, requests=requests
        )


def last_exchange(session_id: UUID) -> Exchange | None:
    """Every reader comes through here, so whoever first sees a lapsed lease ends its exchange."""
    exchange = Exchange.objects.filter(session_id=session_id).order_by("-number").first()
    now = timezone.now()
    if exchange and exchange.status == ExchangeStatus.RUNNING and exchange.lease_until < now:
        abandon(exchange, lease_until__lt=now)
        return Exchange.objects.filter(pk=exchange.pk).first()
    return exchange


def request_stop(session_id: UUID) -> Exchange | None:
    running = _running().filter(session_id=session_id)
    running.update(stop_requested=True)
    return running.filter(stop_requested=True).first()


@transaction.atomic
def abandon(exchange: Exchange, **only_if: object) -> None:
    """End an attempt whose holder cannot. What it had stored stays, marked as cut short."""
    ending = Ending(ExchangeStatus.FAILED, ModelError(ErrorKind.INTERRUPTED))
    if exchange.stop_requested:
        ending = Ending(ExchangeStatus.STOPPED)
    attempt = _running().filter(pk=exchange.pk, attempt=exchange.attempt, **only_if)
    if _lock(exchange.session_id) and _end(attempt, ending):
        exchange.messages.filter(state=MessageState.SPEAKING).update(state=MessageState.CUT_SHORT)
        sessions.revise(exchange.session_id)


def abandon_orphans() -> None:
    """At start-up, end what a dead process on this machine left, without waiting for its lease."""
    for exchange in _running().filter(holder__endswith=f"@{socket.gethostname()}"):
        if not _is_another_live_process(int(exchange.holder.partition("@")[0])):
            abandon(exchange)


def _is_another_live_process(pid: int) -> bool:
    if os.name != "posix":
        return True
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return pid != os.getpid()


def _lock(session_id: UUID) -> bool:
    """Writers take the session's row before the exchange's, so they cannot deadlock."""
    row = Session.objects.filter(pk=session_id).select_for_update(no_key=True)
    return bool(row.values_list("pk"))


def _end(attempt: QuerySet[Exchange], ending: Ending) -> bool:
    kind, message = (ending.error.kind, str(ending.error)) if ending.error else ("", "")
    return bool(attempt.update(status=ending.status, error_kind=kind, error_message=message))


def _store(claim: Claim, line: Line) -> Line:
    if not line.speaking:
        line = replace(line, quotations=check_quotations(claim.session, line.text))
    fields = asdict(line) | {"search_text": line.text.casefold()}
    del fields["pinned"]
    if not Message.objects.filter(session=claim.session, number=line.number).update(**fields):
        Message.objects.create(session=claim.session, exchange_id=claim.exchange_id, **fields)
    return line
