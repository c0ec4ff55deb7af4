"""Who speaks, and in what voice, when the model is too small to choose."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from board.llm.interface import Conversation, Persona
from board.llm.local.wording import table


@dataclass(frozen=True)
class Voice:
    """`voices.toml` explains the fields."""

    character: str
    cares: str
    point: str
    facts: Sequence[str]
    topics: Sequence[str]
    looks_at: str
    openings: Sequence[str]
    advice: Sequence[str]
    questions: Sequence[str]
    occasions: Mapping[str, str] = field(default_factory=dict)


def voice_of(member: Persona) -> Voice:
    if written := table("voices").get(member.key):
        return Voice(**written)
    about = (member.role, member.worldview, member.bias, member.voice)
    return Voice(
        character=". ".join(part.rstrip(".") for part in about if part),
        cares=f"the concerns of the {member.role}",
        point=f"say what matters most to you as {member.role}",
        facts=("payback", "trend"),
        topics=re.findall(r"\w{5,}", f"{member.role} {member.worldview}".casefold()),
        looks_at=f"their view as {member.role}",
        openings=("The way I see it,", "What matters most to me is"),
        advice=("I would",),
        questions=("What", "How", "Who", "Have you"),
    )


def speaking_order(conversation: Conversation) -> list[Persona]:
    """By topic, then by longest silence."""
    setting = conversation.setting
    mary, *others = setting.members
    if setting.occasion == "roundtable":
        return [*others, mary]
    if setting.occasion or not others:
        return [mary]
    if setting.asked:
        return list(setting.asked[:3])

    turns = conversation.turns
    words = turns[-1].text.casefold()
    heard = {speech.speaker: turn.number for turn in turns for speech in turn.speeches}

    def priority(member: Persona) -> int:
        stems = voice_of(member).topics
        on_topic = sum(bool(re.search(rf"\b{re.escape(stem)}", words)) for stem in stems)
        return 2 * min(on_topic, 2) + min(turns[-1].number - heard.get(member.key, -9), 4)

    chosen = sorted(others, key=priority, reverse=True)[:2]
    return chosen if heard else [mary, *chosen]
