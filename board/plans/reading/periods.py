"""How often an amount recurs."""

import re

from board.plans.reading.amounts import Recurrence
from board.plans.reading.context import Context

# "For a year" is how long it lasts, and "a year" alone is how often it is paid.
_EVERY = r"(?:(?<!\bfor )(?<!\bover )(?<!\bin )(?<!\bafter )\b(?:a|an|per|each|every)[ -]|/ ?)"
_RECURRENCES = {
    Recurrence.FORTNIGHT: rf"{_EVERY}(?:fortnight|(?:two|2) weeks|other week)\b"
    r"|\b(?:fortnightly|bi-?weekly)\b",
    Recurrence.TWO_MONTHS: r"\bevery (?:(?:two|2) months|other month)\b",
    Recurrence.SIX_MONTHS: r"\bevery (?:six|6) months\b|\b(?:half-yearly|semi-?annual(?:ly)?)\b",
    Recurrence.WEEK: rf"{_EVERY}(?:week|wk)\b|\bweekly\b|^ ?p/?w\b",
    Recurrence.MONTH: rf"{_EVERY}(?:month|mo|mth)\b|/m\b|\b(?<!bi-)(?:monthly|pcm|mrr)\b|^ ?p/?m\b",
    Recurrence.QUARTER: rf"{_EVERY}(?:quarter|qtr|(?:three|3) months)\b|\bquarterly\b",
    Recurrence.YEAR: rf"{_EVERY}(?:year|yr|annum)\b|\b(?:annual(?:ly)?|yearly|arr|p\.?a)\b",
    Recurrence.ONCE: r"\b(?:one[- ]?(?:off|time)|up[- ]?front|once|outright|lump sum)\b",
}
PERIOD = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _RECURRENCES.items()))

# The amount is then the whole, and not one of them.
_IN_INSTALMENTS = re.compile(r"\b(?:in|over) \w+ (?:equal )?monthly (?:install?ments|payments)")
_WAGE = re.compile(
    r"\b(?:salary|salaries|hir(?:e|ing)|raise|engineers?|developers?|managers?|designer|salesperson"
    r"|employee|assistant|chef|c[tfom]o|head of|full-time)\b"
)
_SHORT_JOB = re.compile(r"\b(?:freelancer?|contractor|consultant|agency|firm|project|to \w+)\b")
_SALARY = re.compile(r"salary|¤ base\b")
_RAISE = re.compile(r"¤ (?:pay )?(?:raise|rise)\b")
_USUALLY_MONTHLY = re.compile(r"\b(?:rent|retainer|subscription|repayments?)\b")
_USUALLY_ONCE = re.compile(r"\b(?:deposit|bonus|fee|set-?up)\b")
_MAY_RECUR = re.compile(
    r"\b(?:agency|lease|leasing|insurance|licen[cs]e|membership|wages?|payroll)\b"
)
_SMALLEST_SALARY = 20_000


def period_in(words: str) -> Recurrence | None:
    match = PERIOD.search(words)
    return Recurrence(str(match.lastgroup)) if match else None


def stated_period(context: Context) -> Recurrence | None:
    """None where the words do not say."""
    if _IN_INSTALMENTS.search(context.after):
        return Recurrence.ONCE
    if period := period_in(context.after):
        return period
    # What is left of the previous amount's "a month" must not count for this one.
    before = context.before
    if before == context.since_previous and (leftover := PERIOD.match(before.lstrip())):
        before = before.lstrip()[leftover.end() :]
    matches = list(PERIOD.finditer(before))
    return Recurrence(str(matches[-1].lastgroup)) if matches else None


def may_recur(context: Context) -> bool:
    """Whether a cost with no period is for something that is seldom paid once."""
    if _USUALLY_ONCE.search(context.clause) or context.after.startswith((" for ", " to ")):
        return False
    is_wage = _WAGE.search(context.clause) and not _SHORT_JOB.search(context.clause)
    return bool(is_wage or _MAY_RECUR.search(context.clause))


def usual_period(context: Context) -> Recurrence | None:
    """For a cost whose period is not stated."""
    near = f"{context.before[-40:]}¤{context.after[:16]}"
    if _USUALLY_ONCE.search(near):
        return None
    is_wage = _WAGE.search(context.clause) and not _SHORT_JOB.search(context.clause)
    is_salary = (is_wage or _SALARY.search(near)) and context.money.high >= _SMALLEST_SALARY
    if is_salary or _RAISE.search(near):
        return Recurrence.YEAR
    return Recurrence.MONTH if _USUALLY_MONTHLY.search(near) else None
