"""The days that an update covers."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Self
from zoneinfo import ZoneInfo

from preferences.base.days import long_day
from preferences.base.months import last_day, shifted
from preferences.base.text import clean_line
from preferences.closes.history import closes_of
from preferences.closes.services import EARLIEST_YEAR
from preferences.errors import Refused
from preferences.models import Chairman, Venture

MOST_MONTHS = 24


@dataclass(frozen=True)
class UpdatePeriod:
    """Both days are included."""

    since: date
    until: date

    @classmethod
    def of_months(cls, first: date, count: int = 1) -> Self:
        return cls(first.replace(day=1), last_day(shifted(first, count - 1)))

    @classmethod
    def quarter_of(cls, day: date) -> Self:
        return cls.of_months(shifted(day, -((day.month - 1) % 3)), 3)

    @property
    def months(self) -> list[date]:
        """Those that end within it. A month is closed whole, so it is reported whole."""
        count = 12 * (self.until.year - self.since.year) + self.until.month - self.since.month + 1
        found = (shifted(self.since, later) for later in range(count))
        return [month for month in found if last_day(month) <= self.until]

    @property
    def is_whole_months(self) -> bool:
        return self.since.day == 1 and self.until == last_day(self.until)

    @property
    def is_month(self) -> bool:
        return self == self.of_months(self.since)

    @property
    def is_quarter(self) -> bool:
        return self == self.quarter_of(self.since)

    @property
    def label(self) -> str:
        if self.is_quarter:
            return f"Q{self.until.month // 3} {self.until.year}"
        if self.is_whole_months:
            return span_of_months(self.since, self.until)
        return f"{long_day(self.since)} to {long_day(self.until)}"

    @property
    def query(self) -> str:
        return f"since={self.since}&until={self.until}"

    def step(self, steps: int) -> Self:
        """The period of as many months that comes so many before it or after it."""
        count = max(len(self.months), 1)
        return self.of_months(shifted(self.since, steps * count), count)

    def moments(self, chairman: Chairman) -> tuple[datetime, datetime]:
        zone = ZoneInfo(chairman.time_zone)
        start = datetime.combine(self.since, time.min, zone)
        return start.astimezone(UTC), datetime.combine(self.until, time.max, zone).astimezone(UTC)


def span_of_months(first: date, last: date) -> str:
    if first.year != last.year:
        return f"{first:%B %Y} to {last:%B %Y}"
    return f"{last:%B %Y}" if first.month == last.month else f"{first:%B} to {last:%B %Y}"


def period_for(venture: Venture, since: str | None, until: str | None) -> UpdatePeriod:
    """Each is a day or a month. With neither, the latest closed month, or else this one."""
    today = venture.chairman.today()
    if not since and not until:
        latest = closes_of(venture).first()
        return UpdatePeriod.of_months(latest.month if latest else today)
    last = _read("until", until).until if until else today
    first = _read("since", since).since if since else last.replace(day=1)
    if first > today:
        raise Refused(f"An update cannot start in the future, as {first} is.")
    if first > last:
        raise Refused(f"An update cannot end on {last}, before it starts on {first}.")
    if last >= shifted(first, MOST_MONTHS):
        raise Refused(f"An update covers at most {MOST_MONTHS} months.")
    return UpdatePeriod(first, last)


def _read(name: str, text: str) -> UpdatePeriod:
    is_month = bool(re.fullmatch(r"[0-9]{4}-[0-9]{2}", text))
    try:
        day = date.fromisoformat(f"{text}-01" if is_month else text)
    except ValueError:
        raise Refused(
            f"{name} is a day such as 2027-01-31, or a month such as 2027-01, "
            f"and not “{clean_line(text)[:40]}”."
        ) from None
    if day.year < EARLIEST_YEAR:
        raise Refused(f"{name} must be in {EARLIEST_YEAR} or later.")
    return UpdatePeriod.of_months(day) if is_month else UpdatePeriod(day, day)
