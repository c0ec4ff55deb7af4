"""A chairman's currency, number format and time zone."""

import re
from functools import cache
from zoneinfo import available_timezones

from django.db import transaction

from preferences.accounts import access
from preferences.errors import Conflict, Refused
from preferences.models import Actor, Chairman, NumberFormat


@cache
def time_zones() -> list[str]:
    return sorted((available_timezones() | {"UTC"}) - {"localtime", "Factory"})


@transaction.atomic
def update_chairman(
    *,
    currency: str | None = None,
    number_format: str | None = None,
    time_zone: str | None = None,
    by: Actor,
) -> Chairman:
    """Change what is given. A new currency relabels amounts and converts nothing."""
    chairman = access.chairman_of(by.writer())
    fresh = chairman.lock()
    if currency is not None and (currency := currency.strip().upper()) != fresh.currency:
        if not re.fullmatch("[A-Z]{3}", currency):
            raise Refused("A currency is a code of three letters, such as USD or EUR.")
        if fresh.decisions.exists():
            raise Conflict(f"The currency stays {fresh.currency}, now that a decision is in it.")
    if number_format not in (None, *NumberFormat.values):
        raise Refused("The number format is point, for 1,234.50, or comma, for 1.234,50.")
    if time_zone is not None and time_zone not in time_zones():
        raise Refused("The time zone must be a name such as Europe/Paris or UTC.")
    chairman.currency = currency or fresh.currency
    chairman.number_format = number_format or fresh.number_format
    chairman.time_zone = time_zone or fresh.time_zone
    chairman.save(update_fields=["currency", "number_format", "time_zone"])
    return chairman
