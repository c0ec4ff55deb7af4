"""A plan that changes what is paid today: an old price and a new one, or what is given up."""

import re
from dataclasses import replace

from board.plans.reading import roles
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence, Subject
from board.plans.reading.background import asks_to_do, is_hearsay, is_past
from board.plans.reading.context import Context

_RAISED_PRICES = re.compile(r"\b(?:prices?|pricing|rates?|charge|plan)\b")
_REPLACES = re.compile(
    r"\b(?:mov(?:e|ing)|switch\w*|replac\w+|instead|upgrad\w+|downsiz\w+|swap|relocat\w+)\b"
)
_NEW_LEVEL = re.compile(
    r"\b(?:increas|rais|cut|reduc|lower|bump)\w* (?:[\w-]+ ){0,3}"
    r"(?:spend\w*|budget|rent|salary|pay|ads|marketing|costs?|bill) (?:up |down )?to (?=\W?\d|¤)"
)
_OF_INCOME = re.compile(r"\b(?:revenue|sales|mrr|arr|income)\b")
_WOULD_PAY = re.compile(r"\b(?:should|can) (?:i|we) (?:hire|buy|rent|lease|pay|get)\b")
_WHOLE = "{} looks like a new level, and all of it is counted, not the change."


def with_changes(
    amounts: list[PlanAmount], contexts: list[Context], message: str
) -> list[PlanAmount]:
    amounts = _with_new_prices(amounts, contexts, message)
    amounts = _with_what_is_given_up(amounts, contexts, message)
    amounts = _without_bare_levels(amounts, contexts)
    if all(amount.is_background for amount in amounts) and _WOULD_PAY.search(message):
        # What others pay may be all that the plan has for a price.
        return [
            replace(amount, role=None) if is_hearsay(context) and not is_past(context) else amount
            for amount, context in zip(amounts, contexts, strict=True)
        ]
    return amounts


def _with_new_prices(
    amounts: list[PlanAmount], contexts: list[Context], message: str
) -> list[PlanAmount]:
    """In "from $3,000 to $3,600" the first is what stops, and the second what takes its place."""
    amounts = list(amounts)
    for place in range(1, len(amounts)):
        old, new = amounts[place - 1], amounts[place]
        between = contexts[place].since_previous or ""
        leading = contexts[place - 1].sentence_before
        recurrence = new.recurrence if new.recurs else old.recurrence
        if re.search(r"\b(?:instead of|rather than|(?:up|down) from) (?:\w+ ){0,2}$", between):
            old_place, new_place = place, place - 1
        elif leading.endswith("from ") and re.fullmatch(r"[\w/ ]{0,11} to ", between):
            old_place, new_place = place - 1, place
        else:
            continue

        new_role: AmountRole | None
        if _RAISED_PRICES.search(leading) or re.search(r"\b(?:grew|rose|fell|went)\b", leading):
            old_role = new_role = AmountRole.BACKGROUND
        elif _OF_INCOME.search(leading) or roles.names_a_buyer(message):
            amounts[old_place] = replace(amounts[old_place], role=AmountRole.BACKGROUND)
            amounts[new_place] = amounts[new_place].in_doubt(_WHOLE.format(amounts[new_place].text))
            continue
        elif recurrence is Recurrence.ONCE:
            old_role, new_role = AmountRole.BACKGROUND, amounts[new_place].role
        else:
            old_role, new_role = AmountRole.SAVING, AmountRole.COST
        for at, role in ((old_place, old_role), (new_place, new_role)):
            amounts[at] = replace(amounts[at], role=role, recurrence=recurrence, subject=None)
        amounts[old_place] = replace(amounts[old_place], is_replaced=True)
    return amounts


def _with_what_is_given_up(
    amounts: list[PlanAmount], contexts: list[Context], message: str
) -> list[PlanAmount]:
    """In "We pay $1,800 a month for it. Cancel it?" today's cost is the plan's saving."""
    planned = [amount for amount in amounts if amount.is_planned]
    replaces = _REPLACES.search(message) or _NEW_LEVEL.search(message)
    if replaces and len(planned) == 1 and planned[0].recurs:
        # "We pay $3,000 now" is paid as often as what would take its place.
        amounts = [
            replace(amount, recurrence=planned[0].recurrence)
            if amount.subject is Subject.ONE_COST and not amount.recurs
            else amount
            for amount in amounts
        ]
    current = [
        place
        for place, amount in enumerate(amounts)
        if amount.recurs and amount.subject in (Subject.ONE_COST, Subject.ONE_INCOME)
    ]
    ends = roles.gives_up(message) and asks_to_do(message)
    if len(current) == 1 and all(amount.role is not AmountRole.SAVING for amount in planned):
        old = amounts[current[0]]
        replaced = replaces and any(amount.recurs for amount in planned)
        if ends or (replaced and old.subject is Subject.ONE_COST):
            given_up = _given_up(old, is_income=old.subject is Subject.ONE_INCOME)
            given_up = replace(given_up, is_replaced=bool(replaced))
            return [given_up if amount is old else amount for amount in amounts]

    if not ends or len(planned) != 1 or not planned[0].recurs:
        return amounts
    only = planned[0]
    context = contexts[amounts.index(only)]
    if only.role is AmountRole.SAVING or asks_to_do(context.before[-45:]):
        return amounts
    given_up = _given_up(only, is_income=only.role is AmountRole.INCOME)
    return [given_up if amount is only else amount for amount in amounts]


def _without_bare_levels(amounts: list[PlanAmount], contexts: list[Context]) -> list[PlanAmount]:
    """A new level with no old one does not say how much changes."""
    if len(amounts) > 1 and any(amount.role is AmountRole.SAVING for amount in amounts):
        return amounts
    return [
        amount.in_doubt(_WHOLE.format(amount.text))
        if amount.is_planned and _NEW_LEVEL.search(context.clause)
        else amount
        for amount, context in zip(amounts, contexts, strict=True)
    ]


def _given_up(amount: PlanAmount, *, is_income: bool) -> PlanAmount:
    stopped = replace(amount, subject=None, assumed=f"The {amount.text} is taken to stop.")
    if is_income:
        return replace(stopped, role=AmountRole.INCOME, value=-amount.value)
    return replace(stopped, role=AmountRole.SAVING)
