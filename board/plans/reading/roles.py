"""What the words around an amount say that it is for. Where they do not say, nothing is guessed."""

import re

from board.plans.reading.amounts import AmountRole
from board.plans.reading.background import (
    HEDGE,
    Meaning,
    as_background,
    asks_to_do,
    describes,
    is_supposed,
)
from board.plans.reading.context import Context, any_of, names_in

_LINK = r"(?:(?!\b(?:to|for|on|with|from|out)\b)[\w/-]+ ){0,4}"
_FOLLOWS = {
    AmountRole.COST: rf"¤ ?{_LINK}(?:repayments?|salary|deposit|bonus|base)\b",
    AmountRole.INCOME: rf"¤ ?{_LINK}(?:sales(?! \w+ (?:in|from|for)\b)|revenue|income|mrr"
    rf"|arr|takings|profit"
    r"|bookings|orders|royalties)(?! ?(?:rep|person|manager|hire|tool|team|software|lead"
    r"|director))\b",
    AmountRole.OFFERED: rf"¤ {_LINK}(?:loan|grant|funding|round|safe|advance|credit line"
    rf"|line of credit)\b"
    r"|¤ (?:\w+ )?for (?:a )?[\d.]+ ?(?:%|percent)"
    r"|¤ from (?:an? |the |my |our )?(?:\w+ )?(?:investor|angel|bank|vc|line of credit)"
    r"|¤ of my own\b",
    AmountRole.SAVING: rf"¤ ?{_LINK}(?:savings?|cheaper|less)\b",
}
_PAYS_US = r"(?:pay|pays|paying|give|offer|offers|offered|offering) (?:us|me)"
_PRECEDES = {
    AmountRole.SAVING: r"sav(?:e|es|ing|ings)|free(?:s|ing)? up"
    r"|(?:cut|cuts|cutting|reduc\w+|lower|trim)"
    r"(?: [\w-]+){0,4} by|cut|cutting|trim",
    AmountRole.OFFERED: r"loan|borrow(?:ing)?|lend(?:ing)?|grant|funding|credit line|line of credit"
    r"|(?:raise|raising)(?! (?:the|our|my|his|her|their|of|from|to)\b)(?<!a raise)"
    r"|overdraft|term sheet",
    AmountRole.INCOME: r"bring(?:s|ing)?(?: in)?|earn(?:s|ing)?|generat\w+|make(?! it)"
    r"|refunds|reimburses?|refund (?:us|me)"
    r"|(?:would|should|could|will|can|'d|'ll) bill|(?<=and )makes"
    r"|(?<!of )(?:sales|revenue|income|mrr|arr)"
    r"(?= (?:of|is|are|by|would|will|should|could|might)\b|:)"
    r"|licens(?:e|ing) (?:our|my|it)|charge (?:them|him|her)|sublet(?:ting)?|sublease"
    r"|(?:rent|leas)(?:e|ing)? out|sell(?:ing)?|(?:pay|pays|paying) (?:us|me)"
    r"|(?:'d|'ll|would|could) take(?: in)?",
    AmountRole.COST: r"cost(?:s|ing)?|spend(?:ing)?|buy(?:ing)?|purchas\w+|hir(?:e|ing)"
    r"|(?:rent(?:ing)?|leas(?:e|ing))(?! out\b)"
    r"|pay(?:ing)?(?! (?:us|me)\b)|fees?|salary|wages?|price[ds]?|quot(?:e|es|ed)|charg(?:e|es|ing)"
    r"|sets? (?:us|me) back|licen[cs]e(?! (?:our|my|it)\b)|subscription|set-?up|fit-?out"
    r"|deposit|repa(?:y|id|ying|yments?)"
    r"|(?:i|we) (?:\w+ ){0,2}(?:invest|put)|investing|sponsor\w*|insurance|hosting|retainer"
    r"|bill|budget|bonus|a raise|contractor|freelancer"
    r"|agency|consultant|bring(?:ing)? on|take on|needs?|estimate",
}
_FOLLOWING = [(role, re.compile(pattern)) for role, pattern in _FOLLOWS.items()]
_PRECEDING = re.compile(
    # Costs are tried first, so that "bring on" is not "bring".
    "|".join(rf"\b(?P<{role}>{_PRECEDES[role]})\b" for role in reversed(_PRECEDES))
)
_BUYER = any_of(
    r"customers?|clients?|retailer|supermarket|wholesaler|distributor|tenant|buyer|chain|franchisee"
    r"|members|subscribers|students|guests"
)
_SELLER = any_of(r"landlord|supplier|vendor|recruiter|builder")
_BUYS = any_of(rf"{_PAYS_US}|offer\w*|contract|deal|order|retainer|project|worth|pay\w*|sign")
_BACKER = any_of(r"investors?|angels?|vcs?|fund|bank|lender|accelerator")
_BACKS = any_of(r"offer\w*|invest\w*|put(?:ting)? in|give|approved|commit\w*")
_GIVES_UP = any_of(
    r"cancel\w*|drop(?:ping)?|clos(?:e|ing)(?! (?:costs?|fees?))|stop(?:ping)?|fir(?:e|ing)"
    r"|lay(?:ing)? off|shut(?:ting)?"
    r"|let(?:ting)? (?:\w+ ){0,3}go|give up|get rid|end (?:the|our|it)|scrap|ditch"
    r"|walk away|keep paying|cut (?:it|them)"
)
_LOSES = any_of(r"los(?:e|es|ing)|loss|costs? (?:us|me)|give up|forgo|forfeit")
# "We might lose a client, worth ¤" says so a clause before the amount.
_LOSES_A_BUYER = re.compile(
    r"\blos(?:e|ing) (?:[\w-]+ ){1,3}(?:client|customer|contract|account)s?, (?:worth|who|which) "
)
# "Should I take the $50,000?" could be about a price or an offer.
_COULD_BE_OFFERED = re.compile(
    r"\b(?:accept|receive|win|bid|pitch|apply|offer|charge)\b"
    r"|\btake (?:the |an? )?¤(?!.* (?:a|per) )"
    r"|¤.{0,12} (?:investment|prize|order|deal|job|project|gig)\b"
)
_LISTED = re.compile(rf"{HEDGE}(?:an? |another )?|(?:[\w-]+ ){{1,4}}(?:at|for|is|of|are) {HEDGE}")
# Money could be coming in, so an amount that nothing names is not taken for a cost.
_INWARD = any_of(
    rf"gets?(?! an?\b| the\b)|got|earn\w*|bring\w* in|pays|paying|worth(?= {HEDGE}¤)"
    r"|sell\w*|sales|revenue|income|profit\w*|bill(?:s|ing)|returns?|gives|give (?:us|me)"
    r"|draw|enough|sav\w+|tickets|seats at|bookings|discount|refund"
)
# "The shop clears ¤" turns on a verb that is not known.
_OTHER_VERB = re.compile(
    rf"\b(?!(?:is|was|it's|that's|thats|runs|wants|asks|asking|plus)\b)\w+(?:[^s]s|ing|ed) {HEDGE}$"
)
_ORDERS = re.compile(rf"\W*(?:{_PRECEDES[AmountRole.COST]})\b")
_ORDERS_AN_END = re.compile(rf"\W*(?:(?:should|shall|can|do) (?:i|we) )?{_GIVES_UP.pattern}")
# As in "sales are ¤, rent is ¤". With "the", it may be what is weighed.
_A_BARE_FACT = re.compile(rf" ?\w+ (?:is|are) {HEDGE}")
# These ask for an explanation or an opinion of what is, and not for a decision.
_OPEN_QUESTION = re.compile(
    r"\b(?:how (?:do|can|should) (?:i|we)(?! afford| pay| fund)|why|any advice|normal)\b"
)
_FOR_SALE = re.compile(
    r"\b(?:sell(?:ing)? (?!(?:the|our|my|it|off|them)\b)|(?:i|we)(?:'d|'ll| \w+)? charge\b"
    r"|(?:launch|introduc|offer(?!s|ed))\w* an? |priced at )"
)
_THEY_PAY = re.compile(
    r"\b(?:they|he|she|who|(?:an?|the|one) \w+)(?:'d|'ll| will| would| wants? to"
    r"| offers? to)? pay(?:s)?\b"
)
# These name money that could come in, but it is the venture that hands it over.
_HANDED_OVER = re.compile(
    r"\b(?:repay(?:ing)?|pay(?:ing)? (?:off|back|down)) (?:an?|the|our|my) ¤"
    r"|\b(?:i|we)(?:'d| (?:have|need|want) to| must| could| should)? (?:refund|reimburse|lend)\b"
)
_JOINED = re.compile(r"(?:[\w/]++ ?){0,5},? ?(?:and|plus|\+|,|with|then)\b")


def gives_up(words: str) -> bool:
    return bool(_GIVES_UP.search(words))


def names_a_buyer(words: str) -> bool:
    return bool(_BUYER.search(words))


def is_for_sale(context: Context) -> bool:
    """Whether it is what the venture would charge, which says nothing until some are sold."""
    is_a_price = re.search(rf"\b(?:at|for|charge) {HEDGE}$", context.before)
    return bool(is_a_price and _FOR_SALE.search(context.before))


def meaning_of(context: Context, previous: AmountRole | None, *, message: str) -> Meaning:
    """`previous` is the role of the amount before. `message` is the whole, in lower case."""
    if background := as_background(context):
        return background
    follows_a_fact = previous is AmountRole.BACKGROUND and context.since_previous is not None
    if follows_a_fact and _A_BARE_FACT.fullmatch(context.before):
        return AmountRole.BACKGROUND, None
    if is_for_sale(context):
        return AmountRole.INCOME, None
    role = _named_role(context) or _role_by_default(context, previous, message)
    is_proposed = is_supposed(context.sentence) or asks_to_do(context.sentence)
    if role is AmountRole.COST and not is_proposed and _OPEN_QUESTION.search(message):
        return None, None
    return role, None


def _role_by_default(
    context: Context, previous: AmountRole | None, message: str
) -> AmountRole | None:
    """A thing with a price is a cost, unless any word hints at something else."""
    if _SELLER.search(context.sentence_before):
        return AmountRole.COST
    if _COULD_BE_OFFERED.search(context.clause) or _INWARD.search(context.clause):
        return None
    if describes(context) or _OTHER_VERB.search(context.before):
        return None
    joined = context.since_previous is not None and _JOINED.match(context.since_previous.lstrip())
    is_list = joined and _LISTED.fullmatch(context.before)
    if is_list and previous is AmountRole.BACKGROUND:
        return None if is_supposed(context.sentence) else previous
    if is_list and previous is not AmountRole.INCOME:
        return previous if previous is AmountRole.COST else None
    if _BUYER.search(context.sentence):
        return None
    if _ORDERS_AN_END.match(context.sentence_before) and context.since_previous is None:
        return AmountRole.SAVING
    is_weighed = "?" in message or is_supposed(message) or _ORDERS.match(context.sentence_before)
    return AmountRole.COST if names_in(context.sentence if is_weighed else context.clause) else None


def is_lost(context: Context) -> bool:
    """Whether income is what the plan would lose, as in "it would cost us $700 in sales"."""
    loses_a_buyer = context.since_previous is None and _LOSES_A_BUYER.search(
        context.sentence_before
    )
    return bool(_LOSES.search(context.before) or loses_a_buyer)


def _named_role(context: Context) -> AmountRole | None:
    if _HANDED_OVER.search(context.clause):
        return AmountRole.COST
    for role, pattern in _FOLLOWING:
        if pattern.search(context.clause):
            return role

    named = [AmountRole(str(match.lastgroup)) for match in _PRECEDING.finditer(context.before)]
    nearest = named[-1] if named else None
    if gives_up(context.before) and nearest in (None, AmountRole.COST):
        return AmountRole.SAVING
    if nearest in (AmountRole.SAVING, AmountRole.OFFERED, AmountRole.INCOME):
        return nearest

    # Who is paying decides what "offers" and "a contract" mean.
    we_pay = re.search(
        r"\b(?:i|we)(?:'d| \w+)? (?:pay|need|hire|spend|buy)\b|\bcost", context.before
    )
    if not we_pay and _THEY_PAY.search(context.before):
        return AmountRole.INCOME
    if not we_pay and context.since_previous is None:
        if _BUYER.search(context.sentence_before) and _BUYS.search(context.clause):
            return AmountRole.INCOME
        if _BACKER.search(context.sentence_before) and _BACKS.search(context.before):
            return AmountRole.OFFERED
    return nearest
