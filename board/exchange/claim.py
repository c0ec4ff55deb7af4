"""Begins an attempt: the user's message is stored, and the session is this process's to answer."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.utils import timezone
from django.utils.text import Truncator

from board import access
from board.exchange.checks import check_message
from board.exchange.store import Claim
from board.jobs import allowance, lease
from board.jobs.background import atomic_in_turn
from board.llm.material import material
from board.members import memory, seating
from board.members.cues import Cues, read_cues
from board.models import USER, Exchange, ExchangeStatus, Message, PlanCheck, Session, TaylorState
from board.plans import stored as plans
from board.plans.check_facts import check_facts
from board.plans.preview import is_settled
from board.plans.reading.amounts import PlanAmount
from board.plans.reading.plan import read_plan
from board.plans.situation import Situation, situation_of
from board.prompts import requests, terms
from board.prompts.briefing import brief, stored_facts
from board.prompts.pack import pack_for, pack_size
from board.prompts.requests import Briefing
from board.sessions import recovery, transcript
from board.sessions import services as sessions
from board.streaming.events import TranscriptLine
from preferences.base.text import bounded_text, clean_line
from preferences.errors import Conflict, Refused, TooLarge
from preferences.models import Actor

LONGEST_MESSAGE = 20_000
_MOST_PACK_TOKENS = 30_000
_NOTHING_TO_RETRY = "There is nothing to retry: no exchange has failed or been stopped."
_SET_BY_A_CLAIM = (
    *("title", "search_title", "checks_revision"),
    *("private_from", "first_brief", "last_brief"),
)


def checked_message(text: str) -> str:
    text = bounded_text(text, what="A message", most=LONGEST_MESSAGE, refusal=TooLarge)
    if not any(letter.isprintable() and not letter.isspace() for letter in text):
        raise Refused("The message is empty. Write what you want to ask the board.")
    return text


def claim_message(*, session_id: UUID, text: str, by: Actor) -> tuple[Claim, Briefing]:
    session = access.held_session(by, session_id)
    if session.agent and not by.agent:  # The agent could read whatever was said.
        raise Conflict(f"Only {session.agent} speaks in this session. Start one of your own.")
    text = checked_message(text)
    amounts = read_plan(text, plans.notation_of(session), plans.today_in(session))
    return _claim_message(_read_first(session, text), text, amounts, by)


def claim_retry(*, session_id: UUID, by: Actor) -> tuple[Claim, Briefing]:
    session = access.held_session(by, session_id)
    asked = session.messages.filter(speaker=USER).order_by("-number").first()
    if asked is None:
        raise Conflict(_NOTHING_TO_RETRY)
    return _claim_retry(_read_first(session, asked.text), asked, by)


@dataclass(frozen=True)
class _Reading:
    """What is read before the transaction begins, since on SQLite every writer waits for that."""

    session: Session
    board: seating.Board
    cues: Cues
    situation: Situation
    has_documents: bool


def _read_first(session: Session, text: str) -> _Reading:
    board = seating.board_of(session)
    cues = read_cues(text, board.seated + board.unseated)
    has_documents = bool(session.venture and pack_size(session.venture))
    return _Reading(session, board, cues, situation_of(session), has_documents)


@atomic_in_turn()
def _claim_message(
    read: _Reading, text: str, amounts: list[PlanAmount], by: Actor
) -> tuple[Claim, Briefing]:
    read, last = _lock_idle_session(read, by)
    session = read.session
    exchange = Exchange(session=session, number=last.number + 1 if last else 1)
    _take_lease(exchange, by)
    message = Message.objects.create(
        session=session,
        exchange=exchange,
        number=transcript.last_number(session) + 1,
        speaker=USER,
        name=Truncator(by.name).chars(150),
        text=text,
        search_text=text.casefold(),
        points_to_help=read.cues.crisis,
    )
    if not session.title:
        session.title = Truncator(clean_line(text)).chars(90)
        session.search_title = session.title.casefold()
    taylor = session.taylor
    _answer_on_taylor(session, read.cues, by)
    if session.taylor != taylor:
        read = replace(read, board=seating.board_of(session))
    check = None
    if not read.cues.crisis:
        check = check_message(session, message, amounts, read.situation.inputs)
    claim = Claim(session, exchange, after=message.number, asked=TranscriptLine.of(message))
    return _begin(claim, read, check)


def _answer_on_taylor(session: Session, cues: Cues, by: Actor) -> None:
    on_offer = session.taylor == TaylorState.OFFERED
    seated = session.taylor == TaylorState.IN
    if (on_offer and cues.declines_offer) or (seated and cues.dismisses_taylor):
        session.taylor = sessions.seat_taylor(session_id=session.pk, accept=False, by=by)
    elif cues.seats_taylor or (on_offer and cues.accepts_offer):
        session.taylor = sessions.seat_taylor(session_id=session.pk, accept=True, by=by)
    elif cues.may_want_taylor and session.taylor == TaylorState.DORMANT:
        sessions.offer_taylor(session.pk)
        session.refresh_from_db(fields=["taylor", "taylor_offered"])


@atomic_in_turn()
def _claim_retry(read: _Reading, asked: Message, by: Actor) -> tuple[Claim, Briefing]:
    read, exchange = _lock_idle_session(read, by)
    session = read.session
    if exchange is None or exchange.status == ExchangeStatus.COMPLETE:
        raise Conflict(_NOTHING_TO_RETRY)
    if exchange.pk != asked.exchange_id:
        raise Conflict("Another message was sent meanwhile. Look at its reply first.")
    exchange.attempt += 1
    exchange.status = ExchangeStatus.RUNNING
    exchange.stop_requested = False
    exchange.error_kind = exchange.error_message = ""
    exchange.tool_calls = []
    _take_lease(exchange, by)
    if exchange.messages.standing().exclude(speaker=USER).update(replaced=True):
        memory.forget_replaced(session=session, exchange_id=exchange.pk)
        sessions.revise_transcript(session.pk)
    return _begin(Claim(session, exchange, after=transcript.last_number(session)), read)


def pack_tokens(window: int) -> int:
    return min(window // 5, _MOST_PACK_TOKENS)


def add_documents(claim: Claim, briefing: Briefing, window: int) -> Briefing:
    """A step of its own, since how much of the board pack fits depends on the model."""
    assert claim.session.venture is not None
    turn = briefing.turns[-1]
    pack = pack_for(claim.session.venture, turn.text, tokens=pack_tokens(window))
    claim.figures.add_pack(pack.excerpts)
    if not pack.passages:
        return replace(briefing, documents=pack.whole)
    reminder = f"{turn.reminder}\n{material(pack.passages, 'documents')}".strip()
    claim.exchange.if_held().update(reminder=reminder)
    return _with_reminder(replace(briefing, passages=pack.passages), reminder)


def _lock_idle_session(read: _Reading, by: Actor) -> tuple[_Reading, Exchange | None]:
    """The update locks the session's row, so of two claims the second sees the first's exchange."""
    session = read.session
    active = {"active_at": timezone.now(), "archived_at": None}
    if not sessions.advance_if_unchanged(session, **active):
        sessions.advance(session.pk, **active)
        session = access.held_session(by, session.pk)
        read = replace(read, session=session, board=seating.board_of(session))
    last = recovery.last_exchange(session.pk)
    if last and last.running:
        raise Conflict("The board is still speaking. Wait for it or stop it, then send this again.")
    return read, last


def _take_lease(exchange: Exchange, by: Actor) -> None:
    allowance.count_start(by=by)
    exchange.holder = recovery.this_process()
    exchange.lease_until = lease.new_expiry()
    exchange.save()


def _begin(claim: Claim, read: _Reading, check: PlanCheck | None = None) -> tuple[Claim, Briefing]:
    session = claim.session
    if session.private_from is None and (read.cues.crisis or session.taylor == TaylorState.IN):
        session.private_from = claim.exchange.number
    briefing = brief(session, read.board, read.cues, read.situation.facts)
    session.last_brief = stored_facts(briefing.facts)
    session.first_brief = session.first_brief or session.last_brief
    session.save(update_fields=_SET_BY_A_CLAIM)
    claim.figures.add_briefing(briefing)

    if not (check or read.cues.crisis):
        check = plans.last_users_check(session)
    return claim, tell(claim, replace(briefing, has_documents=read.has_documents), check)


def tell(claim: Claim, briefing: Briefing, check: PlanCheck | None) -> Briefing:
    """Add the reminder to the open message, with the check if the board has yet to hear of it."""
    exchange = claim.exchange
    is_new = check is not None and check.exchange_id == exchange.pk
    result = plans.result_of(check) if check and (is_new or not check.heard) else None
    facts = check_facts(result) if result else ()
    if check and result and not check.heard:
        claim.session.plan_checks.filter(pk=check.pk, revision=check.revision).update(heard=True)

    unlocks = exchange.number == terms.terms_for(claim.session).direct_after
    parts = [requests.reminder_for(briefing, unlocks=unlocks)]
    is_unsettled = is_new and check and not is_settled(plans.amounts_in(check))
    if result or is_unsettled:
        parts.append(requests.render_prompt("check", facts=facts, changed=not is_new))
    reminder = "\n".join(filter(None, parts))
    verdict = result.verdict.value if result else ""
    exchange.if_held().update(
        reminder=reminder, check_facts=stored_facts(facts), check_verdict=verdict
    )
    *earlier, last = briefing.turns
    last = replace(last, reminder=reminder, check_facts=facts, check_verdict=verdict)
    return replace(briefing, turns=(*earlier, last), plan_is_unsettled=bool(is_unsettled))


def _with_reminder(briefing: Briefing, reminder: str) -> Briefing:
    *earlier, last = briefing.turns
    return replace(briefing, turns=(*earlier, replace(last, reminder=reminder)))
