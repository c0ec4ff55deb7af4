"""A later message that changes the plan before it, such as "what if it were $4,000?"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from board.plans.reading import adjusting, loans, times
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
_GOES_ON = re.compile(r"\W*(?:and|plus|also|add|but|or|only)\b")
_INSTEAD = re.compile(r"\b(?:instead|rather|(?:lease|rent|finance) (?:it|one))\b")
_ADDS = re.compile(r"\b(?:also|plus|too(?! \w)|another|as well|on top|add(?:ed|ing)?|forgot)\b")
# A longer message that happens to hold "if we" is a new thought, and not a change of figure.
_LONGEST = 400


def plan_after(
    text: str, written: Sequence[PlanAmount], earlier: Sequence[PlanAmount], today: date
) -> list[PlanAmount] | None:
    """The plan as it stands after a message, or None if the message holds none and changes none.

    `written` are the message's own amounts, and `earlier` those of the session's last check.
    """
    words = lowered(text[: _LONGEST + 1])
    proposed = [amount for amount in written if not amount.is_background]
    facts = _facts(written, earlier)
    plan = [amount for amount in earlier if not amount.is_background]
    phrases = list(times.phrases_in(words, today)) if plan else []
    is_what_if = len(words) <= _LONGEST and bool(
        _WHAT_IF.search(words)
        or _ONLY_AN_AMOUNT.fullmatch(words)
        or _GOES_ON.match(words)
        or (not written and adjusting.is_an_order(words, phrases))
    )
    states_more = any(amount.subject in _OF_THE_VENTURE for amount in written)
    only_adds_income = bool(proposed) and all(
        amount.role is AmountRole.INCOME and amount.recurs and amount.value > 0
        for amount in proposed
    )
    if not plan or not (is_what_if or (only_adds_income and "?" not in words)):
        if proposed:
            return [*proposed, *facts]
        return [*plan, *facts] if plan and states_more else None

    changed = plan
    for amount in proposed:
        changed = _with_amount(changed, amount, today, words=words)
    changed = loans.with_terms(changed, words, phrases)
    if not written:
        changed = adjusting.adjusted(changed, words, phrases, today)
    return [*changed, *facts] if changed != plan or states_more else None


_OF_THE_VENTURE = (Subject.CASH, Subject.COSTS, Subject.REVENUE, Subject.BURN)


def _facts(written: Sequence[PlanAmount], earlier: Sequence[PlanAmount]) -> list[PlanAmount]:
    """This message's background, and what earlier ones said of the venture that still holds."""
    background = [amount for amount in written if amount.is_background]
    restated = {amount.subject for amount in background}
    return background + [
        amount
        for amount in earlier
        if amount.subject in _OF_THE_VENTURE and amount.subject not in restated
    ]


def _with_amount(
    plan: list[PlanAmount], new: PlanAmount, today: date, *, words: str
) -> list[PlanAmount]:
    candidates = [
        old
        for old in plan
        if old.message != new.message
        and (None in (new.role, old.role) or new.role is old.role)
        and (old.recurs or not new.recurs)
    ]
    # "Lease the machine instead" is about the machine, whether or not that was paid once.
    names = set(new.about.split())
    named = [old for old in plan if old.message != new.message and names & set(old.about.split())]
    if len({old.start for old in named}) == 1 and new.role in (None, named[0].role):
        candidates = named
    if new.role is None and len({old.start for old in candidates}) > 1:
        candidates = [old for old in candidates if old.role is AmountRole.COST]
    is_other = names and not named and any(old.recurs for old in candidates)
    if (is_other or len({old.start for old in candidates}) > 1) and not new.recurs and new.value:
        # "What if it were $20k?" is about whichever amount is of that size.
        candidates = [old for old in candidates if _is_of_a_size(old, new)]
    if not candidates and _INSTEAD.search(words):
        candidates = [old for old in plan if old.message != new.message and old.role is new.role]
    goes_on = names and not named and words.startswith("and ") and not _WHAT_IF.search(words)
    if goes_on or _ADDS.search(words) or not candidates:
        return [*plan, _not_before(new, plan)]
    if len({old.start for old in candidates}) > 1:
        return [*plan, replace(new, role=None)]
    return [_replaced(old, new, today) if old in candidates else old for old in plan]


def _is_of_a_size(old: PlanAmount, new: PlanAmount) -> bool:
    return new.value / 3 <= old.value <= new.value * 3


def _not_before(new: PlanAmount, plan: list[PlanAmount]) -> PlanAmount:
    """A plan earns nothing until it has started."""
    starts = [amount.starts_on for amount in plan]
    if new.role is not AmountRole.INCOME or new.starts_on or new.ends_on or None in starts:
        return new
    return replace(new, starts_on=min(filter(None, starts)))


def _replaced(old: PlanAmount, new: PlanAmount, today: date) -> PlanAmount:
    """What the new words leave unsaid stays as it was."""
    # A period that was only assumed gives way to the old one, where the size fits that.
    keeps_period = not new.recurs or (new.assumed and _is_of_a_size(old, new))
    recurrence = old.recurrence if keeps_period else new.recurrence
    is_in_doubt = new.needs_the_user or (old.needs_the_user and old.role is None)
    is_overruled = new.recurs and recurrence is not new.recurrence and not is_in_doubt
    return replace(
        new,
        role=None if is_in_doubt else old.role or new.role,
        needs_the_user=is_in_doubt,
        recurrence=recurrence,
        count=new.count if new.count > 1 else old.count,
        starts_on=new.starts_on or old.starts_on,
        ends_on=new.ends_on or adjusting.moved_end(old, new.starts_on or old.starts_on, today),
        about=old.about,
        assumed="" if is_overruled else new.assumed,
        is_loan=old.is_loan,
        yearly_rate_pct=old.yearly_rate_pct,
        term_months=new.term_months if new.ends_on else old.term_months,
    )
