"""A chairman's currency, number format and time zone."""

import re
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.db import transaction
from django.utils import timezone

from preferences import ledger
from preferences.accounts import access
from preferences.errors import Conflict, Refused
from preferences.models import Actor, Chairman, NumberFormat, Waiver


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
    if time_zone is not None:
        _refuse_to_revive_a_waiver(fresh, time_zone)
    asked = {"currency": currency, "number_format": number_format, "time_zone": time_zone}
    changes = {
        name: value for name, value in asked.items() if value not in (None, vars(fresh)[name])
    }
    if changes:
        Chairman.objects.filter(pk=chairman.pk).update(**changes)
        ledger.append(
            chairman=chairman, kind="settings", subject_id=chairman.pk, content=changes, by=by
        )
    chairman.refresh_from_db(fields=list(asked))
    return chairman


def _refuse_to_revive_a_waiver(chairman: Chairman, time_zone: str) -> None:
    revived = Waiver.objects.filter(
        venture__chairman=chairman,
        ending=None,
        ends_on__lt=chairman.today(),
        ends_on__gte=timezone.localdate(timezone=ZoneInfo(time_zone)),
    ).first()
    if revived:
        raise Conflict(
            f"A waiver has just ended ({revived}), but its last day is not over in {time_zone}, "
            "so it would be in force again. Change the time zone after midnight there."
        )
