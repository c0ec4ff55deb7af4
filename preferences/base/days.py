"""A date as a person types it or a spreadsheet saves it, and as a sentence gives it."""

from contextlib import suppress
from datetime import date, datetime

from preferences.errors import Refused

_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y"),
)


class DayError(Refused, ValueError):
    pass


def long_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def parse_day(text: str) -> date:
    """One that can be read in two ways, such as 03/01/2027, is refused."""
    readings = set()
    for pattern in _FORMATS:
        with suppress(ValueError):
            readings.add(datetime.strptime(text.strip(), pattern).date())  # noqa: DTZ007
    if len(readings) == 1:
        return readings.pop()
    fault = "can be read as two dates" if readings else "is not a date"
    raise DayError(f"“{text[:40]}” {fault}. Write it as 2027-03-01.")
