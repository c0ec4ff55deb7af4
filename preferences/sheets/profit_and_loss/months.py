"""Months as sheets head their columns with them."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from preferences.sheets.tables import visible

_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_NUMBER_OF = {"sept": 9} | {
    spelling: number for number, name in enumerate(_NAMES, 1) for spelling in (name, name[:3])
}
_NAME = rf"(?P<name>{'|'.join(_NUMBER_OF)})\.?"
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})"
_ANY_YEAR = r"['’]?(?P<year>(?:19|20)?[0-9]{2})"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?"
_DAYS = rf"(?:(?P<from_day>[0-9]{{1,2}}) ?[-–] ?)?{_DAY}"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_NAME}(?:[-/, ]*{_ANY_YEAR})?",
        rf"{_YEAR}[-/ ]*{_NAME}",
        rf"{_DAYS}[-/ ]*{_NAME}[-/, ]*{_ANY_YEAR}",
        rf"{_NAME} {_DAYS}[, ]+{_ANY_YEAR}",
        rf"{_YEAR}[-/.m](?P<month>[0-9]{{1,2}})(?:[-/.]{_DAY})?",
        rf"(?P<month>[0-9]{{1,2}})[-/.]{_YEAR}",
        rf"(?P<first>[0-9]{{1,2}})[-/.] ?(?P<second>[0-9]{{1,2}})[-/.] ?{_ANY_YEAR}",
    )
]
# What stands around a month and does not change it: "Month ended …", "… Actual", a time of day.
_AROUND = re.compile(
    r"^'|^(?:for the )?month end(?:ed|ing) |^actuals? |,? \(?actuals?\)?$"
    r"|[t ][0-9]{1,2}:[0-9]{2}[0-9:.]* ?(?:[ap]m|z|utc|[-+][0-9:]+)?$"
)


@dataclass(frozen=True)
class WrittenMonth:
    """A cell's text as a day. `01/02/2027` has two readings, and `Jan` has no year yet."""

    day_first: date | None
    month_first: date | None
    has_year: bool = True
    is_part: bool = False  # Such as "Mar 1-15, 2027".


def written_month(text: str) -> WrittenMonth | None:
    tidy = _AROUND.sub("", visible(text[:60]).casefold())
    match = next(filter(None, (form.fullmatch(tidy) for form in _FORMS)), None)
    if match is None:
        return None
    parts = {name: value for name, value in match.groupdict().items() if value}
    year = int(parts.get("year", 0))
    year += 2000 * (year < 100)
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        readings = _day(year, second, first), _day(year, first, second)
        return WrittenMonth(*readings) if any(readings) else None
    month = _NUMBER_OF[parts["name"]] if "name" in parts else int(parts["month"])
    day = _day(year, month, int(parts.get("day", 1)))
    if day is None:
        return None
    whole = (1, monthrange(year, month)[1])
    is_part = "from_day" in parts and (int(parts["from_day"]), day.day) != whole
    return WrittenMonth(day, day, "year" in parts, is_part)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def settle(written: Sequence[WrittenMonth], title_year: int | None) -> list[date | None]:
    """The day that each cell means, or None where the sheet as a whole does not settle it."""
    readings = [
        days
        for days in ([one.day_first for one in written], [one.month_first for one in written])
        if all(days)
    ]
    # 01/01, 01/02 and 01/03 are three months, since the other reading makes them all January.
    distinct = [days for days in readings if len(set(map(_month, days))) == len(days)]
    readings = distinct or readings
    if len(readings) == 1:
        days = readings[0]
    else:
        days = [
            one.day_first if _month(one.day_first) == _month(one.month_first) else None
            for one in written
        ]
    # A financial year that starts in another month spans two years, and its title names one.
    if not all(one.has_year for one in written):
        from_january = [day and day.month for day in days] == list(range(1, len(days) + 1))
        year = title_year if from_january else None
        for index, (one, day) in enumerate(zip(written, days, strict=True)):
            if not one.has_year:
                days[index] = day.replace(year=year) if day and year else None
    return days


def _month(day: date | None) -> date | None:
    return day and day.replace(day=1)
