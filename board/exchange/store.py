"""Every write of a running exchange. Each is conditional on still holding the lease."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet

from board.documents.quotations import check_quotations
from board.exchange.sources import SessionFigures
from board.jobs import allowance
from board.jobs.background import atomic_in_turn
from board.llm.errors import ModelError
from board.llm.interface import Usage
from board.members import memory
from board.models import Exchange, ExchangeStatus, Message, Session
from board.sessions import services as sessions
from board.streaming import events
from board.streaming.events import LINE_FIELDS, TranscriptLine
from board.streaming.hub import hub
from preferences.base.prepared import PreparedRows
from preferences.base.queries import RepeatedQuery

_CHANGING = ("search_text", *(name for name in LINE_FIELDS if name not in ("number", "pinned")))


@dataclass(frozen=True)
class Claim:
    """The right to write to an exchange. Only `claim` makes one, for an authorised actor."""

    session: Session
    exchange: Exchange
    #: The number of the last message before this attempt's speeches.
    after: int
    #: The message that was stored with the claim. A retry has none.
    asked: TranscriptLine | None = None

    def announce(self) -> None:
        if self.asked:
            hub.publish(self.session.pk, events.MessageStored(self.asked))
        begun = events.ExchangeChanged(self.exchange, self.after, self.session)
        hub.publish(self.session.pk, begun)

    @cached_property
    def figures(self) -> SessionFigures:
        return SessionFigures(self.session)


@dataclass(frozen=True, eq=False)
class PendingWrite:
    claim: Claim
    #: Speeches that have begun or ended since the last store.
    lines: Sequence[TranscriptLine]
    #: A speech that was stored before, and has only grown.
    grown: TranscriptLine | None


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


@atomic_in_turn()
def write_batch(batch: Sequence[PendingWrite]) -> dict[PendingWrite, list[TranscriptLine]]:
    """Store speeches so far, and return them. A stopped or lost exchange is left out."""
    attempts = {(write.claim.exchange.pk, write.claim.exchange.attempt): write for write in batch}
    live = _still_speaking.tuples(*(write.claim.session.pk for write in batch))
    held = [attempts[attempt] for attempt in live if attempt in attempts]
    if grown := [(write.claim.exchange.pk, write.grown) for write in held if write.grown]:
        # This runs each second for every exchange, and building it in the ORM costs ten times more.
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE board_message SET text = %s, search_text = %s"
                " WHERE exchange_id = %s AND number = %s",
                [(line.text, line.text.casefold(), key, line.number) for key, line in grown],
            )
    return {write: _store(write.claim, write.lines) for write in held}


@RepeatedQuery
def _still_speaking(*session_ids: UUID) -> QuerySet[Exchange, Any]:
    rows = Exchange.objects.filter(
        session__in=session_ids, status=ExchangeStatus.RUNNING, stop_requested=False
    )
    # The locks keep a session's deletion waiting, so that no word is stored after it.
    return rows.select_for_update(no_key=True).order_by("pk").values_list("pk", "attempt")


def store_summary(claim: Claim, summary: str, through: int) -> None:
    session = Session.objects.filter(pk=claim.session.pk, exchanges__in=claim.exchange.if_held())
    session.update(summary=summary, summary_through=through)


@atomic_in_turn()
def finish(claim: Claim, lines: Sequence[TranscriptLine], ending: Ending, *, after: int) -> bool:
    """Returns whether the attempt was still held, and so was stored.

    `after` is the number of the session's last message, once `lines` are stored.
    """
    session = claim.session
    ended = copy(claim.exchange)  # Watchers in this process still hold the running one.
    held = sessions.advance(session.pk) and ended.end(ending.status, ending.error)
    if held:
        hints: list[events.Hint] = [events.MessageStored(line) for line in _store(claim, lines)]
        facts = {at: fact for at, fact in ending.facts.items() if claim.figures.vouches_for(fact)}
        memory.take_notes(session=session, exchange_number=ended.number, facts=facts)
        changed = _apply_tools(session, ending)
        hints.append(events.SessionChanged() if changed else events.ExchangeChanged(ended, after))
        transaction.on_commit(partial(hub.publish_from_thread, session.pk, *hints))
    for purpose, requests in ending.requests.items():
        allowance.record_requests(
            user_id=session.owner_id, session_id=session.pk, purpose=purpose, requests=requests
        )
    return held


def _apply_tools(session: Session, ending: Ending) -> bool:
    """What the user chose meanwhile stands. Returns whether the model asked for any change."""
    if ending.offers_taylor:
        sessions.offer_taylor(session.pk)
    if ending.mode:
        Session.objects.filter(pk=session.pk, mode=session.mode).update(mode=ending.mode)
    return ending.offers_taylor or bool(ending.mode)


def _store(claim: Claim, lines: Sequence[TranscriptLine]) -> list[TranscriptLine]:
    if not lines:
        return []
    checked = [line if line.speaking else _checked(claim, line) for line in lines]
    place = {"session_id": claim.session.pk, "exchange_id": claim.exchange.pk}
    rows = (Message(**place, **vars(line), search_text=line.text.casefold()) for line in checked)
    # This costs less than `bulk_create`, and the first word of each speech waits for it.
    PreparedRows(Message, rows, _CHANGING, unique_fields=["session", "number"]).insert()
    return checked


def _checked(claim: Claim, line: TranscriptLine) -> TranscriptLine:
    return replace(
        line,
        quotations=check_quotations(claim.session, line.text),
        figures=claim.figures.trace(line.text),
        position_traced=claim.figures.vouches_for(f"{line.stance}\n{line.concern}"),
    )
