"""The limits that a new chairman is offered. None is set without their say."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from typing import Any

from django.db import transaction

from preferences import store
from preferences.accounts import access
from preferences.base.amounts import format_amount
from preferences.errors import Refused
from preferences.gate import BUDGET, RUNWAY, show_actual
from preferences.limits import limits_in_force
from preferences.models import Actor, Chairman
from preferences.state.ventures import going_on
from preferences.ventures.positions import portfolio_of

ONE_OFF = "budget.max_one_off"
#: For a chairman who has given no figures.
SUGGESTED: Mapping[str, int] = {
    BUDGET: 5000,
    ONE_OFF: 10_000,
    RUNWAY: 6,
    "risk.max_drawdown_pct": 30,
}


@dataclass(frozen=True)
class LimitOffer:
    value: int
    #: How it follows from the chairman's figures. Empty if it does not.
    reason: str = ""


def offers(chairman: Chairman) -> dict[str, LimitOffer]:
    """The suggestions for which the chairman has no global limit yet."""
    have = {limit.key for limit in limits_in_force(chairman=chairman)}
    found = {key: LimitOffer(value) for key, value in SUGGESTED.items()} | _suited(chairman)
    return {key: offer for key, offer in found.items() if key not in have}


def _suited(chairman: Chairman) -> dict[str, LimitOffer]:
    """To the costliest venture whose cash is known, since a global limit binds it too."""
    portfolio = portfolio_of(chairman)
    known = [
        (portfolio.positions[venture.pk].monthly_cost, forecast)
        for venture in going_on().filter(chairman=chairman).order_by("created_at")
        if (forecast := portfolio.forecast(venture))
    ]
    if not known:
        return {}
    cost, forecast = max(known, key=lambda pair: pair[0])
    cash = forecast.cash_today
    runway = forecast.runway_months
    notation = chairman.notation
    suited = {}
    if budget := _two_digits(cost + max(cost / 4, cash / 24), ROUND_UP):
        today = format_amount(cost, notation, places=0)
        suited[BUDGET] = LimitOffer(budget, f"This leaves room above today’s {today}.")
    if (one_off := _two_digits(cash / 4, ROUND_DOWN)) > 0:
        suited[ONE_OFF] = LimitOffer(one_off, "This is about a quarter of your cash.")
    if isinstance(runway, Decimal):
        months = min(max(int(runway / 2), 3), 12)
        shown = show_actual("runway_months", runway, notation)
        suited[RUNWAY] = LimitOffer(months, f"Today your runway is {shown}.")
    else:
        suited[RUNWAY] = LimitOffer(SUGGESTED[RUNWAY], "Today your cash does not run out.")
    return suited


def _two_digits(amount: Decimal, rounding: str) -> int:
    return int(Context(prec=2, rounding=rounding).plus(amount))


@transaction.atomic
def accept(*, values: Mapping[str, Any], by: Actor) -> None:
    """Set all of these globally, or none."""
    chairman = access.chairman_of(by.writer())
    for key, value in values.items():
        if key not in SUGGESTED:
            raise Refused(f"The starting limits are {', '.join(SUGGESTED)}.")
        store.set_preference(chairman=chairman, key=key, value=value, by=by).unwrap()
