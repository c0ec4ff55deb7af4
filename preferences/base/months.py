"""Calendar months, each given as its first day."""

from calendar import monthrange
from datetime import date


def last_day(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])


def shifted(month: date, months: int) -> date:
    """The month that many after this day's, or before it."""
    year, index = divmod(12 * month.year + month.month - 1 + months, 12)
    return date(year, index + 1, 1)
