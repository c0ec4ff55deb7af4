"""The geometry of the trend's chart: stacked verdicts, with a narrow bar of overrides beside."""

from dataclasses import dataclass
from math import ceil

from django.utils import dateformat

from preferences.audit.trends import Trend

_LEFT, _WIDTH, _FLOOR, _HEIGHT = 52, 840, 230, 215
_DATES = {"day": "j M", "week": "j M", "month": "M Y", "year": "Y"}


@dataclass(frozen=True)
class TrendBar:
    kind: str
    title: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[TrendBar]
    levels: list[tuple[int, float]]  # A count and its y.
    dates: list[tuple[str, float]]  # A label and its x.
    date_format: str


def chart_of(trend: Trend) -> Chart:
    tallest = max((period.total for period in trend.periods), default=0)
    step = next(m * 10**p for p in range(12) for m in (1, 2, 5) if 5 * m * 10**p >= tallest)
    top = max(ceil(tallest / step), 1) * step
    slot = _WIDTH / max(len(trend.periods), 8)
    bars, dates = [], []
    for place, period in enumerate(trend.periods):
        label = dateformat.format(period.start, _DATES[trend.unit])
        left, y = _LEFT + slot * (place + 0.12), float(_FLOOR)
        for kind, count in period.verdicts.items():
            height = _HEIGHT * count / top
            y -= height
            bars.append(TrendBar(kind, f"{label}: {count:,} {kind}", left, y, slot * 0.54, height))
        height, title = (
            _HEIGHT * period.overridden / top,
            f"{label}: {period.overridden:,} overridden",
        )
        bars.append(
            TrendBar("overridden", title, left + slot * 0.58, _FLOOR - height, slot * 0.18, height)
        )
        if place % ceil(len(trend.periods) / 11) == 0:
            dates.append((label, left + slot * 0.38))
    levels = [(count, _FLOOR - _HEIGHT * count / top) for count in range(0, top + 1, step)]
    return Chart([bar for bar in bars if bar.height], levels, dates, _DATES[trend.unit])
