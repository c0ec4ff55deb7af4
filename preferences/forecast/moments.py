"""Time as whole numbers, so that a day's share of any month is exact.

The end of one day and the start of the next are the same time, but what happens at the first has
happened by that day, and what happens at the second has not. So a moment is a time, which is even,
plus one if it is the start of a day.
"""

from calendar import monthrange
from datetime import date
from functools import lru_cache
from math import lcm

MONTH = 2 * lcm(28, 29, 30, 31)


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


@lru_cache(maxsize=4096)
def end_of(day: date) -> int:
    month = month_of(day)
    return month * MONTH + day.day * _day_length(month)


@lru_cache(maxsize=4096)
def start_of(day: date) -> int:
    return end_of(day) - _day_length(month_of(day)) + 1


def time_of(moment: int) -> int:
    return moment & ~1


def day_of(moment: int) -> date:
    month, within = divmod(moment - 1, MONTH)
    return first_day(month).replace(day=within // _day_length(month) + 1)


def _day_length(month: int) -> int:
    return MONTH // monthrange(month // 12, month % 12 + 1)[1]


NEVER = end_of(date.max)
