"""An exchange's row, and every write to it. Each is conditional on still holding the lease."""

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
from board.llm.errors import ModelError
from board.llm.interface import Usage
from board.members import memory
from board.models import Exchange, ExchangeStatus, Message, Session, TaylorState
from board.sessions import services as sessions
from board.streaming.events import (
    LINE_FIELDS,
    ExchangeChanged,
    Hint,
    MessageStored,
    SessionChanged,
    TranscriptLine,
)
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
class PendingWrite:
    claim: Claim
    #: Speeches that have begun or ended since the last store.
    lines: Sequence[TranscriptLine]
    #: A speech that was stored before, and has only grown.
    grown: TranscriptLine | None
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


def new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BOARDROOM_LEASE_SECONDS)


def _running() -> QuerySet[Exchange]:
    return Exchange.objects.filter(status=ExchangeStatus.RUNNING)


def _held(claim: Claim) -> QuerySet[Exchange]:
    return _running().filter(pk=claim.exchange_id, attempt=claim.attempt)


@transaction.atomic
def write_batch(batch: Sequence[PendingWrite]) -> dict[PendingWrite, list[TranscriptLine]]:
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
    return {each: _store(each.claim, each.lines) for each in held}


def store_reminder(claim: Claim, reminder: str) -> None:
    _held(claim).update(reminder=reminder)


@transaction.atomic
def store_summary(claim: Claim, summary: str, through: int) -> None:
    session = Session.objects.filter(pk=claim.session.pk, exchanges__in=_held(claim))
    session.update(summary=summary, summary_through=through)


@transaction.atomic
def finish(claim: Claim, lines: Sequence[TranscriptLine], ending: Ending, *, after: int) -> None:
    """`after` is the number of the session's last message, once `lines` are stored."""
    session_id = claim.session.pk
    if sessions.advance(session_id) and _end(_held(claim), ending):
        news: list[Hint] = [MessageStored(line) for line in _store(claim, lines)]
        memory.take_notes(session=claim.session, exchange_id=claim.exchange_id, facts=ending.facts)
        if _apply_tools(claim.session, ending):
            news.append(SessionChanged())
        else:
            place = {"session_id": session_id, "number": claim.number, "attempt": claim.attempt}
            news.append(
                ExchangeChanged(Exchange(claim.exchange_id, **place, **ending.columns), after)
            )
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


def request_stop(session_id: UUID) -> Exchange | None:
    running = _running().filter(session_id=session_id)
    running.update(stop_requested=True)
    return running.filter(stop_requested=True).first()


def _end(attempt: QuerySet[Exchange], ending: Ending) -> bool:
    return bool(attempt.update(**ending.columns))


def _store(claim: Claim, lines: Sequence[TranscriptLine]) -> list[TranscriptLine]:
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
