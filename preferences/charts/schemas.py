"""The cash chart as JSON."""

from datetime import date

from ninja import Field, Schema

from preferences.base.schemas import Number
from preferences.charts.drawing import SeriesKind


class ChartSeriesOut(Schema):
    label: str
    kind: SeriesKind
    points: list[tuple[date, Number]] = Field(description="Each is a day and the cash at its end.")
    runs_out_on: date | None


class ChartMarkOut(Schema):
    day: date
    label: str
    link: str


class CashChartOut(Schema):
    series: list[ChartSeriesOut]
    marks: list[ChartMarkOut]
    left_out: list[str] = Field(description="The options that have no figures to draw yet.")
