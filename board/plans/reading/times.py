"""Every phrase about time in a message: what it means, or that it was not understood."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from board.plans.reading.context import Place, place_of
from board.plans.reading.numbers import NUMBER, number_of
from board.plans.reading.periods import PERIOD

_LONGEST_MONTHS = 600
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"20\d\d\b"
_POINT = (
    r"(?:the )?(?:(?:start|beginning|first|end) of |early |mid[- ]|late )?(?:the )?"
    rf"(?:{_YEAR}-[01]\d-[0-3]\d"
    rf"|(?:(?:next |this )?(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY}\b(?![,.]?\d|%| ?k\b))?|q[1-4]\b)"
    rf"(?:,? (?:{_YEAR}|next year))?"
    rf"|(?:next|this) (?:week|month|quarter|year)\b|new year\b|{_YEAR})"
)
_LENGTH = rf"(?P<count>{NUMBER}|an?)[ -](?P<unit>day|week|month|year)s?\b"
_PUT_OFF = r"(?:wait|delay|postpon|push|mov)\w*(?: (?:it|that|back|off)){0,2}"
_OCCASION = (
    r"spring|summer|autumn|fall|winter|christmas|xmas|easter|thanksgiving|holidays|season"
    r"|(?:year|month|quarter)[- ]end|(?:end|rest|middle) of (?:the )?(?:year|month|quarter)"
    r"|(?:first|second|third|fourth|last) (?:quarter|half)|h[12]|\d\d?/\d\d?(?:/\d{2,4})?"
)
# The first that fits is taken. The last knows only that the words are about time.
PHRASE = re.compile(
    rf"(?<![\w.,/-])(?:(?:(?P<lead>{_PUT_OFF} (?:until|till|to)|\w+) )??(?P<point>{_POINT})"
    rf"(?:(?P<link> (?:to|through|thru|until|till|and) | ?[-–] ?)(?P<last>{_POINT}))?"
    rf"|(?:(?P<how>in|after|{_PUT_OFF}(?: by| for)?|for|over) )?"
    rf"(?:the next |just |only |about )?{_LENGTH}(?P<ahead> from now| later|'? time)?"
    rf"|(?:in|over) (?P<payments>{NUMBER}) (?:equal )?monthly (?:install?ments|payments)"
    r"|(?P<now>now(?= and\b)|(?<=start )(?:now|today|right away|immediately))"
    r"|(?:in|by|for|over|after|before|through|until|till|next|this|during|from|on|starting) "
    rf"(?:the |next |early |late )?(?:{_OCCASION})\b"
    r"|(?:a few|a couple(?: of)?|several) (?:weeks|months|years)|later(?: on)?\b|eventually"
    r"|(?:for the )?first (?:\w+ )?(?:week|month|year)s?\b|thereafter|after that"
    r"|every (?:\w+ )?(?:day|night|week|month|year|term)s?\b|daily|hourly|bi-?(?:month|annual)\w*"
    r"|until(?: \w+){1,2})"
)
_STARTS = re.compile(rf"from|in|on|by|due|start\w*|begin\w*|between|of|{_PUT_OFF} \w+")
_ENDS = re.compile(r"until|till|through|thru|ending")
_LASTS = re.compile(r"for|during|over")
_IS_PAST = re.compile(r"since|last")
_IS_UNCLEAR = re.compile(r"after|before|every|each|to")
# Each is more often something else, unless a word such as "in" leads it.
_NEEDS_A_LEAD = re.compile(rf"(?:the )?(?:may|mar|jan|{_YEAR}|this (?:year|quarter))")
# A "three-month lease" lasts that long, and a "three-month probation" is no end to the wage.
_HAS_A_TERM = re.compile(
    r" (?:\w+ )?(?:lease|contract|term|trial|pilot|test|project|deal|loan|campaign|retainer)\b"
)


@dataclass(frozen=True)
class TimePhrase:
    """With no day and no length, it was not understood."""

    place: Place
    text: str
    starts_on: date | None = None
    ends_on: date | None = None
    months: int | None = None
    weeks: int | None = None
    assumed: str = ""

    @property
    def quoted(self) -> str:
        return re.sub(
            rf"\b(?:{_MONTH}|q[1-4]|christmas|easter)", lambda name: name[0].title(), self.text
        )

    @property
    def is_length(self) -> bool:
        return bool(self.months or self.weeks)

    @property
    def is_understood(self) -> bool:
        return bool(self.starts_on or self.ends_on or self.is_length)

    def last_day(self, starts_on: date | None, today: date) -> date | None:
        """An end that would come before the start is the next such day."""
        if self.is_length:
            return last_day(starts_on, self.months or 0, today) + timedelta(weeks=self.weeks or 0)
        if self.ends_on and starts_on and self.ends_on < starts_on:
            return self.ends_on + relativedelta(years=1)
        return self.ends_on


def last_day(starts_on: date | None, months: int, today: date) -> date:
    """What starts now first accrues tomorrow, since now is the end of today."""
    first_day = starts_on or today + timedelta(days=1)
    return first_day + relativedelta(months=months) - timedelta(days=1)


def phrases_in(words: str, today: date) -> Iterator[TimePhrase]:
    for match in PHRASE.finditer(words):
        if match["point"]:
            yield from _of_point(match, words, today)
        elif match["unit"]:
            yield from _of_length(match, words, today)
        elif not PERIOD.match(match[0]):
            starts_on = today if match["now"] else None
            months = min(number_of(match["payments"]), _LONGEST_MONTHS) if match["payments"] else 0
            place = place_of(words, *match.span())
            yield TimePhrase(place, match[0], starts_on, months=months or None)


def _of_point(match: re.Match[str], words: str, today: date) -> Iterator[TimePhrase]:
    lead = match["lead"] or ""
    is_led = any(kind.fullmatch(lead) for kind in (_STARTS, _ENDS, _LASTS, _IS_UNCLEAR))
    is_doubtful = _NEEDS_A_LEAD.fullmatch(match["point"]) and not match["last"]
    first, last = _days_of(match["point"], today)
    if _IS_PAST.fullmatch(lead) or last < today or (is_doubtful and (lead == "to" or not is_led)):
        return
    start = match.start() if is_led else match.start("point")
    place = place_of(words, start, match.end())
    text = words[start : match.end()]
    assumed = "Quarters are those of the calendar year." if re.search(r"q[1-4]", text) else ""
    if match["last"]:
        second, last = _days_of(match["last"], first)
        are_apart = second > first + relativedelta(months=1)
        if match["link"] == " and " and lead != "between" and are_apart:
            yield TimePhrase(place, text)
        else:
            yield TimePhrase(place, text, first, last, assumed=assumed)
    elif _IS_UNCLEAR.fullmatch(lead) or (
        re.fullmatch(_MONTH, text) and place.clause.strip() != "¤"
    ):
        yield TimePhrase(place, text)
    elif _ENDS.fullmatch(lead):
        yield TimePhrase(place, text, ends_on=last, assumed=assumed)
    else:
        starts_on = last if re.search(r"end of|late ", text) else first
        ends_on = last if _LASTS.fullmatch(lead) else None
        yield TimePhrase(place, text, starts_on, ends_on, assumed=assumed)


def _of_length(match: re.Match[str], words: str, today: date) -> Iterator[TimePhrase]:
    how = match["how"] or ""
    count = number_of(match["count"])
    unit = match["unit"]
    is_delay = match["ahead"] or how not in ("", "for", "over")
    is_a_rate = match["count"] in ("a", "an") and not how and not is_delay
    if is_a_rate or (unit == "day" and not is_delay):
        return  # "A month" is how often, and "3 days a week" is how many.
    place = place_of(words, *match.span())
    if place.after.startswith((" ago", " old", "-old")):
        return
    months = min(count * {"month": 1, "year": 12}.get(unit, 0), _LONGEST_MONTHS)
    weeks = count if unit == "week" else 0
    if is_delay:
        days = count if unit == "day" else 0
        starts_on = today + relativedelta(months=months, weeks=weeks, days=days)
        yield TimePhrase(place, match[0], starts_on)
    elif how or place.clause.strip() == "¤" or _HAS_A_TERM.match(place.after):
        yield TimePhrase(place, match[0], months=months or None, weeks=weeks or None)
    else:
        yield TimePhrase(place, match[0])


def _days_of(point: str, since: date) -> tuple[date, date]:
    """Its first and last. With no year it is the next to come, which may hold `since`."""
    written_year = re.search(_YEAR, point)
    year = int(written_year[0]) if written_year else None
    if re.search(r"(?:next|new) year", point):
        year = since.year + 1
    point = re.sub(_YEAR, "", point)

    day = None
    length = 1
    if iso := re.search(r"-(\d\d)-(\d\d)", point):
        month = min(max(int(iso[1]), 1), 12)
        day = int(iso[2])
    elif named := re.search(rf"\b{_MONTH}", point):
        month = _MONTHS.index(named[0][:3]) + 1
        digits = re.search(r"\d+", point)
        day = int(digits[0]) if digits else 15 if "mid" in point else None
    elif quarter := re.search(r"q([1-4])", point):
        month = int(quarter[1]) * 3 - 2
        length = 3
    elif "week" in point:
        first = since + timedelta(weeks="next" in point)
        return first, first + timedelta(days=6)
    else:
        length = 1 if "month" in point else 3 if "quarter" in point else 12
        current = date(year or since.year, since.month - (since.month - 1) % length, 1)
        first = current + relativedelta(months=length * ("next" in point and not year))
        return first, first + relativedelta(months=length, days=-1)

    is_next = "next" in point and month == since.month
    year = year or since.year + (month + length <= since.month or is_next)
    if day is not None:
        exact = date(year, month, min(max(day, 1), calendar.monthrange(year, month)[1]))
        return exact, max(exact, since) if year == since.year and month == since.month else exact
    first = date(year, month, 1)
    return first, first + relativedelta(months=length, days=-1)
