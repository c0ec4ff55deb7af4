"""Gathers from the database what the board is told for one exchange."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby

from django.core.cache import caches

from board.llm.interface import Disposition, Fact, MemberPosition, PastSpeech, ToolCall, Turn
from board.members import memory, seating
from board.members.cues import Cues
from board.models import USER, Session, TaylorState
from board.prompts import terms
from board.prompts.outcomes import record_for
from board.prompts.proposals import verdicts_for
from board.prompts.requests import Briefing, describe_venture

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
        notes=_notes(session),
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


def _notes(session: Session) -> str:
    return "\n".join(
        f"- {note.message.name}, {session.day_of(note.created_at)}: {note.text}"
        for note in memory.recalled_in(session)
    )


def _record_for(session: Session) -> str:
    """Decisions made before the session began, which every one of its exchanges can reuse."""
    return caches["local"].get_or_set(f"record:{session.pk}", partial(record_for, session)) or ""


def _turns(session: Session) -> tuple[Turn, ...]:
    """Those not yet summarised."""
    recent = session.messages.standing().filter(exchange__number__gt=session.summary_through)
    rows = recent.order_by("number").values_list(*_FIELDS)
    exchanges = session.exchanges.filter(number__gt=session.summary_through)
    added = {number: rest for number, *rest in exchanges.values_list("number", *_ADDED)}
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
        reminder, calls, facts, verdict = added[number]
        tool_calls = tuple(ToolCall(**call) for call in calls)
        turns.append(
            Turn(number, asked, reminder, tuple(speeches), tool_calls, _facts(facts), verdict)
        )
    return tuple(turns)
