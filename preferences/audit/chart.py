"""The geometry of the trend's chart: stacked verdicts, with a narrow bar of overrides beside."""

from dataclasses import dataclass
from math import ceil

from django.utils import dateformat

from preferences.audit.trends import VerdictTrend

_LEFT = 52
_WIDTH = 840
_FLOOR = 230
_HEIGHT = 215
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


def chart_of(trend: VerdictTrend) -> Chart:
    tallest = max((period.total for period in trend.periods), default=0)
    round_steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in round_steps if 5 * step >= tallest)  # At most five grid lines.
    top = max(ceil(tallest / step), 1) * step
    slot = _WIDTH / max(len(trend.periods), 8)
    bars = []
    dates = []
    for place, period in enumerate(trend.periods):
        label = dateformat.format(period.start, _DATES[trend.unit])
        left = _LEFT + slot * (place + 0.12)
        y = float(_FLOOR)
        for kind, count in period.verdicts.items():
            height = _HEIGHT * count / top
            y -= height
            bars.append(TrendBar(kind, f"{label}: {count:,} {kind}", left, y, slot * 0.54, height))
        height = _HEIGHT * period.overridden / top
        title = f"{label}: {period.overridden:,} overridden"
        bars.append(
            TrendBar("overridden", title, left + slot * 0.58, _FLOOR - height, slot * 0.18, height)
        )
        if place % ceil(len(trend.periods) / 11) == 0:
            dates.append((label, left + slot * 0.38))
    levels = [(count, _FLOOR - _HEIGHT * count / top) for count in range(0, top + 1, step)]
    return Chart([bar for bar in bars if bar.height], levels, dates, _DATES[trend.unit])
