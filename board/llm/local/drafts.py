"""A draft, asked for in sentences: going ahead, a smaller step, or carrying on as now.

Left free, a small model invents the sums. So going ahead has the figures that the founder gave,
and the smaller step has none until a person enters them.
"""

import re
from collections.abc import Sequence

from django.utils.text import capfirst

from board.llm.interface import DraftSubject, Json, StatedFigure
from board.llm.local import grammar
from board.llm.local.client import Client
from board.llm.local.cues import texts_on
from board.llm.local.wording import message, render
from board.llm.tokens import clip_to_tokens

_ASKED = re.compile(
    r"\b(?:Should|Shall|Can|Do) (?:I|we) (?:[^.!?]|\.(?=\d)){5,150}\?", re.IGNORECASE
)
_TINY_TESTS = ("it covers its costs.", "revenue grows.", "cash has not run low.")
_RATINGS = {"poor.": 0.2, "fair.": 0.5, "good.": 0.8}
#: Each line of the reply, by the words that it starts with.
_STARTS = {
    "question": "Should we",
    "test": "It is a success if",
    "ahead": "Going ahead would mean",
    "ahead_risk": "The main risk of going ahead is that",
    "smaller": "A smaller first step is to",
    "smaller_risk": "The main risk of that step is that",
    "wait_risk": "The main risk of doing nothing is that",
}


async def write_draft(client: Client, subject: DraftSubject) -> Json:
    tiny = client.is_tiny
    words = clip_to_tokens(subject.founders_words, 500 if tiny else 900)
    facts = texts_on(("cash", "runway"), subject.facts)
    advice = () if tiny else subject.advice
    asked = render("draft", subject=subject, facts=facts, words=words, advice=advice)
    messages = [message("system", render("draft_system", tiny=tiny)), message("user", asked)]
    # It would give the smaller step the whole plan's cost.
    rules = {
        part: grammar.sentence([start], "" if part.startswith("smaller") else words)
        for part, start in _STARTS.items()
    }
    if own := _ASKED.search(" ".join(words.split())):
        rules["question"] = grammar.literal(own[0])
    if tiny:
        rules["test"] = grammar.one_of(f"{_STARTS['test']} {test}" for test in _TINY_TESTS)
        del rules["smaller"], rules["smaller_risk"]
    # After "but" comes the next line's matter.
    held = grammar.held_to(grammar.lines(*rules.values()), avoiding=[" but"])
    reply = await client.complete(messages, held, 900)
    said = dict(zip(rules, grammar.lines_of(reply), strict=True))
    messages.append(message("assistant", reply.strip()))

    def rest(part: str) -> str:
        return str(capfirst(said[part].removeprefix(_STARTS[part]).strip()))

    figures = {figure.name: await _value(client, messages, figure) for figure in subject.stated}
    cash = {name: value for name, value in figures.items() if name == "cash"}
    action = str(capfirst(said["question"].split(" ", 2)[2].rstrip("?.!")))
    options = {"going ahead": _option(action, said["ahead"], rest("ahead_risk"), figures)}
    if not tiny:
        smaller = _option("Start smaller", rest("smaller"), rest("smaller_risk"), cash)
        options["the smaller step"] = smaller
    waiting = _option("Carry on as now", "Change nothing for now.", rest("wait_risk"), cash)
    options["doing nothing"] = waiting | {"changes_nothing": True}
    # A tiny model's ratings are the same for every option, so it gives none.
    if subject.criteria and not tiny:
        await _rate(client, messages, options, subject.criteria)
    return {
        "question": said["question"],
        "success_test": rest("test").rstrip("."),
        "success_by": "",
        "options": list(options.values()),
    }


def _option(title: str, summary: str, risk: str, figures: Json) -> Json:
    return {
        "title": title,
        "summary": summary,
        "risks": [risk],
        "figures": [{"name": name, "value": value} for name, value in figures.items()],
        "technologies": [],
        "vendors": [],
        "impact": [],
    }


async def _value(client: Client, messages: Sequence[Json], figure: StatedFigure) -> float:
    if len(figure.values) == 1:
        return figure.values[0]
    phrases = {f"It is {value:,.15g}.": value for value in figure.values}
    asked = message("user", f"For going ahead, what did the founder give as: {figure.label}?")
    return phrases[await client.choose([*messages, asked], list(phrases))]


async def _rate(
    client: Client, messages: Sequence[Json], options: dict[str, Json], criteria: Sequence[str]
) -> None:
    starts = [
        (name, criterion, f"For {criterion.replace('_', ' ')}, {name} is ")
        for criterion in criteria
        for name in options
    ]
    rules = (f"{grammar.literal(start)} {grammar.one_of(_RATINGS)}" for *_, start in starts)
    asked = message("user", "Rate each way as poor, fair or good.")
    held = grammar.held_to(grammar.lines(*rules)) | {"temperature": 0}
    reply = await client.complete([*messages, asked], held, 40 * len(starts))
    for (name, criterion, start), line in zip(starts, grammar.lines_of(reply), strict=True):
        rating = _RATINGS[line.removeprefix(start)]
        options[name]["impact"].append({"criterion": criterion, "rating": rating})
