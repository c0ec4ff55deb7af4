"""The geometry of the cash chart.

Positions are percentages of the plot, so that it fills any width while its text keeps its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import count, pairwise
from math import ceil, floor

from preferences.base.amounts import Notation, format_amount, format_number
from preferences.base.months import last_day, shifted

# Each has its own colour and dashes in cash_chart.css.
OPTION_STYLES = 6
_MOST_LEVELS = 5
_MOST_DATES = 6
_MARK_WIDTH = 9
_FLAG_HEIGHT = 18  # In the lowest plot, which is a phone's.


class SeriesKind(StrEnum):
    PAST = "past"
    NOTHING = "nothing"  # What options are held against.
    OPTION = "option"


@dataclass(frozen=True)
class Series:
    """`points` are in order of day. Two on one day make a step."""

    label: str
    kind: SeriesKind
    points: Sequence[tuple[date, Decimal]]
    note: str = ""
    runs_out_on: date | None = None
    joins_previous: bool = False  # Its line is drawn on from the end of the series before it.


@dataclass(frozen=True)
class Mark:
    day: date
    label: str
    link: str = ""


@dataclass(frozen=True)
class CashChart:
    series: Sequence[Series]
    notation: Notation
    today: date
    marks: Sequence[Mark] = ()
    left_out: Sequence[str] = ()  # The labels of options that have no figures to draw yet.

    def month_ends(self) -> list[tuple[date, Series, Decimal]]:
        """Each month up to a year ahead, with the first series that has its end, and that cash."""
        found = {
            day.replace(day=1): (series, cash)
            for series in reversed(self.series)
            for day, cash in series.points
            if day == last_day(day) and day < shifted(self.today, 13)
        }
        return [(month, *found[month]) for month in sorted(found)]


@dataclass(frozen=True)
class Spot:
    across: float
    down: float
    text: str = ""

    @property
    def x(self) -> str:
        return f"{self.across:.2f}%"

    @property
    def y(self) -> str:
        return f"{self.down:.2f}%"

    @property
    def hangs(self) -> bool:
        """A flag here would stand out of the plot, where “Today” is, so it goes under the line."""
        return self.down < _FLAG_HEIGHT

    @property
    def anchor(self) -> str:
        """A flag at the left edge keeps off the axis's labels."""
        return "start" if self.across < _MARK_WIDTH / 2 else "middle"


@dataclass(frozen=True)
class DrawnSeries:
    series: Series
    style: str
    path: list[Spot]
    dots: list[Spot]
    runs_out: Spot | None

    @property
    def points(self) -> str:
        return " ".join(f"{spot.across:.2f},{spot.down:.2f}" for spot in self.path)


@dataclass(frozen=True)
class Drawing:
    lines: list[DrawnSeries]
    levels: list[Spot]
    dates: list[Spot]
    zero: str
    today: Spot | None
    marks: list[Spot]
    rows: list[tuple[str, list[str]]]  # A month, and each series' cash at its end.


@dataclass(frozen=True)
class _Scale:
    first: date
    last: date
    bottom: float
    top: float

    def x(self, day: date) -> float:
        return 100 * (day - self.first).days / max((self.last - self.first).days, 1)

    def y(self, cash: float | Decimal) -> float:
        return 100 * (self.top - float(cash)) / (self.top - self.bottom)

    def spot(self, day: date, cash: float | Decimal, text: str = "") -> Spot:
        return Spot(self.x(day), self.y(cash), text)


def draw(chart: CashChart) -> Drawing:
    days = [day for series in chart.series for day, _ in series.points]
    bottom, top, step = _range([float(cash) for one in chart.series for _, cash in one.points])
    scale = _Scale(min(days), _last_day_shown(chart, bottom), bottom, top)
    levels = [
        scale.spot(scale.first, step * level, _short(Decimal(step * level), chart.notation))
        for level in range(ceil(bottom / step), floor(top / step) + 1)
    ]
    options = count()
    lines = []
    for place, series in enumerate(chart.series):
        if series.joins_previous:
            series = replace(series, points=[chart.series[place - 1].points[-1], *series.points])
        lines.append(
            _line(series, scale, next(options) if series.kind is SeriesKind.OPTION else None)
        )
    today = scale.spot(chart.today, top, "Today") if scale.first < chart.today else None
    zero = f"{scale.y(0):.2f}%"
    return Drawing(lines, levels, _dates(scale), zero, today, _marks(chart, scale), _rows(chart))


def _last_day_shown(chart: CashChart, bottom: float) -> date:
    """A year ahead at least, and on for as long as any line is still in the plot."""
    days = [day for one in chart.series for day, cash in one.points if cash >= bottom]
    end = max(day for one in chart.series for day, _ in one.points)
    return min(end, last_day(max(shifted(max(days), 2), shifted(chart.today, 12))))


def _range(amounts: list[float]) -> tuple[float, float, int]:
    """The plot's bottom and top, and a round step between its levels."""
    lowest = min(*amounts, 0)
    highest = max(*amounts, -lowest / 20, 1)
    # How deep a venture would go after its cash has run out matters less than all before it.
    if amounts[0] > 0:
        lowest = max(lowest, -highest / 5)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if _MOST_LEVELS * step >= highest - lowest)
    return lowest, highest * 1.06, step


def _short(amount: Decimal, notation: Notation) -> str:
    for size, letter in ((10**9, "bn"), (10**6, "m"), (10**3, "k")):
        if abs(amount) >= size:
            # Written as 1, so that the sign and the currency stand where the notation has them.
            frame = format_amount(Decimal(1).copy_sign(amount), notation)
            return frame.replace("1", format_number(abs(amount) / size, notation) + letter)
    return format_amount(amount, notation)


def _line(series: Series, scale: _Scale, option: int | None) -> DrawnSeries:
    style = series.kind.value if option is None else f"option-{option % OPTION_STYLES + 1}"
    path = [scale.spot(day, cash) for day, cash in series.points]
    dots = [
        scale.spot(day, cash)
        for day, cash in series.points
        if series.kind is SeriesKind.PAST and cash >= scale.bottom
    ]
    end = series.runs_out_on
    runs_out = scale.spot(end, 0) if end and end <= scale.last else None
    return DrawnSeries(series, style, path, dots, runs_out)


def _dates(scale: _Scale) -> list[Spot]:
    first = 12 * scale.first.year + scale.first.month  # The month after the first day's.
    last = 12 * scale.last.year + scale.last.month - 1
    every = next(months for months in (1, 3, 6, *range(12, 2400, 12)) if _fit(first, last, months))
    starts = (date(at // 12, at % 12 + 1, 1) for at in range(first, last + 1) if at % every == 0)
    return [scale.spot(day, scale.bottom, f"{day:%b} ’{day:%y}") for day in starts]


def _fit(first: int, last: int, every: int) -> bool:
    return last - first < every * _MOST_DATES


def _marks(chart: CashChart, scale: _Scale) -> list[Spot]:
    """Numbered from 1. Those too near to tell apart share a flag."""
    groups: list[list[int]] = []
    days = [min(max(mark.day, scale.first), scale.last) for mark in chart.marks]
    for number, day in enumerate(days, 1):
        start = days[groups[-1][0] - 1] if groups else None
        if start and scale.x(day) - scale.x(start) < _MARK_WIDTH:
            groups[-1].append(number)
        else:
            groups.append([number])
    spots = []
    for numbers in groups:
        day = days[numbers[0] - 1]
        text = str(numbers[0]) if len(numbers) == 1 else f"{numbers[0]}–{numbers[-1]}"
        spots.append(scale.spot(day, max(_cash_on(chart, day), scale.bottom), text))
    return spots


def _cash_on(chart: CashChart, day: date) -> float:
    points = [point for series in chart.series[:2] for point in series.points]
    for (start, before), (end, after) in pairwise(points):
        if start <= day <= end and start < end:
            return float(before) + float(after - before) * (day - start).days / (end - start).days
    return float(points[0][1])


def _rows(chart: CashChart) -> list[tuple[str, list[str]]]:
    by_month = [
        {day.replace(day=1): cash for day, cash in one.points if day == last_day(day)}
        for one in chart.series
    ]
    return [
        (
            f"{month:%B %Y}",
            [
                format_amount(closing[month], chart.notation, places=0) if month in closing else ""
                for closing in by_month
            ],
        )
        for month in sorted({month for closing in by_month for month in closing})
    ]
