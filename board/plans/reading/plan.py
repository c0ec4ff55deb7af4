"""Reads the plan in one message.

Each word about time or quantity must be used, or belong to the background. One that is left over
puts its amount in doubt, and the card asks.
"""

import re
from dataclasses import replace
from datetime import date

from board.plans.reading import changes, dating, loans, overlaps, periods, quantities, roles, times
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence, Subject
from board.plans.reading.context import Context, blanked, contexts_in, lowered
from preferences.base.amounts import Notation

_IN_ADVANCE = re.compile(r"\b(?:up[- ]?front|in advance|prepaid)\b")
# Each takes a look at the words around it, so this bounds the work.
_MOST_PHRASES = 60
_OUTGOING = (Subject.COSTS, Subject.BURN, Subject.ONE_COST)


def read_plan(text: str, notation: Notation, today: date) -> list[PlanAmount]:
    """Every amount of money in the message, in order. One that starts twice is listed twice."""
    message = lowered(text)
    contexts = contexts_in(text, message, notation)
    if not contexts:
        return []
    amounts: list[PlanAmount] = []
    for context in contexts:
        previous = amounts[-1].role if amounts else None
        amounts.append(_amount(context, previous, message))

    unread = blanked(message, contexts)
    if len(times.PHRASE.findall(unread) + quantities.QUANTITY.findall(unread)) > _MOST_PHRASES:
        reason = "The message has too many numbers and dates to follow, and they are left out."
        return [one if one.is_background else one.in_doubt(reason) for one in amounts]
    phrases = list(times.phrases_in(unread, today))
    unread = blanked(unread, (phrase.place for phrase in phrases))
    amounts = changes.with_changes(amounts, contexts, message)
    amounts = overlaps.without_overlaps(amounts, contexts, message)
    amounts = loans.with_terms(amounts, message, phrases)
    amounts = quantities.counted(amounts, contexts, list(quantities.quantities_in(unread)))
    amounts = list(map(_if_usable, amounts, contexts))
    return list(dating.dated(amounts, contexts, phrases, today))


def _amount(context: Context, previous: AmountRole | None, message: str) -> PlanAmount:
    role, subject = roles.meaning_of(context, previous, message=message)
    stated = periods.stated_period(context)
    usual = periods.usual_period(context) if role in (AmountRole.COST, AmountRole.SAVING) else None
    recurrence = stated or usual or Recurrence.ONCE
    if subject is Subject.CASH and recurrence is not Recurrence.ONCE:
        subject = None

    money = context.money
    is_lost = role is AmountRole.INCOME and roles.is_lost(context)
    # Of a range, the end that is worse for the venture.
    takes_high = is_lost or role in (None, AmountRole.COST) or subject in _OUTGOING
    value = money.high if takes_high else money.low
    amount = PlanAmount(
        context.text,
        context.start,
        context.end,
        -value if is_lost else value,
        role,
        recurrence,
        subject=subject,
        about=context.about,
    )
    if money.low != money.high:
        end = "higher" if takes_high else "lower"
        amount = amount.assuming(f"Of {context.text}, the {end} figure is used.")
    if usual and not stated:
        return amount.assuming(f"{context.text} is taken to be {usual.label}.")
    if recurrence in (Recurrence.QUARTER, Recurrence.YEAR) and _IN_ADVANCE.search(context.sentence):
        return amount.assuming(
            f"{context.text} is spread evenly over the months, and not paid in advance."
        )
    return amount


def _if_usable(amount: PlanAmount, context: Context) -> PlanAmount:
    problem = context.money.problem
    if amount.is_background:
        return replace(amount, subject=None) if problem else amount
    if problem:
        return amount.in_doubt(f"{amount.text} {problem}.")
    is_once = not (amount.recurs or periods.stated_period(context))
    if is_once and amount.role is AmountRole.COST and periods.may_recur(context):
        return amount.in_doubt(f"How often {amount.text} is paid is not said, so it counts once.")
    return amount
