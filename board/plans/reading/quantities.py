"""How many times an amount is paid. A quantity that fits no amount is asked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from board.plans.reading import background, periods, roles
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence
from board.plans.reading.context import Context, Place, place_of
from board.plans.reading.numbers import NUMBER, SPELLED, number_of

QUANTITY = re.compile(
    r"(?<![\w.,:/#-])(?:(?P<share>\d{1,3}(?:[.,]\d{1,2})? ?(?:%|percent\b))"
    r"|(?P<pair>one\b(?=[^.?!]{1,60}\banother\b))"
    rf"|(?P<often>twice|(?P<times>{NUMBER}) times)(?= (?:a|per|each) )"
    rf"|(?P<count>\d{{1,3}}(?:[,.]\d{{3}})+|\d{{1,6}}|{SPELLED})(?![\w/:-]|[.,]\d)"
    r"|(?:a few|a couple|several|dozens?|half|double|triple|twice|both|\d{1,3}x|x ?\d{1,3})\b)"
)
_LINKS = re.compile(r"an?|the|at|for|of|on|in|to|per|each|every|is|was|as|with|from|has|its?|this")
_PLURAL = re.compile(r"\w+[^su']s|people|staff|men|women|children|x")
_PER_UNIT = re.compile(
    r"(?: ?(?:/ ?|(?:an?|per) )(?:week|month|mo|year|yr)\b)? ?(?:/ ?|(?:an?|per) )"
    r"(?!(?:week|wk|month|mo|mth|m|quarter|qtr|year|yr|annum|fortnight)\b)(?P<unit>[a-z]+)"
)
_EACH = re.compile(r"\b(?:each\b(?! (?:week|month|quarter|year))|apiece\b)")
_AT_A_PRICE = re.compile(r"\b(?:at|paying|x) (?:about |around )?$")
_IN_ALL = re.compile(r"\b(?:total|together|combined|in all|the lot)\b")
_TIME_WORKED = {"hour": "hours", "hr": "hours", "day": "days", "night": "nights"}
_SURCHARGE = re.compile(
    r"(?:plus|\+) ¤ (?:for |in )?(?:benefits|vat|gst|(?:sales |payroll )?tax|on-?costs|overhead)"
)


@dataclass(frozen=True)
class Quantity:
    place: Place
    text: str
    #: None for a share, and for such words as "several".
    count: int | None = None
    noun: str = ""
    period: Recurrence | None = None
    is_share: bool = False


def quantities_in(words: str) -> Iterator[Quantity]:
    """`words` has its money and its dates blanked."""
    for match in QUANTITY.finditer(words):
        place = place_of(words, *match.span())
        following = place.after.partition("¤")[0]
        period = periods.period_in(following)
        if match["often"]:
            yield Quantity(place, match[0], number_of(match["times"] or "two"), "times", period)
        elif match["pair"]:
            yield Quantity(place, "one … and another", 2, "times")
        elif not match["count"]:
            yield Quantity(place, match[0], is_share=bool(match["share"]))
        elif (count := number_of(match[0])) > 1:
            named = takewhile(lambda word: not _LINKS.fullmatch(word), following.split()[:3])
            noun = next(filter(_PLURAL.fullmatch, named), "")
            if noun in ("weeks", "months", "years"):
                continue
            # Otherwise it is a name or a size, as in "SOC 2 audit".
            if noun or not place.after.strip() or periods.PERIOD.match(following.lstrip()):
                yield Quantity(place, f"{match[0]} {noun}".strip(), count, noun, period)


def counted(
    amounts: Sequence[PlanAmount], contexts: Sequence[Context], quantities: Sequence[Quantity]
) -> list[PlanAmount]:
    result = list(amounts)
    planned = [at for at, amount in enumerate(amounts) if not amount.is_background]
    if not planned:
        return _with_shares(result, quantities)
    used: list[Quantity] = []
    for at in planned:
        result[at] = _multiplied(amounts[at], contexts[at], quantities, used)

    for quantity in quantities:
        place = quantity.place
        in_clause = [at for at, context in enumerate(contexts) if context.shares_clause(place)]
        owners = [at for at in in_clause if at in planned]
        if quantity in used or (not owners and (in_clause or background.describes(place))):
            continue
        at = min(owners or planned, key=lambda at: abs(contexts[at].start - place.start))
        result[at] = _with_leftover(result[at], quantity)
    return result


def _with_shares(amounts: list[PlanAmount], quantities: Sequence[Quantity]) -> list[PlanAmount]:
    """In "Payroll is $50,000 a month. A 4% raise?" the plan is a share of the background."""
    flows = [amount for amount in amounts if amount.recurs and amount.subject]
    for quantity in quantities:
        if quantity.is_share and len(flows) == 1 and not background.describes(quantity.place):
            return [one.with_unread(quantity.text) if one in flows else one for one in amounts]
    return amounts


def _multiplied(
    amount: PlanAmount, context: Context, quantities: Sequence[Quantity], used: list[Quantity]
) -> PlanAmount:
    counts = [quantity for quantity in quantities if quantity.count]
    near = [quantity for quantity in counts if context.shares_clause(quantity.place)]
    if _IN_ALL.search(context.clause):
        used += near
        return amount

    factors = [quantity for quantity in near if quantity.noun == "times" and quantity.period]
    per_unit = _PER_UNIT.match(context.after)
    unit = per_unit["unit"] if per_unit else ""
    things = [one for one in counts if one not in factors and one.noun not in _TIME_WORKED.values()]
    leading = [one for one in things if one in near and one.place.start < context.start]
    if unit in _TIME_WORKED:
        worked = [quantity for quantity in counts if quantity.noun == _TIME_WORKED[unit]]
        if len(worked) != 1:
            return amount.as_unit_price()
        factors = [*leading[-1:], *worked]
    elif unit or _EACH.search(context.clause) or roles.is_for_sale(context):
        named = [quantity for quantity in things if unit and quantity.noun.startswith(unit)]
        fitting = named or leading[-1:] or [one for one in things if one in near] or things
        if len(fitting) != 1:
            return amount.as_unit_price()
        factors += fitting
    elif leading and _AT_A_PRICE.search(context.before):
        factors += leading[-1:]
        amount = amount.assuming(f"{amount.text} is taken to be for each of {leading[-1].text}.")

    used += factors
    for factor in factors:
        recurrence = amount.recurrence if amount.recurs else factor.period or Recurrence.ONCE
        amount = replace(amount, count=amount.count * (factor.count or 1), recurrence=recurrence)
    return amount


def _with_leftover(amount: PlanAmount, quantity: Quantity) -> PlanAmount:
    if quantity.is_share and amount.role is AmountRole.OFFERED:
        return amount  # A stake in the company, or a loan's rate.
    place = quantity.place
    share = re.fullmatch(r"(\d+) ?%", quantity.text)
    is_added = _SURCHARGE.search(f"{place.sentence_before[-6:]}¤{place.after}")
    if share and is_added and amount.role is AmountRole.COST:
        more = replace(amount, value=amount.value * (100 + int(share[1])) / 100)
        return more.assuming(f"{share[1]}% is added to {amount.text}.")
    return amount.with_unread(quantity.text)
