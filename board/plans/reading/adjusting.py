"""A later message with no amount of its own, such as "double it" or "from March instead?"."""

import re
from dataclasses import replace
from datetime import date

from board.plans.reading import times
from board.plans.reading.amounts import PlanAmount
from board.plans.reading.background import asks_to_do
from board.plans.reading.context import blanked, names_in
from board.plans.reading.numbers import NUMBER, number_of
from board.plans.reading.quantities import quantities_in
from board.plans.reading.times import TimePhrase

_COUNT = re.compile(
    rf"\b(?:just|only|hired?|took|got) (?P<count>{NUMBER})\b(?P<of> \w+)?"
    rf"|\b(?:about|make (?:it|that)) (?P<alone>{NUMBER})\W{{0,3}}$"
)
_ONE_MORE = re.compile(r"\b(?:a second|another|one more)\b")
_SCALES = re.compile(
    r"\b(?:(?:it|that) (?:were|was|is|costs?)(?: only)?|about|make it) "
    r"(?P<size>half|double|twice)"
    r"(?: (?:that|as much|the price|the cost))?\W{0,3}$|\b(?P<verb>halve|double)d? (?:it|that)\b"
)
_SKIPS = re.compile(
    r"\b(?:skip(?:ped)?|without|forget|le(?:ave|ft) out|drop(?:ped)?) the (?P<name>\w+(?: \w+)?)"
)
_MOVES = re.compile(r"\b(?:start|begin|wait|delay|postpone|push|move)(?:s|ed|ing)?\b")
_DOES = {"buy", "bought", "did", "hired", "open", "opened", "sign", "signed", "ran", "run", "she"}
_OF_THE_PLAN = re.compile(r"\b(?:it|that|them|one|she|he|they)\b")
# Beyond this, a count is as likely a price with its thousands left off.
_MOST = 12
_SHORT = 60


def is_an_order(words: str, phrases: list[TimePhrase]) -> bool:
    """Whether it changes the plan with no "what if"."""
    orders = (_SCALES, _SKIPS, _MOVES)
    is_a_date = phrases and not names_in(blanked(words, (phrase.place for phrase in phrases)))
    is_a_date = is_a_date and not asks_to_do(words)
    return len(words) <= _SHORT and bool(is_a_date or any(one.search(words) for one in orders))


def adjusted(
    plan: list[PlanAmount], words: str, phrases: list[TimePhrase], today: date
) -> list[PlanAmount]:
    """Words that seem to change the plan, and cannot be followed, put it in doubt."""
    if skipped := _SKIPS.search(words):
        return _without(plan, skipped)
    words = blanked(words, (phrase.place for phrase in phrases))
    # "What if sales fall in January?" is about something else.
    others = [name for name in names_in(words) if name not in _DOES and not _named(plan, name)]
    if others and not (_MOVES.search(words) or _ONE_MORE.search(words)):
        phrases = []
    unread = [phrase.quoted for phrase in phrases if not phrase.is_understood]
    only = plan[0] if len(plan) == 1 else None

    if scale := _SCALES.search(words):
        if only:
            plan = [_scaled(only, halves=(scale["size"] or scale["verb"]).startswith("hal"))]
        else:
            unread.append(scale[0])
    elif more := _ONE_MORE.search(words):
        if only and not unread and (phrases or "one" in words.split()):
            second = replace(only, count=1)
            return [only, _dated(second, phrases, today)]
        if _OF_THE_PLAN.search(words) or _named(plan, words):
            unread.append(more[0])
    elif (match := _COUNT.search(words)) and (match["of"] or "").strip() not in others:
        count = number_of(match["count"] or match["alone"])
        counted = [amount for amount in plan if amount.count > 1] or plan
        if len(counted) == 1 and (count <= _MOST or counted[0].count > 1):
            plan = [replace(one, count=count) if one in counted else one for one in plan]
        else:
            unread.append(match[0])
    elif not any(amount.is_loan for amount in plan):
        unread += [
            one.text for one in quantities_in(words) if _OF_THE_PLAN.search(one.place.before)
        ]

    moved = _named(plan, words) or plan
    plan = [_dated(amount, phrases, today) if amount in moved else amount for amount in plan]
    if unread:
        return [amount.with_unread(unread[0]) for amount in plan]
    return plan


def moved_end(amount: PlanAmount, starts_on: date | None, today: date) -> date | None:
    if amount.ends_on and amount.term_months and starts_on != amount.starts_on:
        return times.last_day(starts_on, amount.term_months, today)
    if amount.ends_on and starts_on and amount.ends_on <= starts_on:
        return None
    return amount.ends_on


def _named(plan: list[PlanAmount], words: str) -> list[PlanAmount]:
    names = {name.removesuffix("s") for name in names_in(words)}
    return [one for one in plan if names & {name.removesuffix("s") for name in one.about.split()}]


def _without(plan: list[PlanAmount], skipped: re.Match[str]) -> list[PlanAmount]:
    named = _named(plan, skipped["name"])
    if not named and len(plan) > 1:
        return [amount.with_unread(skipped[0]) for amount in plan]
    return [amount for amount in plan if amount not in named] or plan


def _scaled(amount: PlanAmount, *, halves: bool) -> PlanAmount:
    value = amount.value / 2 if halves else amount.value * 2
    assumed = f"The last check's amount is {'halved' if halves else 'doubled'}."
    return replace(amount, value=value, assumed=assumed)


def _dated(amount: PlanAmount, phrases: list[TimePhrase], today: date) -> PlanAmount:
    starts = [phrase for phrase in phrases if phrase.starts_on]
    if len(starts) > 1:
        return amount.with_unread(starts[1].quoted)
    starts_on = amount.starts_on
    for phrase in starts:
        assert phrase.starts_on
        day = phrase.starts_on
        if phrase.text.endswith("later") and starts_on:
            day += starts_on - today
        starts_on = day if day > today else None
        amount = amount.assuming(phrase.assumed)

    end = next((phrase for phrase in phrases if phrase.ends_on or phrase.is_length), None)
    if end and amount.recurs:
        ends_on = end.last_day(starts_on, today)
        return replace(amount, starts_on=starts_on, ends_on=ends_on, term_months=end.months)
    return replace(amount, starts_on=starts_on, ends_on=moved_end(amount, starts_on, today))
