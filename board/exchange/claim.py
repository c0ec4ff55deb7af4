"""Begins an attempt: the user's message is stored, and the session is this process's to answer."""

from dataclasses import replace
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.text import Truncator

from board import access
from board.exchange import store
from board.exchange.store import Claim
from board.jobs import allowance
from board.llm.material import material
from board.members import seating
from board.members.cues import Cues, read_cues
from board.members.roster import Member
from board.models import USER, Exchange, ExchangeStatus, Session, TaylorState
from board.prompts import requests, terms
from board.prompts.briefing import brief
from board.prompts.pack import pack_for
from board.prompts.requests import Briefing
from board.sessions import recovery
from board.sessions import services as sessions
from board.streaming.events import ExchangeChanged, Hint, MessageStored, TranscriptLine
from board.streaming.hub import hub
from preferences.base.text import bounded_text, clean_line
from preferences.errors import Conflict, Refused, TooLarge
from preferences.models import Actor, User

LONGEST_MESSAGE = 20_000
_MOST_PACK_TOKENS = 30_000


def checked_message(text: str) -> str:
    text = bounded_text(text, what="A message", most=LONGEST_MESSAGE, refusal=TooLarge)
    if not any(each.isprintable() and not each.isspace() for each in text):
        raise Refused("The message is empty. Write what you want to ask the board.")
    return text


def claim_message(*, by: Actor, session_id: UUID, text: str) -> tuple[Claim, Briefing]:
    user = by.writer()
    with transaction.atomic():
        session, last = _take(user, session_id)
        text = checked_message(text)
        allowance.count_start(user=user)
        exchange = session.exchanges.create(
            number=last.number + 1 if last else 1,
            holder=recovery.this_process(),
            lease_until=store.new_expiry(),
        )
        board = seating.board_of(session)
        cues = read_cues(text, _everyone(board))
        message = session.messages.create(
            exchange=exchange,
            number=_last_number(session) + 1,
            speaker=USER,
            name=user.username,
            text=text,
            search_text=text.casefold(),
            points_to_help=cues.crisis,
        )
        if not session.title:
            session.title = Truncator(clean_line(text)).chars(90)
            session.search_title = session.title.casefold()
            session.save(update_fields=["title", "search_title"])
        if _heed_word_on_taylor(session, cues):
            board = seating.board_of(session)
        return _begin(
            session, exchange, board, cues, after=message.number, asked=TranscriptLine.of(message)
        )


def claim_retry(*, by: Actor, session_id: UUID) -> tuple[Claim, Briefing]:
    user = by.writer()
    with transaction.atomic():
        session, exchange = _take(user, session_id)
        if exchange is None or exchange.status == ExchangeStatus.COMPLETE:
            raise Conflict("There is nothing to retry: no exchange has failed or been stopped.")
        allowance.count_start(user=user)
        exchange.attempt += 1
        exchange.status, exchange.stop_requested = ExchangeStatus.RUNNING, False
        exchange.holder, exchange.lease_until = recovery.this_process(), store.new_expiry()
        exchange.error_kind = exchange.error_message = ""
        exchange.save()
        board = seating.board_of(session)
        cues = read_cues(exchange.messages.get(speaker=USER).text, _everyone(board))
        return _begin(session, exchange, board, cues, after=_last_number(session))


def add_documents(claim: Claim, briefing: Briefing, window: int) -> Briefing:
    """A step of its own, since how much of the board pack fits depends on the model."""
    assert claim.session.venture is not None
    turn, share = briefing.turns[-1], min(window // 5, _MOST_PACK_TOKENS)
    pack = pack_for(claim.session.venture, turn.text, tokens=share)
    if not pack.passages:
        return replace(briefing, documents=pack.whole)
    reminder = f"{turn.reminder}\n{material(pack.passages, 'documents')}".strip()
    store.store_reminder(claim, reminder)
    return _with_reminder(replace(briefing, passages=pack.passages), reminder)


def _take(user: User, session_id: UUID) -> tuple[Session, Exchange | None]:
    """The update locks the session's row, so of two claims the second sees the first's exchange."""
    sessions.advance(session_id, active_at=timezone.now(), archived_at=None)
    session = access.session_for(user, session_id)
    last = recovery.last_exchange(session_id)
    if last and last.status == ExchangeStatus.RUNNING:
        raise Conflict("The board is still speaking. Wait for it or stop it, then send this again.")
    return session, last


def _everyone(board: seating.Board) -> tuple[Member, ...]:
    return board.seated + board.unseated


def _last_number(session: Session) -> int:
    last: int | None = session.messages.aggregate(last=Max("number"))["last"]
    return last or 0


def _heed_word_on_taylor(session: Session, cues: Cues) -> bool:
    on_offer = session.taylor == TaylorState.OFFERED
    declines = on_offer and cues.declines_offer
    accepts = cues.names_taylor or (on_offer and cues.accepts_offer)
    if accepts or declines:
        sessions.seat_taylor(session=session, accept=not declines)
    return accepts or declines


def _begin(
    session: Session,
    exchange: Exchange,
    board: seating.Board,
    cues: Cues,
    *,
    after: int,
    asked: TranscriptLine | None = None,
) -> tuple[Claim, Briefing]:
    briefing = brief(session, board, cues)
    unlocks = exchange.number == terms.terms_for(session).direct_after
    exchange.reminder = requests.reminder_for(briefing, unlocks=unlocks)
    exchange.save(update_fields=["reminder"])
    news: list[Hint] = [
        *([MessageStored(asked)] if asked else []),
        ExchangeChanged(exchange, after, session),
    ]
    transaction.on_commit(partial(hub.publish_from_thread, session.pk, *news))
    claim = Claim(session, exchange.pk, exchange.number, exchange.attempt, after)
    return claim, _with_reminder(briefing, exchange.reminder)


def _with_reminder(briefing: Briefing, reminder: str) -> Briefing:
    *earlier, last = briefing.turns
    return replace(briefing, turns=(*earlier, replace(last, reminder=reminder)))
