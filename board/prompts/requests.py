"""Turns a briefing into what a model is asked. The wording is in `templates/prompts/`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from django.conf import settings
from django.template import Engine, Library

from board.llm.interface import FACILITATOR, Conversation, SpeakerPrompt, Turn
from board.llm.material import defused, material
from board.members.cues import Cues
from board.members.roster import Member
from board.members.seating import Board
from board.models import Mode
from coordinator.profile.reading import Manner
from preferences.limits import LimitInForce
from preferences.models import Venture

register = Library()
register.filter("material", material)
register.filter("defused", defused)


@register.filter
def without_sample(voice: str) -> str:
    """A small model would take the sample line's people and facts for the founder's own."""
    return re.sub(r' "[^"]+"$', "", voice)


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
    #: The board pack, whole or else as the passages that match the open message.
    documents: str = ""
    passages: str = ""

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
        limits=briefing.limits,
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
    facts = vars(briefing) | {"manner": manner}
    context = render_prompt("context", **facts)
    modes = tuple(Mode.values) if briefing.mode else ()

    @cache
    def speaker_prompts() -> tuple[SpeakerPrompt, ...]:
        order = speaking_order(briefing)
        return tuple(
            SpeakerPrompt(
                member.key,
                system=render_prompt("solo", member=member, context=context),
                short_system=render_prompt("solo_short", member=member, **facts),
                request=render_prompt("solo_request", member=member),
                position_request=render_prompt(
                    "solo_position",
                    may_offer_taylor=briefing.may_offer_taylor and member.key == FACILITATOR,
                    modes=modes,
                ),
                handoff_reason="" if member.key == FACILITATOR else member.looks_at,
                openings=_openings(member, briefing),
                responds=briefing.cues.roundtable and member is order[-1],
            )
            for member in order
        )

    return Conversation(
        system=(fixed_prompt(briefing.board.seated, alone=bool(briefing.mode)), context),
        turns=briefing.turns,
        cast=briefing.board.cast,
        speaker_prompts=speaker_prompts,
        may_offer_taylor=briefing.may_offer_taylor,
        seems_personal=briefing.cues.personal and not briefing.cues.crisis,
        modes=modes,
    )


def _openings(member: Member, briefing: Briefing) -> tuple[str, ...]:
    """A tiny model cannot follow a reminder, so Mary's first words have to carry it."""
    if member.key == FACILITATOR:
        for occasion, applies in (
            ("crisis", briefing.cues.crisis),
            ("too_early", briefing.too_early),
            ("roundtable", briefing.cues.roundtable and not briefing.mode),
            (briefing.mode, briefing.mode),
        ):
            if applies:
                return (member.occasions[occasion],)
    # They take turns, since the model would pick its favourite every time.
    return (member.openings[(briefing.turns[-1].number - 1) % len(member.openings)],)


def speaking_order(briefing: Briefing) -> list[Member]:
    """Who speaks when the model is too small to choose: by topic, then by longest silence."""
    mary, *others = briefing.board.seated
    if briefing.cues.crisis or briefing.too_early or not others:
        return [mary]
    if briefing.cues.roundtable:
        return [*others, mary]
    if briefing.asked:
        return briefing.asked[:3]

    words = briefing.turns[-1].text.casefold()
    heard = {speech.speaker: turn.number for turn in briefing.turns for speech in turn.speeches}
    now = briefing.turns[-1].number

    def priority(member: Member) -> int:
        on_topic = sum(bool(re.search(rf"\b{re.escape(stem)}", words)) for stem in member.topics)
        return 2 * min(on_topic, 2) + min(now - heard.get(member.key, -9), 4)

    chosen = sorted(others, key=priority, reverse=True)[:2]
    return chosen if heard else [mary, *chosen]
