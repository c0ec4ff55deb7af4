"""Has the model read a founder's message: what its amounts are, and whether it brings news."""

from collections.abc import Sequence
from enum import StrEnum

from board.llm.interface import AmountRole, Json
from board.llm.local import grammar
from board.llm.local.client import Client
from board.llm.local.wording import message, table
from board.llm.tokens import clip_to_tokens

_ROLES: dict[str, AmountRole] = {
    "a new cost.": "cost",
    "a saving.": "saving",
    "new income.": "income",
    "money offered.": "offered",
    "background.": "background",
}


class News(StrEnum):
    GOOD = "good"
    BAD = "bad"
    NONE = "none"
    OTHER_PLAN = "other_plan"


_NEWS = {
    "That is good news for the plan.": News.GOOD,
    "That is bad news for the plan.": News.BAD,
    "That is no new fact.": News.NONE,
    "That is a different plan.": News.OTHER_PLAN,
}


def with_examples(task: str, text: str) -> list[Json]:
    written = table("examples")[task]
    messages = [message("system", written["instruction"])]
    for asked, answered in written["examples"]:
        messages += [message("user", asked), message("assistant", answered)]
    return [*messages, message("user", text)]


async def label_amounts(client: Client, text: str, amounts: Sequence[str]) -> list[AmountRole]:
    if not amounts:
        return []
    starts = [f"{' '.join(amount.split())} is " for amount in amounts]
    rules = (f"{grammar.literal(start)} {grammar.one_of(_ROLES)}" for start in starts)
    held = grammar.held_to(grammar.lines(*rules)) | {"temperature": 0}
    reply = await client.complete(with_examples("amounts", text), held, 40 * len(amounts))
    said = zip(starts, grammar.lines_of(reply), strict=True)
    return [_ROLES[line.removeprefix(start)] for start, line in said]


async def news_in(client: Client, text: str, *, plan: str) -> News:
    asked = f"Plan: {clip_to_tokens(plan, 120)}\nThey add: {clip_to_tokens(text, 400)}"
    return _NEWS[await client.choose(with_examples("news", asked), list(_NEWS))]
