"""What the label of a line says about it, in the words that accounts are kept in."""

import re
from functools import lru_cache

from preferences.base.currencies import is_currency
from preferences.sheets.profit_and_loss.statement import LineRole

_TOTAL = re.compile(r"^(?:grand |sub ?)?totals?(?: for| of)?\b|\b(?:sub ?)?totals?$|^sum$")
_COST_GROUP = re.compile(
    r"(?:(?:all|monthly|operating|other|direct|fixed|variable|administrative|non operating) )*"
    r"(?:costs?|expenses?|expenditures?|overheads?|outgoings|spend|spending)"
    r"|costs? of (?:sales|revenues?|goods(?: sold)?|services)|cogs|opex|(?:cash|money) out"
)
_REVENUE_GROUP = re.compile(
    r"(?:(?:all|monthly|trading|other|non operating) )*(?:revenues?|income|sales|turnover|takings)"
    r"|(?:net|gross|operating) (?:revenues?|sales)|(?:cash|money) in"
)
_WHOLE = re.compile(r"(?:all |monthly )?(?:costs?|spend|spending|outgoings|revenues?|turnover)")
_BOTTOM_LINE = re.compile(
    r"(?:net )?(?:profit|loss|profit (?:or )?loss|result)(?: after tax| for the \w+)?"
    r"|net(?: income| earnings)?(?: loss)?"
)
_RESULT = re.compile(
    r"\b(?:gross (?:profit|loss|income)|operating (?:profit|loss|income|result)|ebitd?a?|margin"
    r"|net (?:other|ordinary|cash|change|movement|burn)|before (?:income )?tax\w*|headcount)\b"
    r"|^(?:of which|thereof|including|incl)\b"
    r"|^(?:number of |active |new |paying )*(?:customers|users|subscribers|orders|units|churn)$"
)
_MEASURE = re.compile(
    r"\b(?:burn|runway|growth|cash ?flow|opening|beginning|start|starting|brought forward"
    r"|cumulative|ytd|budget|forecast|plan|planned|target|variance|mrr|arr|year|per (?!month)\w+)\b"
)
_CASH_WORDS = {"cash", "bank", "balance"}
_BESIDE_CASH = {
    *("closing", "ending", "end", "of", "at", "in", "the", "month", "period", "on", "hand"),
    *("and", "equivalents", "account", "accounts", "position", "eom"),
}
_OPENING = re.compile(r"\b(?:opening|beginning|start|starting|brought forward)\b")
_OF_CASH = re.compile(
    r"(?:(?:monthly|gross|cash) )*(?:burn(?: rate)?|runway(?: months)?|cash ?flow)"
)
_SURELY_COST = re.compile(r"\b(?:costs?|expenses?|tax(?:es)?|marketing|commissions?|salar\w+)\b")
_REVENUE = re.compile(r"\b(?:revenues?|income|sales|turnover)\b")
_COST = re.compile(
    r"\b(?:wages|payroll|staff|rent|utilities|insurance|advertising|travel|depreciation"
    r"|amorti[sz]ation|contractors|purchases|supplies|bank (?:fees|charges))\b"
)
# A heading over a column, or beside a row, that sums or compares months.
_SUMMARY = re.compile(
    r"\b(?:totals?|sub ?total|sum|ytd|year|annual|average|avg|mean|variance|change|budget|forecast"
    r"|[qh][1-4]|quarter|fy ?[0-9]*|ttm|ltm)\b|^(?:19|20)[0-9]{2}$"
)


@lru_cache(maxsize=1024)  # Each label is held against every other.
def words(label: str) -> str:
    """A label without its account code, brackets, punctuation and a leading Less or Plus."""
    name, _, last = label.rpartition(" ")
    text = re.sub(r"\([^()]*\)|\[[^\]]*\]", " ", name if name and is_currency(last) else label)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("&", " and ")
    return re.sub(r"^(?:less|plus) ", "", " ".join(re.findall(r"[^\W\d_]+", text)))


def subject(label: str) -> str:
    """What a total is of: "Total for Income" and "Income" have the same subject."""
    return _TOTAL.sub("", words(label)).strip()


def is_total(label: str) -> bool:
    return bool(_TOTAL.search(words(label)))


def group_role(label: str) -> LineRole | None:
    """For the name of a whole class of accounts, such as "Operating expenses"."""
    if _COST_GROUP.fullmatch(subject(label)):
        return LineRole.COST
    return LineRole.REVENUE if _REVENUE_GROUP.fullmatch(subject(label)) else None


def is_whole(label: str) -> bool:
    """Whether it claims to be all the cost, or all the revenue."""
    return bool(_WHOLE.fullmatch(subject(label)))


def is_bottom_line(label: str) -> bool:
    return "%" not in label and bool(_BOTTOM_LINE.fullmatch(subject(label)))


def is_result(label: str) -> bool:
    """A profit, a margin or a part of a line, which other lines already hold."""
    return is_bottom_line(label) or bool(_RESULT.search(words(label)))


def is_measure(label: str) -> bool:
    """A rate, a count or a plan, unless it stands among accounts as "Growth marketing" does."""
    return "%" in label or bool(_MEASURE.search(label.casefold().replace("_", " ")))


def is_about_cash(label: str) -> bool:
    """Such as "Opening cash" or "Burn rate", which is no account wherever it stands."""
    text = words(label)
    return bool(
        _OF_CASH.fullmatch(text) or (_OPENING.search(text) and is_cash(_OPENING.sub("", text)))
    )


def is_cash(label: str) -> bool:
    said = set(subject(label).split())
    only_those = bool(said & _CASH_WORDS) and said <= _CASH_WORDS | _BESIDE_CASH
    return only_those and not group_role(label)


def likely_role(label: str) -> LineRole | None:
    """For a line that stands in no section."""
    if role := group_role(label):
        return role
    text = words(label)
    if _SURELY_COST.search(text):
        return LineRole.COST
    if _REVENUE.search(text):
        return LineRole.REVENUE
    return LineRole.COST if _COST.search(text) else None


def is_summary(heading: str) -> bool:
    return "%" in heading or bool(_SUMMARY.search(heading.casefold()))
