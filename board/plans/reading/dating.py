"""Gives each phrase about time to the amounts that it is about. One left over is asked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from board.plans.reading import background, times
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence
from board.plans.reading.context import Context, Place
from board.plans.reading.times import TimePhrase
from preferences.base.numbers import CENT, EXACT

# When the plan is hoped to bear fruit is not when it starts.
_OUTCOME = re.compile(
    r"\b(?:break[- ]even|for itself|payback|recoup|profitable|runway|runs? out)\b"
)
_OF_THE_PLAN = re.compile(
    r"\b(?:start\w*|begin\w*|(?:it|she|he|they)(?:'d|'ll| would| will| can| could)|one"
    r"|do (?:it|this|that))\b|^\W*(?:\w+ )?¤\W*$"
)
_SPREAD = re.compile(r"^over|install?ments|payments")
_MOST_STARTS = 4


def dated(
    amounts: Sequence[PlanAmount],
    contexts: Sequence[Context],
    phrases: Sequence[TimePhrase],
    today: date,
) -> Iterator[PlanAmount]:
    """An amount that starts twice is listed twice."""
    planned = [at for at, amount in enumerate(amounts) if not amount.is_background]
    given: dict[int, list[TimePhrase]] = {at: [] for at in planned}
    shared: dict[int, list[TimePhrase]] = {at: [] for at in planned}
    for phrase in phrases if planned else ():
        in_clause = [at for at, one in enumerate(contexts) if one.shares_clause(phrase.place)]
        owners = [at for at in in_clause if at in given]
        if (in_clause and not owners) or _is_aside(phrase, is_owned=bool(owners)):
            continue
        if owners and not phrase.place.after.startswith(":"):
            # "From $4,000 to $4,600 in July" is one change, on one day.
            for at in _with_its_pair(owners[0], amounts, contexts):
                given[at].append(phrase)
            continue
        owners = [at for at in planned if contexts[at].shares_sentence(phrase.place)]
        if not owners and not _OF_THE_PLAN.search(phrase.place.clause):
            phrase = TimePhrase(phrase.place, phrase.text)
        for at in _nearest(phrase.place, owners, contexts) or planned:
            shared[at].append(phrase)

    for at, amount in enumerate(amounts):
        if at in given:
            yield from _with_dates(amount, given[at], shared[at], today, is_alone=len(planned) == 1)
        else:
            yield amount


def _is_aside(phrase: TimePhrase, *, is_owned: bool) -> bool:
    if is_owned:
        return bool(_OUTCOME.search(phrase.place.before))
    if _OUTCOME.search(phrase.place.clause) or background.is_past(phrase.place):
        return True
    return not (phrase.starts_on or phrase.ends_on) and background.describes(phrase.place)


def _with_its_pair(
    at: int, amounts: Sequence[PlanAmount], contexts: Sequence[Context]
) -> list[int]:
    pair = {AmountRole.COST, AmountRole.SAVING}
    others = [
        other
        for other, amount in enumerate(amounts)
        if abs(other - at) == 1
        and {amount.role, amounts[at].role} == pair
        and (amount.is_replaced or amounts[at].is_replaced)
    ]
    return [at, *others]


def _nearest(place: Place, owners: list[int], contexts: Sequence[Context]) -> list[int]:
    """Before or after all of a sentence's amounts, it is about all. Among them, the last one."""
    earlier = [at for at in owners if contexts[at].start < place.start]
    return earlier[-1:] if 0 < len(earlier) < len(owners) else owners


def _with_dates(
    amount: PlanAmount,
    own: list[TimePhrase],
    shared: list[TimePhrase],
    today: date,
    *,
    is_alone: bool,
) -> Iterator[PlanAmount]:
    phrases = sorted(own + shared, key=lambda phrase: phrase.place.start)
    starts = [phrase for phrase in phrases if phrase.starts_on]
    ends = [phrase for phrase in phrases if phrase.ends_on or phrase.is_length]
    # "For the season, May to September" says in full what its first words only suggest.
    is_exact = any(phrase.starts_on and phrase.ends_on for phrase in phrases)
    unread = [phrase for phrase in phrases if not (phrase.is_understood or is_exact)]
    if 1 < len(starts) == amount.count <= _MOST_STARTS:
        # "One in March and another in June, at $14,000 each."
        for start in starts:
            rest = [phrase for phrase in phrases if phrase is start or phrase not in starts]
            yield from _with_dates(replace(amount, count=1), rest, [], today, is_alone=is_alone)
        return

    unread += starts[1:] + ends[1:]
    if starts and starts[0].starts_on and starts[0].starts_on > today:
        amount = replace(amount, starts_on=starts[0].starts_on).assuming(starts[0].assumed)
    if ends and amount.recurs:
        ends_on = ends[0].last_day(amount.starts_on, today)
        amount = replace(amount, ends_on=ends_on, term_months=ends[0].months)
    elif ends and ends[0].is_length and not amount.is_loan and (is_alone or ends[0] in own):
        amount = _over_a_length(amount, ends[0], today)
    yield amount.with_unread(unread[0].quoted) if unread else amount


def _over_a_length(amount: PlanAmount, length: TimePhrase, today: date) -> PlanAmount:
    """A sum with a length and no period may be the whole, or a month's."""
    if length.months and _SPREAD.search(length.text):
        return _spread(amount, length.months, today)
    if amount.role is AmountRole.OFFERED or re.search("up ?front", length.place.clause):
        return amount
    return amount.with_unread(length.text)


def _spread(amount: PlanAmount, months: int, today: date) -> PlanAmount:
    return replace(
        amount.assuming(f"{amount.text} is spread evenly over {months} months."),
        value=(amount.value / months).quantize(CENT, context=EXACT),
        recurrence=Recurrence.MONTH,
        ends_on=times.last_day(amount.starts_on, months, today),
        term_months=months,
    )
