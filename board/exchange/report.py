"""An attempt as a program sees it: its events as they happen, and its reply once it is over."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import aclosing
from typing import Any
from uuid import UUID

from board.exchange.follow import WholeMessage, follow
from board.exchange.run import Run
from board.exchange.store import Claim
from board.jobs.background import in_pool
from board.llm.errors import ErrorKind
from board.models import USER, ExchangeStatus, Message, Session
from board.plans.schemas import PlanCheckOut, checks_out
from board.sessions import recovery
from board.sessions.schemas import ErrorOut, MessageOut, PositionOut, ReplyOut
from board.streaming.events import TextAppended, TranscriptLine
from preferences.errors import Conflict

StreamEvent = tuple[str, dict[str, Any]]


async def reply_of(run: Run) -> ReplyOut:
    await run.finished()
    speeches, checks = await in_pool(lambda: (_speeches(run.claim), _checks(run.claim)))
    ending = run.ending
    error = ErrorOut(kind=ending.error.kind, message=str(ending.error)) if ending.error else None
    return ReplyOut(
        session_id=run.claim.session.pk,
        status=ending.status,
        error=error,
        messages=speeches,
        checks=checks,
    )


def last_reply(session: Session) -> ReplyOut:
    """The last exchange as its rows have it, for a caller that does not hold the run."""
    last = recovery.last_exchange(session.pk)
    if last is None:
        raise Conflict("Nothing has been asked in this session yet.")
    spoken = last.messages.standing().exclude(speaker=USER).order_by("number")
    error = None
    if last.error_kind:
        error = ErrorOut(kind=ErrorKind(last.error_kind), message=last.error_message)
    return ReplyOut(
        session_id=session.pk,
        status=ExchangeStatus(last.status),
        error=error,
        messages=_messages_out(spoken),
        checks=checks_out(session.plan_checks.filter(exchange_id=last.pk)),
    )


async def events_of(run: Run) -> AsyncIterator[StreamEvent]:
    claim = run.claim
    speaker = ""
    sent: set[UUID] = set()
    revision = 0

    async def new_checks(now: int) -> AsyncIterator[StreamEvent]:
        nonlocal revision
        if now > revision:
            revision = now
            for check in await in_pool(_checks, claim):
                if check.id not in sent:
                    sent.add(check.id)
                    yield "check", check.model_dump(mode="json")

    async for event in new_checks(claim.session.checks_revision):
        yield event
    async with aclosing(follow(claim.session.pk, after=claim.after)) as updates:
        async for update in updates:
            if isinstance(update, TextAppended):
                yield "text", _text(update.number, speaker, update.offset, update.text)
            elif isinstance(update, WholeMessage):
                if update.line.is_users:
                    break
                speaker = update.line.speaker
                for event in _events_in(update.line, update.seen):
                    yield event
            else:
                async for event in new_checks(update.session.checks_revision):
                    yield event
                if not (update.exchange and update.exchange.still_runs(claim.exchange)):
                    break
    yield "done", (await reply_of(run)).model_dump(mode="json")


def _events_in(line: TranscriptLine, seen: int | None) -> Iterator[StreamEvent]:
    if seen is None:
        names = ("number", "speaker", "name", "role", "handoff_reason")
        yield "speaker_change", {name: getattr(line, name) for name in names}
    if rest := line.text[seen:]:
        yield "text", _text(line.number, line.speaker, seen or 0, rest)
    if line.stance:
        yield "position", PositionOut.model_validate(line).model_dump(mode="json")


def _text(number: int, speaker: str, offset: int, text: str) -> dict[str, Any]:
    return {"number": number, "speaker": speaker, "offset": offset, "text": text}


def _speeches(claim: Claim) -> list[MessageOut]:
    spoken = Message.objects.filter(exchange_id=claim.exchange.pk, number__gt=claim.after)
    return _messages_out(spoken.order_by("number"))


def _messages_out(messages: Iterable[Message]) -> list[MessageOut]:
    return [MessageOut.model_validate(TranscriptLine.of(message)) for message in messages]


def _checks(claim: Claim) -> list[PlanCheckOut]:
    return checks_out(claim.session.plan_checks.filter(exchange_id=claim.exchange.pk))
