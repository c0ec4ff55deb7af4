"""When a plan starts, how long it lasts, and how often an amount recurs."""

import calendar
import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from board.plans.reading.amounts import Recurrence
from board.plans.reading.context import Context

_UP_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: number for number, word in enumerate(_UP_TO_TWELVE.split(), start=1)}
NUMBER_WORDS |= {"fifteen": 15, "eighteen": 18, "twenty": 20, "thirty": 30, "fifty": 50}
NUMBER = rf"\d{{1,4}}|{'|'.join(NUMBER_WORDS)}"

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:the )?(?:(?:start|beginning|end) of |early |next )?(?:(?P<day>{_DAY}) (?:of )?)?"
    rf"(?P<month>{_MONTH})\b(?: (?P<day_after>{_DAY})\b(?![,.]?\d|%| ?k\b))?"
    r"(?:,? (?P<year>20\d\d))?"
)
_START = re.compile(
    r"\b(?:(?:from|in|on|start(?:s|ing)?|beginning|as of|wait(?:ed)? (?:until|till)) "
    rf"|(?=(?:{_MONTH}) (?:to|through|until) (?:{_MONTH})\b)){_DATE}"
    r"|\bnext (?P<next>month|quarter)\b|\b(?:from|starting) next (?P<next_year>year)"
    rf"|\b(?:start(?:s|ing|ed)? in|wait(?:ed)?|after) (?P<delay>{NUMBER}) months"
    rf"|\b(?P<later>{NUMBER}) months (?:from now|later)"
)
_END = re.compile(rf"\b(?<!wait )(?<!waited )(?:until|till|through|to|ending(?: in)?) {_DATE}")
_SPAN = re.compile(
    rf"\b(?:for|over) (?:the next |just |only )?(?P<count>{NUMBER}|an?) (?P<unit>month|year)s?\b"
    rf"|\b(?P<length>{NUMBER})-(?P<length_unit>month|year)\b"
)
_WEEKS = re.compile(rf"\b(?:for|over) (?:the next |just |only )?(?P<count>{NUMBER}) weeks\b")

# "For a year" is how long it lasts, and "a year" alone is how often it is paid.
_EVERY = r"(?:(?<!for )(?<!over )(?<!in )(?<!after )\b(?:a|an|per|each|every)[ -]|/ ?)"
_RECURRENCES = {
    Recurrence.FORTNIGHT: rf"{_EVERY}(?:fortnight|(?:two|2) weeks|other week)\b"
    r"|\b(?:fortnightly|bi-?weekly)\b",
    Recurrence.TWO_MONTHS: r"\bevery (?:(?:two|2) months|other month)\b",
    Recurrence.SIX_MONTHS: r"\bevery (?:six|6) months\b|\bhalf-yearly\b",
    Recurrence.WEEK: rf"{_EVERY}(?:week|wk)\b|\bweekly\b",
    Recurrence.MONTH: rf"{_EVERY}(?:month|mo|mth)\b|/m\b|\b(?:monthly|pcm|mrr)\b",
    Recurrence.QUARTER: rf"{_EVERY}(?:quarter|qtr|(?:three|3) months)\b|\bquarterly\b",
    Recurrence.YEAR: rf"{_EVERY}(?:year|yr|annum)\b|\b(?:annual(?:ly)?|yearly|arr|p\.?a)\b",
    Recurrence.ONCE: r"\b(?:one[- ]?(?:off|time)|up[- ]?front|once|outright|lump sum)\b",
}
_RECURRENCE = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _RECURRENCES.items()))


def number_of(word: str) -> int:
    return int(word) if word.isdigit() else NUMBER_WORDS.get(word, 1)


def recurrence_of(context: Context) -> Recurrence | None:
    """None where the words do not say."""
    if match := _RECURRENCE.search(context.after):
        return Recurrence(str(match.lastgroup))
    # What is left of the previous amount's "a month" must not count for this one.
    before = context.before
    if before == context.since_previous and (leftover := _RECURRENCE.match(before.lstrip())):
        before = before.lstrip()[leftover.end() :]
    matches = list(_RECURRENCE.finditer(before))
    return Recurrence(str(matches[-1].lastgroup)) if matches else None


def starts_in(words: str, today: date) -> list[date]:
    starts = []
    for match in _START.finditer(words):
        if match["month"]:
            starts.append(_date_of(match, today, at_end=False))
        elif match["next_year"]:
            starts.append(date(today.year + 1, 1, 1))
        elif match["next"]:
            months = 1 if match["next"] == "month" else 3 - (today.month - 1) % 3
            starts.append(today + relativedelta(months=months, day=1))
        else:
            starts.append(today + relativedelta(months=number_of(match["delay"] or match["later"])))
    return starts


def months_lasting(words: str) -> int | None:
    match = _SPAN.search(words)
    if match is None:
        return None
    months_in_unit = 12 if (match["unit"] or match["length_unit"]) == "year" else 1
    return min(number_of(match["count"] or match["length"]) * months_in_unit, 600) or None


def last_day(starts_on: date | None, months: int, today: date) -> date:
    """What starts now first accrues tomorrow, since now is the end of today."""
    first_day = starts_on or today + timedelta(days=1)
    return first_day + relativedelta(months=months) - timedelta(days=1)


def end_in(words: str, starts_on: date | None, today: date) -> date | None:
    if match := _END.search(words):
        ends_on = _date_of(match, starts_on or today, at_end=True)
        return ends_on if ends_on > (starts_on or today) else None
    if (match := _WEEKS.search(words)) and (weeks := min(number_of(match["count"]), 2600)):
        return last_day(starts_on, 0, today) + timedelta(weeks=weeks)
    months = months_lasting(words)
    return last_day(starts_on, months, today) if months else None


def _date_of(match: re.Match[str], since: date, *, at_end: bool) -> date:
    """With no year, the next time that month comes round, which may be the month of `since`."""
    month = _MONTHS.index(match["month"][:3]) + 1
    year = int(match["year"] or since.year + (month < since.month))
    length = calendar.monthrange(year, month)[1]
    if written := match["day"] or match["day_after"]:
        return date(year, month, min(max(int(written.rstrip("stndrh")), 1), length))
    return date(year, month, length if at_end or "end of" in match[0] else 1)
