"""The rules of docs/ventures.md followed one day at a time, sharing no code with the forecast."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

DAY = timedelta(1)


@dataclass
class Day:
    day: date
    opening: float  # After the one-off amounts at its start.
    closing: float
    cost: float  # A month.
    revenue: float
    months_before: float  # From now to its start.

    @property
    def share(self):
        return 1 / monthrange(self.day.year, self.day.month)[1]


def months_between(earlier, later):
    return (later.year - earlier.year) * 12 + later.month - earlier.month


def own_amounts(trend, day):
    months = min(months_between(trend.as_of, day), 36)
    cost = float(trend.monthly_cost) * (1 + float(trend.cost_growth_pct) / 100) ** months
    if trend.revenue_by_month:
        return cost, float(trend.revenue_by_month[day.month - 1])
    growth = (1 + float(trend.revenue_growth_pct) / 100) ** months
    return cost, float(trend.monthly_revenue) * growth


def is_dated(line, agreed_on):
    return line.starts_on is not None and line.starts_on > agreed_on


def line_amounts(line, agreed_on, day):
    first = line.starts_on if is_dated(line, agreed_on) else agreed_on + DAY
    if day < first or (line.ends_on and day > line.ends_on):
        return 0, 0
    ramp = min((months_between(first, day) + 1) / (line.ramp_months or 1), 1)
    return float(line.monthly_cost), float(line.monthly_revenue) * ramp


def simulate(cash, trend, committed, option, today, last):
    """`committed` is (line, the day it was agreed). Gives cash today, cash now, and later days."""
    lines = [*committed, *((line, today) for line in option)]

    def at_start(day):
        due = (line for line, agreed in lines if is_dated(line, agreed) and line.starts_on == day)
        return sum(float(line.cash_in - line.one_off_cost) for line in due)

    def at_end(day, among):
        due = (line for line, agreed in among if agreed == day and not is_dated(line, agreed))
        return sum(float(line.cash_in - line.one_off_cost) for line in due)

    day = trend.as_of
    cash = float(cash) + at_end(day, lines)
    cash_now = cash
    months = 0
    days = []
    while day < last:
        day += DAY
        amounts = [own_amounts(trend, day), *(line_amounts(*pair, day) for pair in lines)]
        cost, revenue = map(sum, zip(*amounts, strict=True))
        found = Day(day, cash + at_start(day), 0, cost, revenue, months)
        found.closing = found.opening + (revenue - cost) * found.share
        cash = found.closing + at_end(day, lines)
        if day > today:
            days.append(found)
            months += found.share
        else:
            cash_now = cash
    return cash_now - at_end(today, lines[len(committed) :]), cash_now, days
