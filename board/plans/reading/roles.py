"""What the words around an amount say that it is for. Where they do not say, nothing is guessed."""

import re

from board.plans.reading.amounts import AmountRole, Subject
from board.plans.reading.context import Context

Meaning = tuple[AmountRole | None, Subject | None]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


# Each is matched on a clause, in which ¤ stands for the amount.
_HEDGE = r"(?:(?:about|around|roughly|only|just|nearly|almost|over|under|some|still|currently) |~)*"
_CASH = re.compile(
    r"¤ (?:left|in (?:the |our |my )?(?:bank|cash|savings|reserves?|accounts?|business account)"
    r"|(?:of )?cash|on hand|saved|of runway|to (?:our|my) name)\b"
    rf"|\b(?:cash|balance|reserves|savings)(?: on hand| in the bank)?(?: is| are| of| at"
    rf"|:)? {_HEDGE}¤"
    rf"|\b(?:(?:we|i)(?: only| still| now| actually)?(?: have|'ve| had)(?: got)?"
    rf"|sitting on) {_HEDGE}¤"
    r"(?! (?:a|per|in|of|\w*ly|\w+ (?:offer|quote)|offer|quote|loan|grant|budget|contract)\b|/)"
)
_PAID_IN_CASH = _words(r"pay|buy|spend|costs?|offers?|offered|offering|for|sell")
_PAST = _words(
    r"last (?:year|month|quarter|week|time|summer|winter|spring|autumn|fall)|ago|so far|already"
    r"|previous(?:ly)?|used to|spent|lost|made|raised|paid|earned|bought|did|wasted|sank|sunk|grew"
    r"|borrowed|invested|closed|hit|took|burned|burnt|brought|sold|hired|dropped|fell|rose"
    r"|reached|went|was|were|is down|is up|cost (?:us|me)(?<=[^d] cost (?:us|me))"
)
_SUPPOSED = re.compile(
    r"\b(?:would|could|should|will|shall|might|may|if|can|wants?|wanting|plan(?:ning)?|thinking"
    r"|considering|expect\w*|going to|about to|need|have to|hope|quot\w+|offer\w*|new|extra"
    r"|additional|another|more|forecast|estimate|project\w*)\b|'d\b|'ll\b"
)
_SOMEONE_ELSE = _words(
    r"competitors?|rivals?|friend|neighbou?r|market (?:is|size|for|worth)|industry|tam"
)
_SALE_OF_THE_VENTURE = _words(
    r"(?:to (?:buy|acquire)|sell|valu(?:es|ing)) (?:us|(?:the|our|my) (?:company|business))"
)
_NOT_A_FLOW = re.compile(
    r"\b(?:valuation(?: cap)?|valued|(?<!marketing )(?<!ad )budget|limit|cap|target|goal|owes?|debt"
    r"|ltv|cac|lifetime value|(?:order|basket|deal) (?:value|size)|average \w+|prices"
    r"|(?:our|my) price|(?:we|i) (?:(?:start|begin) )?charg(?:e|ing)|profit|company is worth)"
    rf"(?: is| are| of| at| by| from| to| us| me| on \w+)* {_HEDGE}¤"
    r"|¤ (?:valuation|pre[- ]money|post[- ]money|cap|market|in debt)\b"
    r"|\b(?:our|my|the) ¤ (?:\w+ ){0,2}(?:budget|limit)\b"
)
_NOW = _words(r"today|currently|current|right now|at the moment|at present|existing|now")
_OURS = r"(?:\b(?:our|my) (?:\w+ ){0,2}|^ ?(?:the )?(?:monthly |annual |total )?)"
_IS = rf"(?: is| are| runs?| come to| comes to| sits?| stands?| totals?|:| of)?(?: at)? {_HEDGE}¤"
_WE = r"\b(?:we|i)(?:'re| are|'m| am)?(?: currently| now| already| only)?"
_AS_IT_STANDS = (
    (
        Subject.BURN,
        rf"\bburn(?:s|ing)?(?: rate)?{_IS}|{_WE} los(?:e|ing) {_HEDGE}¤|¤.{{0,10}} burn",
    ),
    (
        Subject.REVENUE,
        rf"{_OURS}(?:revenues?|sales|mrr|arr|turnover|takings|income){_IS}"
        rf"|{_WE} (?:mak(?:e|ing)|do(?:ing)?|earn(?:ing)?|bill|gross|tak(?:e|ing)(?: in)?"
        rf"|bring(?:ing)? in|turn over|generate) {_HEDGE}¤"
        rf"|(?:{_WE} (?:at|have)|\bwith|\bdoing|\bmaking) {_HEDGE}¤.{{0,14}}\b(?:mrr|arr"
        rf"|revenue|sales)",
    ),
    (
        Subject.COSTS,
        rf"{_OURS}(?:costs|expenses|outgoings|overheads?|spending){_IS}"
        rf"|{_WE} spend(?:ing)? {_HEDGE}¤(?!.* on )",
    ),
    (Subject.ONE_INCOME, r"\b(?:pays|brings in|bringing in|earns|makes)(?: us| me)? "),
    (
        Subject.ONE_COST,
        rf"{_WE} (?:pay(?:ing)?|spend(?:ing)?|rent|lease) "
        rf"|\b(?:our|my) (?:[\w-]+ ){{1,3}}(?:is|are|costs?) "
        rf"|\b(?:our|my) ¤|^ ?payroll{_IS}",
    ),
)
_STANDS = [(subject, re.compile(pattern)) for subject, pattern in _AS_IT_STANDS]

_LINK = r"(?:(?!\b(?:to|for|on|with|from)\b)[\w/-]+ ){0,4}"
_FOLLOWS = {
    AmountRole.COST: rf"¤ ?{_LINK}(?:repayments?|salary|deposit)\b",
    AmountRole.INCOME: rf"¤ ?{_LINK}(?:sales(?! \w+ (?:in|from|for)\b)|revenue|income|mrr"
    rf"|arr|takings|profit"
    r"|bookings|orders|royalties)(?! ?(?:rep|person|manager|hire|tool|team|software|lead"
    r"|director))\b",
    AmountRole.OFFERED: rf"¤ {_LINK}(?:loan|grant|funding|round|safe|advance|credit line"
    rf"|line of credit)\b"
    r"|¤ (?:\w+ )?for (?:a )?[\d.]+ ?(?:%|percent)"
    r"|¤ from (?:an? |the |my )?(?:\w+ )?(?:investor|angel|bank|vc)",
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
    r"|refunds?|reimburses?"
    r"|(?:sales|revenue|income|mrr|arr)(?= (?:of|is|are|by|would|will|should|could|might)\b|:)"
    r"|licens(?:e|ing) (?:our|my|it)|charge (?:them|him|her)|sublet(?:ting)?|sublease"
    r"|rent(?:ing)? out|sell(?:ing)?|(?:pay|pays|paying) (?:us|me)"
    r"|(?:'d|'ll|would|could) take(?: in)?",
    AmountRole.COST: r"cost(?:s|ing)?|spend(?:ing)?|buy(?:ing)?|purchas\w+|hir(?:e|ing)"
    r"|rent(?:ing)?|leas(?:e|ing)"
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
_BUYER = _words(
    r"customers?|clients?|retailer|supermarket|wholesaler|distributor|tenant|buyer|chain|franchisee"
)
_SELLER = _words(r"landlord|supplier|vendor|recruiter|builder")
_BUYS = _words(rf"{_PAYS_US}|offer\w*|contract|deal|order|retainer|project|worth|pay\w*|sign")
_BACKER = _words(r"investors?|angels?|vcs?|fund|bank|lender|accelerator")
_BACKS = _words(r"offer\w*|invest\w*|put(?:ting)? in|give|approved|commit\w*")
_ASKS_TO_DO = _words(
    r"(?:should|shall|can|could|do) (?:i|we)|thinking (?:of|about)|considering|worth|try"
    r"|(?:i|we)(?:'d| would)? (?:want|like|plan|need|could|might)|planning|ok to|afford"
)
_PRICED = re.compile(rf"\b(?:for|at|an?|the|another) {_HEDGE}¤|¤.{{0,12}} (?:on|into) ")
_GIVES_UP = _words(
    r"cancel\w*|drop(?:ping)?|clos(?:e|ing)|stop(?:ping)?|fir(?:e|ing)|lay(?:ing)? off"
    r"|shut(?:ting)?"
    r"|let(?:ting)? (?:\w+ ){0,3}go|give up|get rid|end (?:the|our|it)|scrap|ditch"
    r"|walk away|keep paying|cut (?:it|them)"
)
_IS_PRICED = re.compile(
    rf"(?:\b(?:is|are|be|runs|comes to|wants|asks|asking|at|for)|'s|:) {_HEDGE}¤"
)
_WEIGHS_A_PURCHASE = _words(
    r"buy|hire|sign|rent|lease|book|go|attend|get|renew|upgrade|switch|move|order|afford|worth|new"
    r"|(?:should|shall) (?:i|we)|would be|good idea|open|want to|need"
)
_LOSES = _words(r"los(?:e|es|ing)|loss|costs? (?:us|me)|give up|forgo|forfeit")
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
_LISTED = re.compile(rf"{_HEDGE}(?:an? |another )?|(?:[\w-]+ ){{1,4}}(?:at|for|is|of|are) {_HEDGE}")
_THEY_PAY = re.compile(
    r"\b(?:they|he|she|who|(?:an?|the|one) \w+)(?:'d|'ll| will| would| wants? to"
    r"| offers? to)? pay(?:s)?\b"
)
_RULED_OUT = _words(
    r"not going to|won't(?= (?:spend|pay|buy|hire))|decided (?:against|not to)|ruled out"
    r"|turned down|no longer (?:want|plan)\w*"
)
# These name money that could come in, but it is the venture that hands it over.
_HANDED_OVER = re.compile(
    r"\b(?:repay(?:ing)?|pay(?:ing)? (?:off|back|down)) (?:an?|the|our|my) ¤"
    r"|\b(?:i|we)(?:'d| (?:have|need|want) to| must| could| should)? (?:refund|reimburse|lend)\b"
)
_JOINED = re.compile(r"(?:[\w/]+ ?){0,5},? ?(?:and|plus|\+|,|with|then)\b")


def gives_up(words: str) -> bool:
    return bool(_GIVES_UP.search(words))


def asks_to_do(words: str) -> bool:
    return bool(_ASKS_TO_DO.search(words))


def meaning_of(context: Context, previous: AmountRole | None, *, message: str) -> Meaning:
    """`previous` is the role of the amount before. `message` is the whole, in lower case."""
    if background := _as_background(context):
        return background
    if role := _named_role(context):
        return role, None

    joined = context.since_previous is not None and _JOINED.match(context.since_previous.lstrip())
    is_list = joined and _LISTED.fullmatch(context.before)
    if is_list and previous in (AmountRole.COST, AmountRole.BACKGROUND):
        return previous, None
    if _SELLER.search(context.sentence_before) and _PRICED.search(context.clause):
        return AmountRole.COST, None
    if _COULD_BE_OFFERED.search(context.clause) or _BUYER.search(context.sentence):
        return None, None
    is_asked = asks_to_do(context.sentence) or f"{context.sentence_after}?" in message
    if is_asked and (_PRICED.search(context.clause) or not context.before.strip()):
        return AmountRole.COST, None
    is_priced = _IS_PRICED.search(context.clause) and _WEIGHS_A_PURCHASE.search(message)
    return (AmountRole.COST if is_priced and not _BUYER.search(message) else None), None


def is_lost(context: Context) -> bool:
    """Whether income is what the plan would lose, as in "it would cost us $700 in sales"."""
    loses_a_buyer = context.since_previous is None and _LOSES_A_BUYER.search(
        context.sentence_before
    )
    return bool(_LOSES.search(context.before) or loses_a_buyer)


def _as_background(context: Context) -> Meaning | None:
    clause = context.clause
    if _CASH.search(clause) and not _PAID_IN_CASH.search(context.before[-25:]):
        return AmountRole.BACKGROUND, Subject.CASH
    if _NOT_A_FLOW.search(clause) or _SALE_OF_THE_VENTURE.search(context.before):
        return AmountRole.BACKGROUND, None

    if _RULED_OUT.search(context.before):
        return AmountRole.BACKGROUND, None
    # "If we hired her" is in the past tense too, so the whole sentence is asked.
    if _SUPPOSED.search(context.before) or re.search(r"\bif\b", context.sentence_before):
        return None
    if _PAST.search(context.before) or _SOMEONE_ELSE.search(context.before):
        return AmountRole.BACKGROUND, None
    if re.search(r"\blast (?:year|month|quarter)|\bago\b", context.after):
        return AmountRole.BACKGROUND, None
    if _SUPPOSED.search(context.sentence_before) and not _NOW.search(clause):
        return None
    for subject, pattern in _STANDS:
        if pattern.search(clause) and _is_standing(subject, context):
            return AmountRole.BACKGROUND, subject
    if _NOW.search(clause) and not asks_to_do(context.sentence_before):
        return AmountRole.BACKGROUND, Subject.ONE_COST
    return None


def _is_standing(subject: Subject, context: Context) -> bool:
    """ "The job pays $5,000" may be on offer, where "our biggest client pays" is how things are."""
    if subject is Subject.ONE_INCOME:
        return bool(re.search(r"\b(?:our|my|one)\b", context.sentence_before))
    return True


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
