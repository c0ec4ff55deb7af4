"""An update's money: the closed months against their forecast, and the outlook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from board.updates import schemas
from board.updates.schemas import UpdateAmounts
from preferences.base.months import shifted
from preferences.base.numbers import ZERO
from preferences.charts.drawing import CashChart, SeriesKind
from preferences.forecast import STALE_AFTER
from preferences.models import MonthClose, Venture
from preferences.ventures import positions

MONTHS_AHEAD = 3


def closed_months(venture: Venture) -> dict[date, schemas.UpdateMonth]:
    """Every one, as its latest close has it."""
    first: dict[date, MonthClose] = {}
    latest: dict[date, MonthClose] = {}
    for close in venture.closes.order_by("entry_number"):
        first.setdefault(close.month, close)
        latest[close.month] = close
    return {month: _month(close, first[month]) for month, close in latest.items()}


def _amounts(revenue: Decimal, cost: Decimal, cash: Decimal | None) -> UpdateAmounts:
    return UpdateAmounts(revenue, cost, revenue - cost, cash)


def _month(close: MonthClose, first: MonthClose) -> schemas.UpdateMonth:
    actual = _amounts(close.revenue, close.cost, close.cash)
    # To give the cash that a sheet lacked is no correction.
    reported = _amounts(first.revenue, first.cost, close.cash if first.cash is None else first.cash)
    forecast = None
    if close.expected_revenue is not None and close.expected_cost is not None:
        forecast = _amounts(close.expected_revenue, close.expected_cost, close.expected_cash)
    return schemas.UpdateMonth(
        month=close.month,
        actual=actual,
        forecast=forecast,
        one_off_cost=close.one_off_cost,
        first_reported=None if reported == actual else replace(reported, cash=first.cash),
        crossed=[crossing["sentence"] for crossing in close.crossed],
        entry_number=close.entry_number,
    )


def totals_of(
    months: Sequence[schemas.UpdateMonth], closed: Mapping[date, schemas.UpdateMonth]
) -> schemas.UpdateTotals | None:
    actual = _total([month.actual for month in months])
    if actual is None:
        return None
    earlier = [closed.get(shifted(months[0].month, back)) for back in range(-len(months), 0)]
    return schemas.UpdateTotals(
        actual=actual,
        forecast=_forecast_total(months),
        before=_total([month.actual if month else None for month in earlier]),
    )


def _forecast_total(months: Sequence[schemas.UpdateMonth]) -> UpdateAmounts | None:
    """Each month's forecast starts from the actual cash before it, which hides earlier misses."""
    total = _total([month.forecast for month in months])
    if total is None or total.cash is None:
        return total
    cash = total.cash
    for month in months[:-1]:
        if month.actual.cash is None or month.forecast is None or month.forecast.cash is None:
            return replace(total, cash=None)
        cash -= month.actual.cash - month.forecast.cash
    return replace(total, cash=cash)


def _total(months: Sequence[UpdateAmounts | None]) -> UpdateAmounts | None:
    known = [month for month in months if month]
    if not known or len(known) < len(months):
        return None
    revenue = sum((month.revenue for month in known), ZERO)
    return _amounts(revenue, sum((month.cost for month in known), ZERO), known[-1].cash)


def outlook_of(venture: Venture, chart: CashChart | None) -> schemas.UpdateOutlook | None:
    forecast = positions.forecast_of(venture)
    baseline = venture.baselines.first()
    if not (forecast and baseline and chart):
        return None
    whole = [month for month in forecast.months if month.month > forecast.today]
    downside = forecast.downside
    return schemas.UpdateOutlook(
        baseline_date=baseline.as_of,
        stale=forecast.today - baseline.as_of > STALE_AFTER,
        cash_today=forecast.cash_today,
        runway=_runway(forecast.runway_months, forecast.runs_out_on),
        downside=_runway(downside.runway_months, downside.runs_out_on),
        chart=[
            schemas.UpdateCash(month, cash, closed=series.kind is SeriesKind.PAST)
            for month, series, cash in chart.month_ends()
        ],
        months=[
            schemas.UpdateMonthAhead(
                month.month,
                month.revenue,
                month.cost + month.one_off_cost,
                month.cash_in,
                month.cash,
            )
            for month in whole[:MONTHS_AHEAD]
        ],
        revenue_growth_pct=baseline.revenue_growth_pct,
        cost_growth_pct=baseline.cost_growth_pct,
    )


def _runway(months: Decimal | str, runs_out_on: date | None) -> schemas.UpdateRunway:
    return schemas.UpdateRunway(months if isinstance(months, Decimal) else "unlimited", runs_out_on)
