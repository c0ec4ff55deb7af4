"""What the cash chart shows for options, for a decision and for a venture."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from uuid import UUID

from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import dateformat

from preferences import gate
from preferences.base.amounts import Notation, format_amount
from preferences.base.months import last_day
from preferences.charts.drawing import CashChart, Mark, Series, SeriesKind
from preferences.forecast import Forecast
from preferences.models import Closing, MonthClose, Venture
from preferences.ventures import positions

# Past this, a mark or a close would squeeze the forecast, which is what the chart is for.
MONTHS_BACK = 12
MOST_MARKS = 8


def options_chart(options: Sequence[tuple[str, gate.GateResult]]) -> CashChart | None:
    """Each option under its label, beside doing nothing. None where cash is unknown."""
    known = [(label, result, result.forecast) for label, result in options if result.forecast]
    if not known:
        return None
    first = known[0][1]
    notation = first.inputs.notation
    nothing = first.forecast_without
    assert nothing is not None
    series = [
        _forecast_series(label, SeriesKind.OPTION, forecast, notation)
        for label, result, forecast in known
        if _has_money(result)
    ]
    kind = SeriesKind.NOTHING if series else SeriesKind.OPTION
    series.insert(0, _forecast_series("Doing nothing", kind, nothing, notation))
    drawn = {one.label for one in series}
    left_out = [label for label, _ in options if label not in drawn]
    return CashChart(series, notation, nothing.today, left_out=left_out)


def _has_money(result: gate.GateResult) -> bool:
    """An option whose figures are not given yet must not be drawn as if it were free."""
    return any(
        name in result.figures for name in ("monthly_cost", "monthly_revenue", "one_off_cost")
    )


def venture_chart(
    forecast: Forecast | None,
    notation: Notation,
    closes: Sequence[tuple[date, Decimal]] = (),
    marks: Sequence[Mark] = (),
) -> CashChart | None:
    """`closes` are the last day and the cash of each closed month, and `marks` are in order."""
    if forecast is None:
        return None
    series = [_forecast_series("Forecast", SeriesKind.OPTION, forecast, notation)]
    past = sorted(closes)[-MONTHS_BACK:]
    if past:
        since = forecast.since_baseline
        between = since.points(past[-1][0], forecast.today) if since else []
        series = [
            Series("Closed months", SeriesKind.PAST, past),
            replace(series[0], points=[*between, *series[0].points], joins_previous=True),
        ]
    start = past[0][0].replace(day=1) if past else forecast.today
    shown = [mark for mark in marks if start <= mark.day <= series[-1].points[-1][0]]
    return CashChart(series, notation, forecast.today, marks=shown)


def _forecast_series(
    label: str, kind: SeriesKind, forecast: Forecast, notation: Notation
) -> Series:
    ends = [(last_day(month.month), month.cash) for month in forecast.months]
    # Cash can turn or run out inside a month, and the line must pass through what the key says.
    turns = [(forecast.lowest_on, forecast.lowest_cash)]
    if forecast.runs_out_on and forecast.today < forecast.runs_out_on <= ends[-1][0]:
        turns.insert(0, (forecast.runs_out_on, Decimal(0)))
    turns = [turn for turn in turns if turn not in ends and turn[0] <= ends[-1][0]]
    points = [(forecast.today, forecast.cash_today), *turns, *ends]
    points.sort(key=lambda point: point[0])
    return Series(label, kind, points, _note(forecast, notation), forecast.runs_out_on)


def _note(forecast: Forecast, notation: Notation) -> str:
    if forecast.runs_out_on:
        return f"runs out on {dateformat.format(forecast.runs_out_on, 'j M Y')}"
    lowest = format_amount(forecast.lowest_cash, notation, places=0)
    return f"does not run out; at its lowest {lowest}"


def chart_of_venture(venture: Venture) -> CashChart | None:
    past = closed_cash([venture.pk])[venture.pk]
    notation = venture.chairman.notation
    return venture_chart(positions.forecast_of(venture), notation, past, marks_of(venture))


def closed_cash(ventures: Collection[UUID]) -> Mapping[UUID, list[tuple[date, Decimal]]]:
    """The last day and the cash of each venture's latest closed months, in one query."""
    closes = MonthClose.objects.filter(venture__in=ventures, corrected_by=None).exclude(cash=None)
    age = Window(RowNumber(), partition_by="venture", order_by="-month")
    latest = closes.annotate(age=age).filter(age__lte=MONTHS_BACK)
    found = defaultdict(list)
    for venture_id, month, cash in latest.values_list("venture", "month", "cash"):
        assert cash is not None
        found[venture_id].append((last_day(month), cash))
    return found


def marks_of(venture: Venture) -> list[Mark]:
    """Its latest decisions that moved money, each on the day that its money starts."""
    rows = venture.commitments.exclude(closed_as=Closing.SUPERSEDED).select_related("decision")
    marks = []
    for row in rows.order_by("-decision__entry_number")[:MOST_MARKS]:
        decided_on = row.agreed_on or venture.chairman.day_of(row.decision.created_at)
        starts_on = min(line.first_day(decided_on) for line in row.schedule)
        # Stopped on its first day with nothing spent, it was taken back before any money moved.
        stopped_on = row.stopped_on
        if stopped_on is None or stopped_on > starts_on or (stopped_on == starts_on and row.spent):
            marks.append(Mark(starts_on, row.decision.title, row.decision.get_absolute_url()))
    marks.sort(key=lambda mark: mark.day)
    return marks
