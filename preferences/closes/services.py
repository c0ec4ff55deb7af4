"""Closing a month, correcting its close, and closing several from a sheet."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import uuid4

from django.db import transaction

from preferences import ledger
from preferences.accounts import access
from preferences.base.numbers import LARGEST, ZERO, to_decimal
from preferences.base.text import clean_line
from preferences.closes import history, tripwires
from preferences.closes.expectations import PartMonth, expected_of, part_month, runway_from
from preferences.errors import Refused
from preferences.ledger.mirrors import CLOSE_COLUMNS
from preferences.models import Actor, Baseline, Chairman, CloseRoutine, MonthClose, Venture
from preferences.sheets.profit_and_loss import LineRole, MonthFigures
from preferences.ventures.baselines import set_baseline

EARLIEST_YEAR = 1990
_FIGURES = ("cash", "cost", "revenue", "one_off_cost")


def a_month(text: str) -> date:
    match = re.fullmatch(r"([0-9]{4})-(0[1-9]|1[0-2])", text.strip())
    if not match or int(match[1]) < EARLIEST_YEAR:
        shown = clean_line(text)[:40]
        raise Refused(f"“{shown}” is not a month such as 2027-01, from {EARLIEST_YEAR} on.")
    return date(int(match[1]), int(match[2]), 1)


def require_over(month: date, chairman: Chairman) -> None:
    if month.day != 1 or month.year < EARLIEST_YEAR:
        raise Refused(f"A month is given as its first day, from {EARLIEST_YEAR} on.")
    if month > history.last_month(chairman):
        raise Refused(f"{month:%B %Y} is not over yet.")


@transaction.atomic
def close_month(
    *,
    venture: Venture,
    month: date,
    cash: object,
    cost: object,
    revenue: object,
    one_off_cost: object = 0,
    full_month: bool = False,
    keep_baseline: bool = False,
    by: Actor,
) -> MonthClose:
    """Close a month, or correct its close. The latest month's close becomes the baseline.

    With `full_month`, that baseline counts a whole month of each commitment that began within the
    month, and none of one that ended. `keep_baseline` spares a baseline dated after the month.
    The same figures again change nothing.
    """
    _lock(venture, by)
    close = MonthClose(
        venture=venture,
        month=month,
        cash=_amount("cash", cash, signed=True),
        cost=_amount("cost", cost),
        revenue=_amount("revenue", revenue),
        one_off_cost=_amount("one_off_cost", one_off_cost),
    )
    return _record(close, full_month=full_month, keep_baseline=keep_baseline, by=by)


@transaction.atomic
def import_months(
    *,
    venture: Venture,
    months: Sequence[MonthFigures],
    roles: Mapping[str, LineRole],
    full_month: bool = False,
    keep_baseline: bool = False,
    by: Actor,
) -> list[MonthClose]:
    """Close them all or none, and remember the roles of the sheet's lines.

    A month that is closed already keeps its one-off part, and its cash if the sheet has none.
    """
    _lock(venture, by)
    earlier = {close.month: close for close in history.closes_of(venture)}
    latest = max((figures.month for figures in months), default=date.min)
    closes = []
    for figures in sorted(months, key=lambda figures: figures.month):
        was = earlier.get(figures.month)
        cash = was.cash if was and figures.cash is None else figures.cash
        cost = _amount("cost", figures.cost)
        close = MonthClose(
            venture=venture,
            month=figures.month,
            cash=None if cash is None else _amount("cash", cash, signed=True),
            cost=cost,
            revenue=_amount("revenue", figures.revenue),
            one_off_cost=min(was.one_off_cost, cost) if was else ZERO,
        )
        options = {"full_month": full_month, "keep_baseline": keep_baseline}
        closes.append(_record(close, more_follow=close.month < latest, by=by, **options))
    routine, _ = CloseRoutine.objects.get_or_create(venture=venture)
    routine.line_roles |= {key: role.value for key, role in roles.items()}
    routine.save(update_fields=["line_roles"])
    return closes


def _lock(venture: Venture, by: Actor) -> None:
    access.owned_venture(by.writer(), venture.pk)
    venture.chairman.lock()


def _amount(name: str, value: object, *, signed: bool = False) -> Decimal:
    amount = to_decimal(value)
    if amount is None:
        raise Refused(f"A close's {name} must be a number, no larger than {LARGEST:,}.")
    if amount < 0 and not signed:
        raise Refused(f"A close's {name} must be 0 or more.")
    return amount


def _record(
    close: MonthClose,
    *,
    more_follow: bool = False,
    full_month: bool,
    keep_baseline: bool,
    by: Actor,
) -> MonthClose:
    venture = close.venture
    chairman = venture.chairman
    require_over(close.month, chairman)
    if close.one_off_cost > close.cost:
        raise Refused("The one-off part cannot be more than the cost.")
    is_latest = not more_follow and not venture.closes.filter(month__gt=close.month).exists()
    if is_latest and close.cash is None:
        raise Refused(f"The cash at the end of {close} is needed, since the forecast starts there.")

    earlier = history.closes_of(venture).filter(month=close.month).first()
    _expect(close, earlier)
    is_repeat = all(getattr(earlier, name, None) == getattr(close, name) for name in _FIGURES)
    baseline = current = venture.baselines.first()
    has_newer = current is not None and current.as_of > close.last_day
    if is_latest and not (has_newer and (keep_baseline or is_repeat)):
        added = part_month(venture, close.month) if full_month else PartMonth()
        baseline = _as_baseline(close, added, current, by)
    if earlier and is_repeat and baseline is current:
        return earlier

    close.id = uuid4()
    close.corrects = earlier
    # The latest close is all that is known today. An earlier one speaks only for its own time.
    runway = runway_from(baseline) if is_latest and baseline else None
    until = chairman.today() if is_latest else close.last_day
    close.crossed = list(tripwires.crossings(close, runway=runway, until=until))
    _append(close, by)
    return close


def _expect(close: MonthClose, earlier: MonthClose | None) -> None:
    """A correction is held against what was expected before the month was first closed."""
    if earlier:
        close.expected_cash = earlier.expected_cash
        close.expected_cost = earlier.expected_cost
        close.expected_revenue = earlier.expected_revenue
    elif expected := expected_of(close.venture, close.month):
        close.expected_cash = expected.cash
        close.expected_cost = expected.cost
        close.expected_revenue = expected.revenue


def _as_baseline(
    close: MonthClose, added: PartMonth, current: Baseline | None, by: Actor
) -> Baseline:
    """The current one, if it already says the same."""
    changes: dict[str, Any] = {
        "as_of": close.last_day,
        "cash": close.cash,
        "monthly_cost": max(close.recurring_cost + added.cost, ZERO),
    }
    if not (current and current.season):  # One month's revenue would take the season's place.
        changes["monthly_revenue"] = max(close.revenue + added.revenue, ZERO)
    if current and all(getattr(current, name) == value for name, value in changes.items()):
        return current
    return set_baseline(venture=close.venture, **changes, by=by)


def _append(close: MonthClose, by: Actor) -> None:
    chairman = close.venture.chairman
    reopened = tripwires.to_reopen(close)
    cleared = tripwires.to_clear(close)
    content = {name: getattr(close, name) for name in CLOSE_COLUMNS}
    content |= {"currency": chairman.currency, "reopened": reopened, "cleared": cleared}
    entry = ledger.append(
        chairman=chairman, kind="close", subject_id=close.pk, content=content, by=by
    )
    close.entry_number = entry.number
    close.created_at = entry.created_at
    close.save()
    tripwires.mark(reopened=reopened, cleared=cleared, at=entry.created_at)
