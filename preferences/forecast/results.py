"""The forecast as pages and the API show it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from decimal import Decimal, localcontext
from typing import Any

from preferences.base.numbers import CENT, EXACT, ZERO, json_ready
from preferences.forecast.changes import SCALE
from preferences.forecast.moments import MONTH, day_of, first_day, time_of
from preferences.forecast.projection import Projection
from preferences.forecast.rolling import SinceBaseline

MONTHS_SHOWN = 24


@dataclass(frozen=True, slots=True)
class Month:
    """The first is tomorrow's month, and holds only what is still to come in it."""

    month: date  # Its first day.
    cost: Decimal
    revenue: Decimal
    one_off_cost: Decimal
    cash_in: Decimal
    cash: Decimal  # At its end.

    def as_json(self) -> dict[str, Any]:
        amounts = ("cost", "revenue", "one_off_cost", "cash_in", "cash")
        month = {"month": self.month.isoformat()[:7]}
        return month | {name: json_ready(getattr(self, name)) for name in amounts}


@dataclass(frozen=True, slots=True)
class Downside:
    runway_months: Decimal | str
    runs_out_on: date | None


@dataclass(frozen=True, slots=True)
class Forecast:
    today: date
    cash_today: Decimal  # Before the option.
    runway_months: Decimal | str
    runs_out_on: date | None
    lowest_cash: Decimal
    lowest_on: date
    months: tuple[Month, ...]
    downside: Downside
    drawdown_pct: Decimal
    since_baseline: SinceBaseline | None = field(default=None, compare=False)

    def as_json(self) -> dict[str, Any]:
        return {
            "today": self.today.isoformat(),
            "cash_today": json_ready(self.cash_today),
            "runway_months": json_ready(self.runway_months),
            "runs_out_on": json_ready(self.runs_out_on),
            "lowest_cash": json_ready(self.lowest_cash),
            "lowest_on": self.lowest_on.isoformat(),
            "months": [month.as_json() for month in self.months],
            "downside": json_ready(asdict(self.downside)),
            "drawdown_pct": json_ready(self.drawdown_pct),
        }


def forecast_of(projection: Projection) -> Forecast:
    with localcontext(EXACT):
        turns = (
            turn
            for start, end, opening, closing, _ in projection.stretches(MONTHS_SHOWN)
            for turn in ((opening, start), (closing, max(start, end)))
        )
        lowest, moment = min(turns)
        return Forecast(
            projection.today,
            projection.cash,
            *projection.runway,
            lowest_cash=_in_cents(lowest),
            lowest_on=day_of(moment),
            months=tuple(_months(projection)),
            downside=Downside(*projection.downside.runway),
            drawdown_pct=projection.drawdown_pct,
            since_baseline=projection.outlook.since_baseline,
        )


def _months(projection: Projection) -> Iterator[Month]:
    changes = projection.changes[::-1]
    time = projection.now
    cost_rate = revenue_rate = cash = ZERO
    opening = projection.cash * SCALE  # It comes as money received, but is no part of `cash_in`.
    for month in range(time // MONTH, time // MONTH + MONTHS_SHOWN):
        end = (month + 1) * MONTH
        cost = cost_rate * (end - time)
        revenue = revenue_rate * (end - time)
        paid = received = ZERO
        while changes and changes[-1].at <= end:
            change = changes.pop()
            cost += change.cost * (end - time_of(change.at))
            revenue += change.revenue * (end - time_of(change.at))
            paid += change.paid * SCALE
            received += change.received * SCALE
            cost_rate += change.cost
            revenue_rate += change.revenue
        cash += revenue - cost + received - paid
        amounts = (cost, revenue, paid, received - opening, cash)
        yield Month(first_day(month), *map(_in_cents, amounts))
        opening = ZERO
        time = end


def _in_cents(scaled: Decimal) -> Decimal:
    return (scaled / SCALE).quantize(CENT) + ZERO  # Adding zero takes the sign off -0.00.
