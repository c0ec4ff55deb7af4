"""The limits that a new chairman is offered. None is set without their say."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from preferences import store
from preferences.accounts import access
from preferences.errors import Refused
from preferences.limits import limits_in_force
from preferences.models import Actor, Chairman

SUGGESTED: Mapping[str, int] = {
    "budget.max_monthly_usd": 5000,
    "budget.max_one_off": 10_000,
    "finance.min_runway_months": 6,
    "risk.max_drawdown_pct": 30,
}


def offers(chairman: Chairman) -> dict[str, int]:
    """The suggestions for which the chairman has no global limit yet."""
    have = {limit.key for limit in limits_in_force(chairman=chairman)}
    return {key: value for key, value in SUGGESTED.items() if key not in have}


@transaction.atomic
def accept(*, values: Mapping[str, Any], by: Actor) -> None:
    """Set all of these globally, or none."""
    chairman = access.chairman_of(by.writer())
    for key, value in values.items():
        if key not in SUGGESTED:
            raise Refused(f"The starting limits are {', '.join(SUGGESTED)}.")
        store.set_preference(chairman=chairman, key=key, value=value, by=by).unwrap()
