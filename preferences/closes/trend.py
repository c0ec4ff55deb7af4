"""The growth and the season that the closes show, which the chairman may take into the forecast."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction

from preferences.accounts import access
from preferences.base.months import shifted
from preferences.closes.history import closes_of
from preferences.errors import Refused
from preferences.models import Actor, Baseline, Venture
from preferences.ventures import positions
from preferences.ventures.baselines import MOST_GROWTH_PCT, set_baseline

FEWEST_FOR_GROWTH = 3
MOST_FOR_GROWTH = 6
#: What can be accepted, by the baseline's own names for it.
PARTS = ("revenue_growth_pct", "cost_growth_pct", "revenue_by_month")
_TENTH = Decimal("0.1")


@dataclass(frozen=True)
class Measured:
    """Growth is a month, over the last `months`. Each is None until the closes can show it."""

    months: int
    revenue_growth_pct: Decimal | None
    cost_growth_pct: Decimal | None
    revenue_by_month: list[Decimal] | None


def measure(venture: Venture) -> Measured:
    """From the latest closed months that follow one another."""
    closes = list(closes_of(venture)[:12])
    run = [
        close for back, close in enumerate(closes) if close.month == shifted(closes[0].month, -back)
    ]
    recent = run[:MOST_FOR_GROWTH]
    year = sorted(run, key=lambda close: close.month.month)
    season = [close.revenue for close in year]
    return Measured(
        len(recent),
        _growth([close.revenue for close in recent]),
        _growth([close.recurring_cost for close in recent]),
        season if len(season) == 12 and len(set(season)) > 1 else None,
    )


def _growth(latest_first: list[Decimal]) -> Decimal | None:
    """The steady rate that leads from the earliest amount to the latest."""
    if len(latest_first) < FEWEST_FOR_GROWTH or min(latest_first[0], latest_first[-1]) <= 0:
        return None
    factor = (latest_first[0] / latest_first[-1]) ** (Decimal(1) / (len(latest_first) - 1))
    percent = 100 * (factor - 1)
    return percent.quantize(_TENTH) + 0 if abs(percent) <= MOST_GROWTH_PCT else None


def offers(measured: Measured, baseline: Baseline | None) -> dict[str, Any]:
    """The parts that would change the baseline."""
    if baseline is None:
        return {}
    found = {name: getattr(measured, name) for name in PARTS}
    # The months of a season rise and fall by themselves, and that is not growth.
    if baseline.season:
        found["revenue_growth_pct"] = None
    return {
        name: value for name, value in found.items() if value not in (None, _part(baseline, name))
    }


def _part(baseline: Baseline, name: str) -> Any:
    return list(baseline.season) if name == "revenue_by_month" else getattr(baseline, name)


@transaction.atomic
def accept(*, venture: Venture, parts: Collection[str], by: Actor) -> Baseline:
    """Set the baseline again, with these parts as measured and all else as it stands."""
    access.owned_venture(by.writer(), venture.pk)
    venture.chairman.lock()
    measured = measure(venture)
    current = venture.baselines.first()
    if not parts or not set(parts) <= set(PARTS):
        raise Refused(f"Name what to accept: {', '.join(PARTS)}.")
    chosen = {name: getattr(measured, name) for name in parts}
    if current is None or None in chosen.values():
        raise Refused(
            f"The closes do not show that yet. Growth takes {FEWEST_FOR_GROWTH} months in a row "
            f"that change by at most {MOST_GROWTH_PCT}% a month, and a season takes twelve."
        )
    if {"revenue_growth_pct", "revenue_by_month"} <= chosen.keys():
        raise Refused("Revenue can follow the growth or the season, but not both.")
    if all(_part(current, name) == value for name, value in chosen.items()):
        return current
    on_top = [
        row.pk
        for row in positions.open_commitments(venture)
        if row.decision.entry_number > current.entry_number or str(row.pk) in current.carried_over
    ]
    return set_baseline(
        venture=venture, cash=current.cash, as_of=current.as_of, carry_over=on_top, by=by, **chosen
    )
