"""Keeps a long session inside the model's context window by summarising its oldest exchanges."""

import logging
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import BaseModel

from board.jobs.background import in_pool
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Conversation, Emit, Model, Question, Turn
from board.llm.material import material
from board.llm.tokens import clip_to_tokens, estimate_tokens, first_within
from board.members.roster import TAYLOR
from board.prompts.requests import Briefing, render_prompt, talk_for

logger = logging.getLogger(__name__)

FULL = 0.8
# Of the room that the history has. The rest is left free, so that summaries are far apart.
_SUMMARY_SHARE = 0.35
_RECENT_SHARE = 0.3
_SHORTEST = 150
_LONGEST = 2000
_MOST_REQUESTS = 3
_POSITIONS = "\n\nWhere the members stood:\n"


class Summary(BaseModel):
    summary: str


async def fitted_talk(
    briefing: Briefing, model: Model, emit: Emit, store: Callable[[str, int], None]
) -> Conversation:
    """`store` is given each new summary and the number of the last exchange that it covers.

    If summarising fails, the oldest exchanges are left out of this one request only. They stay
    stored, and the next exchange tries again.
    """
    limit = int(await model.context_tokens() * FULL)
    talk = talk_for(briefing)
    if model.measure(talk) <= limit:
        return talk

    bare = talk_for(replace(briefing, summary="", turns=briefing.turns[-1:]))
    room = limit - (fixed := model.measure(bare))
    size = min(max(int(room * _SUMMARY_SHARE), _SHORTEST), _LONGEST)
    recent = len(_newest_within(talk, fixed + size + int(room * _RECENT_SHARE), model).turns)
    old = list(briefing.turns[:-recent])
    summary = briefing.summary
    try:
        for _ in range(_MOST_REQUESTS):
            if not old:
                break
            summary, count = await _summarise(summary, old, size, limit, model, emit)
            await in_pool(store, summary, old[count - 1].number)
            del old[:count]
    except ModelError as error:
        logger.warning("A session could not be summarised: %s", error.kind)

    turns = (*old, *briefing.turns[-recent:])
    summary = clip_to_tokens(summary, max(room - 20, 1)) if room > _SHORTEST / 2 else ""
    return _newest_within(talk_for(replace(briefing, summary=summary, turns=turns)), limit, model)


def _newest_within(talk: Conversation, limit: int, model: Model) -> Conversation:
    """Keep as many of the newest turns as fit, and always the open one."""

    def newest(count: int) -> Conversation:
        return replace(talk, turns=talk.turns[-count:])

    counts = range(2, len(talk.turns) + 1)
    return newest(1 + bisect_right(counts, limit, key=lambda count: model.measure(newest(count))))


async def _summarise(
    so_far: str, turns: Sequence[Turn], size: int, limit: int, model: Model, emit: Emit
) -> tuple[str, int]:
    """Fold in as many of `turns` as one request can hold. Returns the summary and that count."""
    system = render_prompt("summary", words=size // 3)
    room = limit - estimate_tokens(system + so_far) - size - 200
    records = first_within(map(_record, turns), room)
    text = f"{material(so_far or 'Nothing yet.', 'summary')}\n{material(''.join(records), 'talk')}"
    written = await model.answer(Question(system, text, Summary, max_tokens=size), emit)

    # Positions are carried by code, so that attribution survives whatever the model writes.
    positions = _positions(so_far, turns[: len(records)], size // 2)
    story = written.summary.partition(_POSITIONS)[0].strip()
    if not story:
        raise ModelError(ErrorKind.EMPTY)
    return clip_to_tokens(story, size - estimate_tokens(positions)) + positions, len(records)


def _record(turn: Turn) -> str:
    shared = [speech for speech in turn.speeches if speech.speaker != TAYLOR]
    return f"Founder: {turn.text}\n" + "".join(f"{said.name}: {said.text}\n" for said in shared)


def _positions(so_far: str, turns: Sequence[Turn], size: int) -> str:
    earlier = so_far.partition(_POSITIONS)[2].splitlines()
    lines = {line.partition(": ")[0]: line for line in earlier}
    for turn in turns:
        for speech in turn.speeches:
            if (position := speech.position).stance and speech.speaker != TAYLOR:
                lines[speech.name] = f"{speech.name}: ({position.disposition}) {position.stance}"
    share = max(size // max(len(lines), 1), 12)
    return _POSITIONS + "\n".join(clip_to_tokens(line, share) for line in lines.values())
