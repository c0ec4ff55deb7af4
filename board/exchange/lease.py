"""An exchange's row, and every write to it. Each is conditional on still holding the lease."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from board.documents.quotations import check_quotations
from board.jobs import allowance
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Usage
from board.members import memory
from board.models import Exchange, ExchangeStatus, Message, MessageState, Session, TaylorState
from board.sessions import services as sessions
from board.streaming.events import LINE_FIELDS, Changed, Hint, Line, Stored, Turned
from board.streaming.hub import hub


@dataclass(frozen=True)
class Claim:
    session: Session
    exchange_id: int
    number: int
    attempt: int
    #: The number of the last message before this attempt's speeches.
    after: int


@dataclass(frozen=True, eq=False)
class Progress:
    claim: Claim
    #: Speeches that have begun or ended since the last store.
    lines: Sequence[Line]
    #: A speech that was stored before, and has only grown.
    grown: Line | None
    lease_is_due: bool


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

    @property
    def columns(self) -> dict[str, str]:
        kind, message = (self.error.kind.value, str(self.error)) if self.error else ("", "")
        return {"status": self.status.value, "error_kind": kind, "error_message": message}


def this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BOARDROOM_LEASE_SECONDS)


def _running() -> QuerySet[Exchange]:
    return Exchange.objects.filter(status=ExchangeStatus.RUNNING)


def _held(claim: Claim) -> QuerySet[Exchange]:
    return _running().filter(pk=claim.exchange_id, attempt=claim.attempt)


@transaction.atomic
def renew(batch: Sequence[Progress]) -> list[list[Line] | None]:
    """Store speeches so far, and return them. None means Stop, or that the lease is lost."""
    rows = _running().filter(
        pk__in=[each.claim.exchange_id for each in batch], stop_requested=False
    )
    live = set(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", "attempt"))
    held = [each for each in batch if (each.claim.exchange_id, each.claim.attempt) in live]
    if due := [each.claim.exchange_id for each in held if each.lease_is_due]:
        Exchange.objects.filter(pk__in=due).update(lease_until=new_expiry())
    if grown := [(each.claim.exchange_id, each.grown) for each in held if each.grown]:
        # This runs each second for every exchange, and building it in the ORM costs ten times more.
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE board_message SET text = %s, search_text = %s"
                " WHERE exchange_id = %s AND number = %s",
                [(line.text, line.text.casefold(), key, line.number) for key, line in grown],
            )
    stored = {each: _store(each.claim, each.lines) for each in held}
    return [stored.get(each) for each in batch]


def store_reminder(claim: Claim, reminder: str) -> None:
    _held(claim).update(reminder=reminder)


@transaction.atomic
def store_summary(claim: Claim, summary: str, through: int) -> None:
    session = Session.objects.filter(pk=claim.session.pk, exchanges__in=_held(claim))
    session.update(summary=summary, summary_through=through)


@transaction.atomic
def finish(claim: Claim, lines: Sequence[Line], ending: Ending, *, after: int) -> None:
    """`after` is the number of the session's last message, once `lines` are stored."""
    session_id = claim.session.pk
    if sessions.advance(session_id) and _end(_held(claim), ending):
        news: list[Hint] = [Stored(line) for line in _store(claim, lines)]
        memory.take_notes(session=claim.session, exchange_id=claim.exchange_id, facts=ending.facts)
        if _apply_tools(claim.session, ending):
            news.append(Changed())
        else:
            place = {"session_id": session_id, "number": claim.number, "attempt": claim.attempt}
            news.append(Turned(Exchange(claim.exchange_id, **place, **ending.columns), after))
        transaction.on_commit(partial(hub.publish_from_thread, session_id, *news))
    for purpose, requests in ending.requests.items():
        allowance.record_requests(
            user_id=claim.session.owner_id, purpose=purpose, requests=requests
        )


def _apply_tools(session: Session, ending: Ending) -> bool:
    """What the user chose meanwhile stands. Returns whether the model asked for any change."""
    row = Session.objects.filter(pk=session.pk)
    if ending.offers_taylor:
        row.filter(taylor=TaylorState.DORMANT).update(
            taylor=TaylorState.OFFERED, taylor_offered=True
        )
    if ending.mode:
        row.filter(mode=session.mode).update(mode=ending.mode)
    return ending.offers_taylor or bool(ending.mode)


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
    return bool(attempt.update(**ending.columns))


def _store(claim: Claim, lines: Sequence[Line]) -> list[Line]:
    checked = [
        line
        if line.speaking
        else replace(line, quotations=check_quotations(claim.session, line.text))
        for line in lines
    ]
    place = {"session_id": claim.session.pk, "exchange_id": claim.exchange_id}
    Message.objects.bulk_create(
        [Message(**place, **vars(line), search_text=line.text.casefold()) for line in checked],
        update_conflicts=True,
        unique_fields=["session", "number"],
        update_fields=["search_text", *(set(LINE_FIELDS) - {"number", "pinned"})],
    )
    return checked
