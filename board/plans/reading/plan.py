"""Reads the plan in one message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from board.plans.reading import loans, roles, times
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence, Subject
from board.plans.reading.context import Context, contexts_in, lowered
from preferences.base.amounts import Notation
from preferences.base.numbers import CENT, EXACT

# A price that is paid an unknown number of times settles nothing.
_UNIT_PRICE = re.compile(
    r"¤ ?(?:/ ?\w+ ?|(?:a|an|per) (?:month|year) )?(?:/ ?|(?:a|an|per) )"
    r"(?:hour|hr|day|night|unit|user|seat|head|person|customer|client|member|order|item|piece|click"
    r"|lead|square|sq|kilo|kg|loaf|box|session|job|employee|desk)"
    r"|¤ ?(?:a |per |/ ?)(?:week|month|mo|year) per \w"
)
_EACH = re.compile(r"\b(?:each\b(?! (?:week|month|quarter|year))|apiece\b)")
_COUNT = re.compile(
    rf"(?<![\w$€£.,-])(?P<count>{times.NUMBER}) (?!(?:months?|years?|weeks?|days?|percent|of)\b)"
    r"(?=[a-z])(?!(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b(?<!ers)(?<!ors))"
)
_RAISED_PRICES = re.compile(r"\b(?:prices?|pricing|rates?|charge|plan)\b")
_WAGE = re.compile(
    r"\b(?:salary|salaries|hir(?:e|ing)|raise|engineers?|developers?|managers?|designer|salesperson"
    r"|employee|assistant|chef|c[tfom]o|head of|full-time)\b"
)
_SHORT_JOB = re.compile(r"\b(?:freelancer?|contractor|consultant|agency|firm|project|to \w+)\b")
_USUALLY_MONTHLY = re.compile(r"\b(?:rent|retainer|subscription|repayments?)\b")
_REPLACES = re.compile(
    r"\b(?:mov(?:e|ing)|switch\w*|replac\w+|instead|upgrad\w+|downsiz\w+|swap|relocat\w+)\b"
)
_IN_ADVANCE = re.compile(r"\b(?:up[- ]?front|in advance|prepaid)\b")
_INSTALMENTS = re.compile(
    rf",? (?:paid )?(?:in"
    rf"|over) (?P<count>{times.NUMBER}) (?:equal )?monthly (?:install?ments|payments)"
)
_TIMES = re.compile(rf"\b(?:twice|(?P<count>{times.NUMBER}) times) (?:a|per|each) ")
_NEW_LEVEL = re.compile(
    r"\b(?:increas|rais|cut|reduc|lower|bump)\w* (?:[\w-]+ ){0,3}"
    r"(?:spend\w*|budget|rent|salary|pay|ads|marketing|costs?|bill) (?:up |down )?to (?=\W?\d|¤)"
)
_SURCHARGE = re.compile(
    r"(?: ?(?:a |per |/)\w+)?,? (?:plus|\+) (?P<pct>\d\d?) ?% (?:for |in )?"
    r"(?:benefits|vat|gst|(?:sales |payroll )?tax|on-?costs|overhead)"
)
_SIGNED = re.compile(r"[$€£¥₹] ?\d(?:[\d,.]{0,20}\d)?[kKmM]?")
_SMALLEST_SALARY = 20_000


def read_plan(text: str, notation: Notation, today: date) -> list[PlanAmount]:
    """Every amount of money in the message, in order. One that starts twice is listed twice."""
    message = lowered(text)
    contexts = contexts_in(text, notation)
    amounts: list[PlanAmount] = []
    for context in contexts:
        previous = amounts[-1].role if amounts else None
        amounts.append(_amount(context, previous, message))

    changed = _with_changes(amounts, contexts)
    # A price that gives way to another stops on the day that the other starts.
    replaced = sum(
        new is not old and new.role is AmountRole.SAVING
        for old, new in zip(amounts, changed, strict=True)
    )
    amounts = _with_what_is_given_up(changed, contexts, message)
    amounts = _without_guesses(amounts, contexts)
    amounts = _naming_other_currencies(loans.with_terms(amounts, message), text)
    alone = sum(amount.is_planned for amount in amounts) - min(replaced, 1) <= 1
    return [
        dated
        for amount, context in zip(amounts, contexts, strict=True)
        for dated in _dated(amount, context, message if alone else "", today)
    ]


def _amount(context: Context, previous: AmountRole | None, message: str) -> PlanAmount:
    role, subject = roles.meaning_of(context, previous, message=message)
    count = _count(context, message)
    is_unclear = count is None or len(context.found.readings) > 1
    if is_unclear and role is not AmountRole.BACKGROUND:
        role = None
    recurrence = times.recurrence_of(context)
    assumed = ""
    if recurrence is None and role in (AmountRole.COST, AmountRole.SAVING):
        recurrence = _usual_recurrence(context)
        if recurrence:
            assumed = f"{context.text} is taken to be {recurrence.label}."
    if recurrence in (Recurrence.QUARTER, Recurrence.YEAR) and _IN_ADVANCE.search(context.sentence):
        assumed = f"{context.text} is spread evenly over the months, and not paid in advance."
    if subject is Subject.CASH and recurrence not in (None, Recurrence.ONCE):
        subject = None
    value = context.value
    if role is AmountRole.COST and (extra := _SURCHARGE.match(context.sentence_after)):
        value += value * int(extra["pct"]) / 100
        assumed = f"{assumed} {extra['pct']}% is added to {context.text}.".strip()
    return PlanAmount(
        context.text,
        context.found.start,
        context.found.end,
        -value if role is AmountRole.INCOME and roles.is_lost(context) else value,
        role,
        recurrence or Recurrence.ONCE,
        count or 1,
        subject=subject,
        needs_the_user=is_unclear,
        about=context.about,
        assumed=assumed,
    )


def _count(context: Context, message: str) -> int | None:
    """How many times the amount is paid. None if it is a price for each of an unknown number."""
    counts = [times.number_of(match["count"]) for match in _COUNT.finditer(context.before)]
    if _UNIT_PRICE.search(context.clause):
        by_time = re.search(r"\b(?:hour|hr|day|night)\b", context.after)
        in_clause = counts or [
            times.number_of(match["count"]) for match in _COUNT.finditer(context.sentence)
        ]
        return None if by_time or not in_clause else in_clause[-1]
    if often := _TIMES.search(context.after):
        return times.number_of(often["count"] or "two")
    if _EACH.search(context.clause):
        earlier = message[max(context.found.start - 200, 0) : context.found.start]
        counts = [
            times.number_of(match["count"]) for match in _COUNT.finditer(context.after)
        ] or counts
        counts = counts or [times.number_of(match["count"]) for match in _COUNT.finditer(earlier)]
        return counts[-1] if counts else None
    is_total = re.search(r"\b(?:total|together|combined|in all)\b", context.clause)
    return counts[-1] if counts and context.before.endswith(" at ") and not is_total else 1


def _usual_recurrence(context: Context) -> Recurrence | None:
    near = f"{context.before[-40:]}¤{context.after[:12]}"
    is_wage = _WAGE.search(context.clause) and not _SHORT_JOB.search(context.clause)
    if (is_wage or "salary" in near) and context.value >= _SMALLEST_SALARY:
        return Recurrence.YEAR
    if re.search(r"¤ (?:pay )?(?:raise|rise)\b", near):
        return Recurrence.YEAR
    if _USUALLY_MONTHLY.search(near) and "deposit" not in near:
        return Recurrence.MONTH
    return None


def _with_changes(amounts: list[PlanAmount], contexts: list[Context]) -> list[PlanAmount]:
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
            if re.fullmatch(r" ?(?:-|–|to|or) ?", between) or leading.endswith("between "):
                # A range, or two prices to choose between.
                amounts[place - 1] = replace(
                    old, role=None, recurrence=recurrence, needs_the_user=True
                )
                amounts[place] = replace(new, role=None)
            continue

        if _RAISED_PRICES.search(leading) or re.search(r"\b(?:grew|rose|fell|went)\b", leading):
            old_role = new_role = AmountRole.BACKGROUND
        elif re.search(r"\b(?:revenue|sales|mrr|arr|income)\b", leading):
            old_role, new_role = AmountRole.BACKGROUND, None
        elif recurrence is Recurrence.ONCE:
            old_role, new_role = AmountRole.BACKGROUND, amounts[new_place].role
        else:
            old_role, new_role = AmountRole.SAVING, AmountRole.COST
        for at, role in ((old_place, old_role), (new_place, new_role)):
            amounts[at] = replace(amounts[at], role=role, recurrence=recurrence, subject=None)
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
    ends = roles.gives_up(message) and roles.asks_to_do(message)
    if len(current) == 1 and all(amount.role is not AmountRole.SAVING for amount in planned):
        old = amounts[current[0]]
        replaced = replaces and any(amount.recurs for amount in planned)
        if ends or (replaced and old.subject is Subject.ONE_COST):
            given_up = _given_up(old, is_income=old.subject is Subject.ONE_INCOME)
            return [given_up if amount is old else amount for amount in amounts]

    if not ends or len(planned) != 1 or not planned[0].recurs:
        return amounts
    only = planned[0]
    context = contexts[amounts.index(only)]
    if only.role is AmountRole.SAVING or roles.asks_to_do(context.before[-45:]):
        return amounts
    given_up = _given_up(only, is_income=only.role is AmountRole.INCOME)
    return [given_up if amount is only else amount for amount in amounts]


def _without_guesses(amounts: list[PlanAmount], contexts: list[Context]) -> list[PlanAmount]:
    """Two costs to choose between are not added, and a new level with no old one is no change."""
    unclear = set()
    knows_old = any(amount.role is AmountRole.SAVING for amount in amounts) and len(amounts) > 1
    for at, context in enumerate(contexts):
        is_choice = re.search(r"\bor (?!so\b|more\b|less\b)", context.since_previous or "")
        if is_choice and amounts[at - 1].role is amounts[at].role is AmountRole.COST:
            unclear |= {at - 1, at}
        if amounts[at].is_planned and not knows_old and _NEW_LEVEL.search(context.clause):
            unclear.add(at)
    return [
        replace(amount, role=None, needs_the_user=True) if at in unclear else amount
        for at, amount in enumerate(amounts)
    ]


def _naming_other_currencies(amounts: list[PlanAmount], text: str) -> list[PlanAmount]:
    """Without this, a plan would seem to pass while a part of it was never read."""
    first = next((amount for amount in amounts if amount.role is not AmountRole.BACKGROUND), None)
    if first is None:
        return amounts
    for match in _SIGNED.finditer(text):
        if not any(amount.start < match.end() and match.start() < amount.end for amount in amounts):
            note = f"{match[0]} is not counted: give it in the venture's currency."
            noted = replace(first, assumed=f"{first.assumed} {note}".strip())
            return [noted if amount is first else amount for amount in amounts]
    return amounts


def _given_up(amount: PlanAmount, *, is_income: bool) -> PlanAmount:
    stopped = replace(amount, subject=None, assumed=f"The {amount.text} is taken to stop.")
    if is_income:
        return replace(stopped, role=AmountRole.INCOME, value=-amount.value)
    return replace(stopped, role=AmountRole.SAVING)


def _dated(amount: PlanAmount, context: Context, message: str, today: date) -> Iterator[PlanAmount]:
    """`message` is given if the plan has one amount, which any date in it must then be about."""
    if amount.role is AmountRole.BACKGROUND:
        yield amount
        return

    in_sentence = times.starts_in(context.sentence, today)
    if len(in_sentence) > 1 and message and amount.recurs:
        # "One in March and another in June, at $14,000 each."
        role = amount.role or AmountRole.COST if _WAGE.search(message) else amount.role
        for day in in_sentence[:4]:
            yield replace(amount, role=role, count=1, starts_on=day if day > today else None)
        return

    starts = times.starts_in(context.clause, today)
    if not starts and len(in_sentence) == 1 and (message or _owns_date(context, today)):
        starts = in_sentence
    if not starts and len(anywhere := times.starts_in(message, today)) == 1:
        starts = anywhere
    starts_on = starts[0] if starts and starts[0] > today else None
    words = context.sentence if message else context.clause
    ends_on = times.end_in(words, starts_on, today) if amount.recurs else None
    if ends_on and (span := times.months_lasting(words)):
        amount = replace(amount, term_months=span)
    instalments = _INSTALMENTS.match(context.sentence_after)
    if instalments and (months := min(times.number_of(instalments["count"]), 600)):
        each = (amount.value / months).quantize(CENT, context=EXACT)
        amount = replace(amount, value=each, recurrence=Recurrence.MONTH)
        ends_on = times.last_day(starts_on, months, today)
    yield replace(amount, starts_on=starts_on, ends_on=ends_on)


def _owns_date(context: Context, today: date) -> bool:
    """Whether its sentence has no other amount, or a date before all: "From March, we pay"."""
    opening, *others = re.split(r"[$€£¥₹]|\d[\d,.]{2}|\dk", context.sentence.replace("¤", "$"))
    return len(others) == 1 or bool(times.starts_in(opening, today))
