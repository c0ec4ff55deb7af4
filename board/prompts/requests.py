"""Turns a briefing into what a model is asked. The wording is in `templates/prompts/`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from django.conf import settings
from django.template import Engine, Library

from board.llm.interface import FACILITATOR, Conversation, Fact, Setting, Tool, Turn
from board.llm.material import defused, material
from board.llm.tokens import clip_to_tokens, first_within
from board.members.cues import Cues
from board.members.roster import Member
from board.members.seating import Board
from board.models import Mode
from coordinator.profile.reading import Manner
from preferences.limits import LimitInForce
from preferences.models import Venture

SYSTEM_LIMIT_TOKENS = 1200
_REMINDER_LIMIT_TOKENS = 200

register = Library()
register.filter("material", material)
register.filter("defused", defused)


@dataclass(frozen=True)
class Briefing:
    """All that the board is told. The chairman's learned taste has no field here, on purpose."""

    board: Board
    turns: tuple[Turn, ...]
    cues: Cues
    venture: str = ""
    limits: Sequence[LimitInForce] = ()
    manner: Manner | None = None
    notes: str = ""
    summary: str = ""
    mode: str = ""
    may_offer_taylor: bool = False
    may_ask_directly: bool = True
    #: Past decisions and outcomes, and the gate's verdicts on the open proposal.
    record: str = ""
    verdicts: str = ""
    has_documents: bool = False
    #: The board pack, whole or else as the passages that match the open message.
    documents: str = ""
    passages: str = ""
    #: The brief as it stands, as the system prompt has it, and what of it is to be said again.
    facts: tuple[Fact, ...] = ()
    first_facts: tuple[Fact, ...] = ()
    changed_facts: tuple[Fact, ...] = ()
    plan_is_unsettled: bool = False
    tools: tuple[Tool, ...] = ()

    @property
    def asked(self) -> list[Member]:
        seated = {member.key: member for member in self.board.seated}
        return [seated[key] for key in self.cues.asked if key in seated]

    @property
    def too_early(self) -> bool:
        """Mary can always be asked, and so can Taylor, whom only the user brings in."""
        guarded = (
            member for member in self.asked if member.key != FACILITATOR and not member.opt_in
        )
        return not self.may_ask_directly and any(guarded)


@cache
def _engine() -> Engine:
    folder = settings.ASSETS_DIR / "templates" / "prompts"
    return Engine(dirs=[str(folder)], autoescape=False, builtins=[__name__])


def render_prompt(name: str, **context: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _engine().render_to_string(f"{name}.md", context)).strip()


def describe_venture(venture: Venture | None) -> str:
    return f"{venture.name}. {venture.description}".strip() if venture else ""


def describe_limits(limits: Sequence[LimitInForce], tokens: int) -> list[str]:
    """As many as fit. No one list, such as of vendors, may take more than a third of the room."""
    lines = (clip_to_tokens(f"{limit.label}: {limit.text}", tokens // 3) for limit in limits)
    shown = first_within(lines, tokens)
    more = len(limits) - len(shown)
    return [*shown, f"and {more} more limits, which code checks"] if more else shown


@lru_cache(maxsize=256)
def fixed_prompt(members: tuple[Member, ...], *, alone: bool = False) -> str:
    return render_prompt("board", members=members, alone=alone)


def reminder_for(briefing: Briefing, *, unlocks: bool) -> str:
    """What is added to the open message. It is stored, so that later requests repeat it exactly."""
    cues = briefing.cues
    board = briefing.board
    others = [member.name for member in board.seated if member.key != FACILITATOR]
    text = render_prompt(
        "reminder",
        limits=describe_limits(briefing.limits, _REMINDER_LIMIT_TOKENS),
        changed_facts=briefing.changed_facts,
        mode=Mode(briefing.mode).label if briefing.mode else "",
        crisis=cues.crisis,
        too_early=briefing.too_early,
        roundtable=others if cues.roundtable else [],
        asked=[member.name for member in briefing.asked],
        absent=[
            member.name
            for member in board.unseated
            if member.key in cues.asked and not member.opt_in
        ],
        unlocks=unlocks,
        verdicts=briefing.verdicts,
    )
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def talk_for(briefing: Briefing) -> Conversation:
    manner = " ".join(render_prompt("manner", manner=briefing.manner).split())
    limits = describe_limits(briefing.limits, SYSTEM_LIMIT_TOKENS)
    context = render_prompt("context", **vars(briefing) | {"manner": manner, "limits": limits})
    fixed = fixed_prompt(briefing.board.seated, alone=bool(briefing.mode))
    # The pack comes before what changes by the day, so that a new session finds it in the cache.
    pack = [render_prompt("pack", documents=briefing.documents)] if briefing.documents else []
    return Conversation(
        system=(fixed, *pack, context),
        turns=briefing.turns,
        cast=briefing.board.cast,
        setting=_setting(briefing, manner),
        facts=briefing.facts,
        tools=briefing.tools,
        may_offer_taylor=briefing.may_offer_taylor,
        seems_personal=briefing.cues.personal and not briefing.cues.crisis,
        modes=tuple(Mode.values) if briefing.mode else (),
    )


def _setting(briefing: Briefing, manner: str) -> Setting:
    return Setting(
        members=briefing.board.seated,
        asked=tuple(briefing.asked),
        occasion=_occasion(briefing),
        venture=briefing.venture,
        limits=tuple(describe_limits(briefing.limits, _REMINDER_LIMIT_TOKENS)),
        manner=manner,
        documents=briefing.documents,
        passages=briefing.passages,
        record=briefing.record,
        notes=briefing.notes,
        summary=briefing.summary,
        verdicts=briefing.verdicts,
    )


def _occasion(briefing: Briefing) -> str:
    if briefing.cues.crisis:
        return "crisis"
    if briefing.too_early:
        return "too_early"
    return briefing.mode or ("roundtable" if briefing.cues.roundtable else "")
