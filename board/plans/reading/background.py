"""Words that tell how things are or were, or tell of someone else. They are no part of a plan."""

import re

from board.plans.reading.amounts import AmountRole, Subject
from board.plans.reading.context import Context, Place, any_of

Meaning = tuple[AmountRole | None, Subject | None]

# Each is matched on a clause, in which ¤ stands for the amount.
HEDGE = (
    r"(?:(?:about|around|roughly|only|just|nearly|almost|over|under|some|somewhere|between|maybe"
    r"|like|still|currently) |~ ?)*"
)
_CASH = re.compile(
    r"¤ (?:left|in (?:the |our |my )?(?:business )?"
    r"(?:bank|cash|savings|reserves?|accounts?|checking)"
    r"|(?:of )?cash|on hand|saved|of runway|to (?:our|my) name)\b"
    rf"|\b(?:cash|balance|reserves|savings)(?: on hand| in the bank)?(?: is| are| of| at"
    rf"|:)? {HEDGE}¤"
    rf"|\b(?:(?:we|i)(?: only| still| now| actually)?(?: have|'ve| had)(?: got)?"
    rf"|sitting on) {HEDGE}¤"
    r"(?! (?:a|per|in|of|\w*ly|\w+ (?:offer|quote)|offer|quote|loan|grant|budget|contract)\b|/)"
)
_PAID_IN_CASH = any_of(r"pay|buy|spend|costs?|offers?|offered|offering|for|sell")
_PAST = any_of(
    r"last (?:year|month|quarter|week|time|summer|winter|spring|autumn|fall)|ago|so far|already"
    r"|previous(?:ly)?|used to|spent|lost|made|raised|paid|earned|bought|did|wasted|sank|sunk|grew"
    r"|borrowed|invested|closed|hit|took|burned|burnt|brought|sold|hired|dropped|fell|rose"
    r"|yesterday|been|(?:we|i)(?: just)? (?!need\b)\w+ed(?! to\b)"
    r"|reached|went|was|were|is down|is up|cost (?:us|me)(?<=[^d] cost (?:us|me))"
)
_SUPPOSED = re.compile(
    r"\b(?:would|could|should|will|shall|might|may|if|can|wants?|wanting|plan(?:ning)?|thinking"
    r"|considering|looking|expect\w*|going to|about to|need|have to|hope|quot\w+|offer\w*|new|extra"
    r"|additional|another|more|forecast|estimate|project\w*)\b|'d\b|'ll\b"
)
_SOMEONE_ELSE = any_of(
    r"competitors?|rivals?|friend|neighbou?r|market (?:is|size|for|worth)|industry|tam"
    r"|heard|read that|apparently|reportedly|spends|next door|down the (?:road|street)"
)
_SALE_OF_THE_VENTURE = any_of(
    r"(?:to (?:buy|acquire)|sell|valu(?:es|ing)) (?:us|(?:the|our|my) (?:company|business))"
)
_NOT_A_FLOW = re.compile(
    r"\b(?:valuation(?: cap)?|valued|(?<!marketing )(?<!ad )budget|limit|cap|target|goal|owes?|debt"
    r"|ltv|cac|lifetime value|(?:order|basket|deal) (?:value|size)|average \w+|prices"
    r"|(?:our|my) price|(?:we|i) (?:(?:start|begin) )?charg(?:e|ing)|profit|value|company is worth)"
    rf"(?: is| are| of| at| by| from| to| us| me| on \w+)* {HEDGE}¤"
    r"|¤ (?:valuation|pre[- ]money|post[- ]money|cap|market|in debt)\b"
    r"|\b(?:our|my|the) ¤ (?:\w+ ){0,2}(?:budget|limit)\b"
)
_NOW = any_of(r"today|currently|current|right now|at the moment|at present|existing|now")
_OURS = r"(?:\b(?:our|my) (?:\w+ ){0,2}|^ ?(?:the )?(?:monthly |annual |total )?)"
_IS = rf"(?: is| are| runs?| come to| comes to| sits?| stands?| totals?|:| of)?(?: at)? {HEDGE}¤"
_WE = r"\b(?:we|i)(?:'re| are|'m| am)?(?: currently| now| already| only)?"
_AS_IT_STANDS = (
    (
        Subject.BURN,
        rf"\bburn(?:s|ing)?(?: rate)?{_IS}|{_WE} los(?:e|ing) {HEDGE}¤|¤.{{0,10}} burn",
    ),
    (
        Subject.REVENUE,
        rf"{_OURS}(?:revenues?|sales|mrr|arr|turnover|takings|income){_IS}"
        rf"|{_WE} (?:mak(?:e|ing)|do(?:ing)?|earn(?:ing)?|bill|gross|tak(?:e|ing)(?: in)?"
        rf"|bring(?:ing)? in|turn over|generate) {HEDGE}¤"
        rf"|(?:{_WE} (?:at|have)|\bwith|\bdoing|\bmaking) {HEDGE}¤.{{0,14}}\b(?:mrr|arr"
        rf"|revenue|sales)|^ ?(?:billing|doing|making|turning over) {HEDGE}¤",
    ),
    (
        Subject.COSTS,
        rf"{_OURS}(?:costs|expenses|outgoings|overheads?|spending){_IS}"
        rf"|{_WE} spend(?:ing)? {HEDGE}¤(?!.* on )",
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
_RULED_OUT = any_of(
    r"not going to|won't(?= (?:spend|pay|buy|hire))|decided (?:against|not to)|ruled out"
    r"|(?:don't|do not) want|rather not|turned down|no longer (?:want|plan)\w*"
)
_ASKS_TO_DO = any_of(
    r"(?:should|shall|can|could|do) (?:i|we)|thinking (?:of|about)|considering|worth|try"
    r"|(?:i|we)(?:'d| would)? (?:want|like|plan|need|could|might)|planning|ok to|afford"
)
_DESCRIBES = re.compile(
    r"^\W*(?:(?:we|i)(?: only| still| now)?"
    r"(?:'re|'m|'ve| are| am| have| run| own| employ| do| open| serve)\b"
    r"|(?:our|my) |there (?:is|are)\b|with\b|(?:\w+ ){1,2}(?:is|are) (?:up|down)\b)"
)


def asks_to_do(words: str) -> bool:
    return bool(_ASKS_TO_DO.search(words))


def is_supposed(words: str) -> bool:
    return bool(_SUPPOSED.search(words))


def is_hearsay(place: Place) -> bool:
    return bool(_SOMEONE_ELSE.search(place.before))


def is_past(place: Place) -> bool:
    return bool(_PAST.search(place.before)) and not is_supposed(place.sentence_before)


def describes(place: Place) -> bool:
    """Whether its clause is such as "we have 14 staff"."""
    is_present = _DESCRIBES.search(place.before) and not is_supposed(place.clause)
    return bool(is_present or is_past(place) or is_hearsay(place))


def as_background(context: Context) -> Meaning | None:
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
    if _PAST.search(context.before) or is_hearsay(context):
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
