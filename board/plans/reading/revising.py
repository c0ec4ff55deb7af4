"""A later message that changes the plan before it, such as "what if it were $4,000?"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from board.plans.reading import loans, times
from board.plans.reading.amounts import AmountRole, PlanAmount, Subject
from board.plans.reading.context import lowered

_WHAT_IF = re.compile(
    r"\b(?:what if|(?:what|how) about|suppos\w+|make (?:it|that)|instead|actually|let's say|say it"
    r"|if (?:it|that|we|i|they)|down to|correction|i meant|turns out"
    r"|(?:it|that)(?:'s| is| would be))\b"
)
_ONLY_AN_AMOUNT = re.compile(
    r"(?:(?:hm+|ok|okay|and|or|maybe|say|at)\W{1,3}){0,2}\W?\d[\d,.]*k?(?: ?(?:a |per |/)\w+)?\W*"
)
_ADDS = re.compile(r"\b(?:also|plus|too|another|as well|on top|add(?:ed|ing)?|forgot)\b")
_JUST = re.compile(
    rf"\b(?:just|only|hired?|took|got) (?P<count>{times.NUMBER})\b(?! (?:month|year))"
    rf"|\b(?:about|make it) (?P<alone>{times.NUMBER})\W{{0,3}}$"
)
_SCALES = re.compile(
    r"\b(?:(?:it|that) (?:were|was|is|costs?)(?: only)?|about|make it) "
    r"(?P<size>half|double|twice)"
    r"(?: (?:that|as much|the price|the cost))?\W{0,3}$|\b(?P<verb>halve|double)d? (?:it|that)\b"
)
_SKIPS = re.compile(r"\b(?:skip(?:ped)?|without|le(?:ave|ft) out|drop(?:ped)?) the (?P<name>\w+)")
_RIGHT_AWAY = re.compile(r"\b(?:now|today|right away|immediately)\b(?<!from now)")
# A longer message that happens to hold "if we" is a new thought, and not a change of figure.
_LONGEST = 400


def plan_after(
    text: str, written: Sequence[PlanAmount], earlier: Sequence[PlanAmount], today: date
) -> list[PlanAmount] | None:
    """The plan as it stands after a message, or None if the message holds none and changes none.

    `written` are the message's own amounts, and `earlier` those of the session's last check.
    """
    words = lowered(text[: _LONGEST + 1])
    proposed = [amount for amount in written if amount.role is not AmountRole.BACKGROUND]
    facts = _facts(written, earlier)
    plan = [amount for amount in earlier if amount.is_planned]
    is_what_if = len(words) <= _LONGEST and bool(
        _WHAT_IF.search(words) or _ONLY_AN_AMOUNT.fullmatch(words)
    )
    only_adds_income = bool(proposed) and all(
        amount.role is AmountRole.INCOME and amount.recurs and amount.value > 0
        for amount in proposed
    )
    if not plan or not (is_what_if or (only_adds_income and "?" not in words)):
        if proposed:
            return [*proposed, *facts]
        states_more = any(amount.subject in _OF_THE_VENTURE for amount in written)
        return [*plan, *facts] if plan and states_more else None

    changed = plan
    for amount in proposed:
        changed = _with_amount(changed, amount, today, adds=bool(_ADDS.search(words)))
    if not proposed:
        changed = _with_count(_with_dates(changed, words, today), words)
        changed = _without_what_is_skipped(_scaled(changed, words), words)
    changed = loans.with_terms(changed, words)
    if changed == plan and facts == _facts((), earlier):
        return None
    return [*changed, *facts]


_OF_THE_VENTURE = (Subject.CASH, Subject.COSTS, Subject.REVENUE, Subject.BURN)


def _facts(written: Sequence[PlanAmount], earlier: Sequence[PlanAmount]) -> list[PlanAmount]:
    """This message's background, and what earlier ones said of the venture that still holds."""
    background = [amount for amount in written if amount.role is AmountRole.BACKGROUND]
    restated = {amount.subject for amount in background}
    return background + [
        amount
        for amount in earlier
        if amount.subject in _OF_THE_VENTURE and amount.subject not in restated
    ]


def _with_amount(
    plan: list[PlanAmount], new: PlanAmount, today: date, *, adds: bool
) -> list[PlanAmount]:
    candidates = [
        old
        for old in plan
        if old.message != new.message
        and new.role in (None, old.role)
        and (old.recurs or not new.recurs)
    ]
    # "Lease the machine instead" is about the machine, whether or not that was paid once.
    words = set(new.about.split())
    named = [old for old in plan if old.message != new.message and words & set(old.about.split())]
    if len({old.start for old in named}) == 1 and new.role in (None, named[0].role):
        candidates = named
    if new.role is None and len({old.start for old in candidates}) > 1:
        candidates = [old for old in candidates if old.role is AmountRole.COST]
    if len({old.start for old in candidates}) > 1 and not new.recurs and new.value:
        # "What if it were $20k?" is about whichever amount is of that size.
        candidates = [old for old in candidates if new.value / 3 <= old.value <= new.value * 3]
    if adds or not candidates:
        return [*plan, _not_before(new, plan)]
    if len({old.start for old in candidates}) > 1:
        return [*plan, replace(new, role=None)]
    return [_replaced(old, new, today) if old in candidates else old for old in plan]


def _not_before(new: PlanAmount, plan: list[PlanAmount]) -> PlanAmount:
    """A plan earns nothing until it has started."""
    starts = [amount.starts_on for amount in plan]
    if new.role is not AmountRole.INCOME or new.starts_on or new.ends_on or None in starts:
        return new
    return replace(new, starts_on=min(filter(None, starts)))


def _replaced(old: PlanAmount, new: PlanAmount, today: date) -> PlanAmount:
    """What the new words leave unsaid stays as it was."""
    return replace(
        new,
        role=old.role,
        recurrence=new.recurrence if new.recurs and not new.assumed else old.recurrence,
        count=new.count if new.count > 1 else old.count,
        starts_on=new.starts_on or old.starts_on,
        ends_on=new.ends_on or _moved_end(old, new.starts_on or old.starts_on, today),
        about=old.about,
        assumed="",
        is_loan=old.is_loan,
        yearly_rate_pct=old.yearly_rate_pct,
        term_months=new.term_months if new.ends_on else old.term_months,
    )


def _moved_end(amount: PlanAmount, starts_on: date | None, today: date) -> date | None:
    if amount.ends_on and amount.term_months and starts_on != amount.starts_on:
        return times.last_day(starts_on, amount.term_months, today)
    if amount.ends_on and starts_on and amount.ends_on <= starts_on:
        return None
    return amount.ends_on


def _with_dates(plan: list[PlanAmount], words: str, today: date) -> list[PlanAmount]:
    starts = times.starts_in(words, today)
    moves = len(starts) == 1 or (not starts and _RIGHT_AWAY.search(words) and "start" in words)
    later = starts[0] if starts and starts[0] > today else None
    dated = []
    for amount in plan:
        starts_on = later if moves else amount.starts_on
        ends_on = times.end_in(words, starts_on, today) if amount.recurs else None
        term = times.months_lasting(words) if ends_on else amount.term_months
        ends_on = ends_on or _moved_end(amount, starts_on, today)
        dated.append(replace(amount, starts_on=starts_on, ends_on=ends_on, term_months=term))
    return dated


def _with_count(plan: list[PlanAmount], words: str) -> list[PlanAmount]:
    counted = [amount for amount in plan if amount.count > 1]
    match = _JUST.search(words)
    if match is None or len(counted) != 1:
        return plan
    count = times.number_of(match["count"] or match["alone"])
    return [replace(amount, count=count) if amount in counted else amount for amount in plan]


def _scaled(plan: list[PlanAmount], words: str) -> list[PlanAmount]:
    """Only where "it" can mean one amount."""
    match = _SCALES.search(words)
    if match is None or len(plan) != 1:
        return plan
    (only,) = plan
    halves = (match["size"] or match["verb"]).startswith("hal")
    value = only.value / 2 if halves else only.value * 2
    assumed = f"The last check's amount is {'halved' if halves else 'doubled'}."
    return [replace(only, value=value, assumed=assumed)]


def _without_what_is_skipped(plan: list[PlanAmount], words: str) -> list[PlanAmount]:
    match = _SKIPS.search(words)
    kept = [amount for amount in plan if not (match and match["name"] in amount.about.split())]
    return kept or plan
