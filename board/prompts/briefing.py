"""Gathers from the database what the board is told for one exchange."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import Any
from uuid import UUID

from django.core.cache import caches
from django.db.models import QuerySet

from board.llm.interface import Disposition, Fact, MemberPosition, PastSpeech, ToolCall, Turn
from board.members import memory, seating
from board.members.cues import Cues
from board.models import USER, Exchange, Message, Session, TaylorState
from board.prompts import terms
from board.prompts.outcomes import record_for
from board.prompts.proposals import verdicts_for
from board.prompts.requests import Briefing, describe_venture
from preferences.base.queries import RepeatedQuery

_FIELDS = (
    *("exchange__number", "speaker", "name", "text", "handoff_reason"),
    *("stance", "concern", "disposition"),
)
_ADDED = ("reminder", "tool_calls", "check_facts", "check_verdict")


def brief(session: Session, board: seating.Board, cues: Cues, facts: tuple[Fact, ...]) -> Briefing:
    first = _facts(session.first_brief) or facts
    turns = _turns(session)
    session_terms = terms.terms_for(session)
    return Briefing(
        board=board,
        venture=describe_venture(session.venture),
        limits=session_terms.limits,
        manner=session_terms.manner,
        notes="\n".join(f"- {note}" for note in memory.recalled_in(session)),
        summary=session.summary,
        turns=turns,
        cues=cues,
        mode=session.mode,
        may_offer_taylor=session.taylor in (TaylorState.DORMANT, TaylorState.OFFERED),
        may_ask_directly=bool(turns) and turns[-1].number > session_terms.direct_after,
        record=_record_for(session),
        verdicts=verdicts_for(session),
        facts=facts,
        first_facts=first,
        changed_facts=_changed(facts, first, _facts(session.last_brief) or facts),
    )


def stored_facts(facts: Iterable[Fact]) -> list[list[str]]:
    return [[fact.topic, fact.text] for fact in facts]


def _facts(stored: list[list[str]]) -> tuple[Fact, ...]:
    return tuple(Fact(*fact) for fact in stored)


def _changed(facts: tuple[Fact, ...], *earlier: tuple[Fact, ...]) -> tuple[Fact, ...]:
    """Every fact of each topic that differs from the system prompt or from the last message.

    The last message alone would not do, since old messages give way to a summary.
    """
    topics = {fact.topic for told in earlier for fact in set(told) ^ set(facts)}
    return tuple(fact for fact in facts if fact.topic in topics)


def _record_for(session: Session) -> str:
    """Decisions made before the session began, which every one of its exchanges can reuse."""
    return caches["local"].get_or_set(f"record:{session.pk}", partial(record_for, session)) or ""


def _turns(session: Session) -> tuple[Turn, ...]:
    """Those not yet summarised."""
    rows = _spoken.tuples(session.pk, session.summary_through)
    exchanges = {one.number: one for one in _added.objects(session.pk, session.summary_through)}
    turns = []
    for number, group in groupby(rows, key=lambda row: row[0]):
        asked = ""
        speeches = []
        for *_, speaker, name, text, handoff, stance, concern, disposition in group:
            if speaker == USER:
                asked = text
            else:
                position = MemberPosition(stance, concern, Disposition(disposition or "neutral"))
                speeches.append(PastSpeech(speaker, name, text, handoff, position))
        added = exchanges[number]
        calls = tuple(ToolCall(**call) for call in added.tool_calls)
        check = _facts(added.check_facts), added.check_verdict
        turns.append(Turn(number, asked, added.reminder, tuple(speeches), calls, *check))
    return tuple(turns)


@RepeatedQuery
def _spoken(session_id: UUID, after: int) -> QuerySet[Message, Any]:
    recent = Message.objects.standing().filter(session=session_id, exchange__number__gt=after)
    return recent.order_by("number").values_list(*_FIELDS)


@RepeatedQuery
def _added(session_id: UUID, after: int) -> QuerySet[Exchange]:
    return Exchange.objects.filter(session=session_id, number__gt=after).only("number", *_ADDED)
