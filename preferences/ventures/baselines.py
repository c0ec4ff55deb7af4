"""Starting again from the books."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Q

from preferences import ledger
from preferences.accounts import access
from preferences.base.amounts import plain
from preferences.errors import Refused
from preferences.forecast import Trend
from preferences.gate import LARGEST, ZERO, to_decimal
from preferences.models import Actor, Baseline, Closing, Venture
from preferences.ventures.books import (
    CommitmentRow,
    books_of,
    commitment_of,
    commitments_that_count,
)

MOST_GROWTH_PCT = 50
_IN_THE_ENTRY = (
    *("venture_id", "as_of", "cash", "monthly_cost", "monthly_revenue", "carried_over"),
    *("cost_growth_pct", "revenue_growth_pct", "revenue_by_month"),
)


@transaction.atomic
def set_baseline(
    *,
    venture: Venture,
    cash: object,
    monthly_cost: object = None,
    monthly_revenue: object = None,
    cost_growth_pct: object = None,
    revenue_growth_pct: object = None,
    revenue_by_month: Sequence[object] | None = None,
    as_of: date | None = None,
    carry_over: Collection[UUID] = (),
    by: Actor,
) -> Baseline:
    """It absorbs the lines that had started by `as_of`, but for those that are carried over.

    What is None stays as it stands. A season gives way to a monthly revenue or to revenue growth.
    """
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    today = chairman.today()
    as_of = as_of or today
    if as_of > today:
        raise Refused("A baseline cannot be dated in the future.")
    earlier = venture.baselines.first()
    rows = _commitments(venture, min(as_of, earlier.as_of) if earlier else as_of)
    still_open = [row.pk for row in rows if not row.closed_as]
    if strays := set(carry_over) - set(still_open):
        raise Refused(f"{min(strays)} is not an open commitment of {venture}.")

    baseline = Baseline(
        id=uuid4(),
        venture=venture,
        as_of=as_of,
        cash=_amount("cash", cash, signed=True),
        monthly_cost=ZERO,
        monthly_revenue=ZERO,
        carried_over=[str(pk) for pk in still_open if pk in carry_over],
        entry_number=LARGEST,  # Until it has its own, one that is after every other.
    )
    books = books_of(earlier, rows, chairman.time_zone)
    taken_in = books.newly_absorbed(books_of(baseline, rows, chairman.time_zone), today)
    trend = books.own_trend(earlier.books) if earlier else Trend(as_of)
    trend = _carried_forward(trend, as_of, *taken_in)
    trend = _with_cost(trend, monthly_cost, cost_growth_pct)
    trend = _with_revenue(trend, monthly_revenue, revenue_growth_pct, revenue_by_month)
    baseline.monthly_cost, baseline.monthly_revenue = trend.amounts_on(as_of)
    baseline.cost_growth_pct = trend.cost_growth_pct
    baseline.revenue_growth_pct = trend.revenue_growth_pct
    baseline.revenue_by_month = [plain(amount) for amount in trend.revenue_by_month]

    whole = {row.pk for row in rows if _holds_whole(baseline, row)}
    absorbed = [pk for pk in still_open if pk in whole]
    reopened = [row.pk for row in rows if row.closed_as == Closing.ABSORBED and row.pk not in whole]
    content: dict[str, Any] = {name: getattr(baseline, name) for name in _IN_THE_ENTRY}
    content |= {"currency": chairman.currency, "absorbed": absorbed, "reopened": reopened}
    entry = ledger.append(
        chairman=chairman, kind="baseline", subject_id=baseline.pk, content=content, by=by
    )
    baseline.entry_number = entry.number
    baseline.save()
    left_open = set(still_open) - whole
    venture.commitments.filter(closed_at=None).exclude(pk__in=left_open).update(
        closed_as=Closing.ABSORBED, closed_at=entry.created_at
    )
    venture.commitments.filter(pk__in=reopened).update(closed_as="", closed_at=None)
    return baseline


def _commitments(venture: Venture, since: date) -> list[CommitmentRow]:
    """With those that an earlier baseline absorbed, but which may have begun after `since`."""
    recent = Q(closed_as=Closing.ABSORBED, closed_at__date__gte=since, agreed_on__isnull=False)
    recent &= Q(decision__superseded_by=None)
    return commitments_that_count({venture.pk: since}, recent)[venture.pk]


def _holds_whole(baseline: Baseline, row: CommitmentRow) -> bool:
    commitment = commitment_of(row, baseline, baseline.venture.chairman.time_zone)
    lines = commitment.lines if commitment else ()
    return commitment is None or all(commitment.absorbed(line, baseline.books) for line in lines)


def _carried_forward(trend: Trend, as_of: date, cost: Decimal, revenue: Decimal) -> Trend:
    """The earlier baseline's amounts on the new day, with those of the lines that it takes in."""
    own_cost, own_revenue = trend.amounts_on(as_of)
    return replace(
        trend,
        as_of=as_of,
        monthly_cost=max(own_cost + cost, ZERO),
        monthly_revenue=max(own_revenue + revenue, ZERO),
        revenue_by_month=tuple(max(amount + revenue, ZERO) for amount in trend.revenue_by_month),
    )


def _with_cost(trend: Trend, amount: object, growth: object) -> Trend:
    if amount is not None:
        trend = replace(trend, monthly_cost=_amount("monthly_cost", amount))
    if growth is not None:
        trend = replace(trend, cost_growth_pct=_growth("cost_growth_pct", growth))
    return trend


def _with_revenue(
    trend: Trend, amount: object, growth: object, season: Sequence[object] | None
) -> Trend:
    growth_pct = None if growth is None else _growth("revenue_growth_pct", growth)
    if amount is not None:
        trend = replace(trend, monthly_revenue=_amount("monthly_revenue", amount))
    if season:
        if growth_pct:
            raise Refused("A baseline's revenue_by_month cannot go with revenue growth.")
        if len(season) != 12:
            raise Refused("A baseline's revenue_by_month is twelve amounts, January to December.")
        amounts = tuple(_amount("revenue_by_month", value) for value in season)
        return replace(trend, revenue_by_month=amounts, revenue_growth_pct=ZERO)
    if growth_pct is not None:
        trend = replace(trend, revenue_growth_pct=growth_pct)
    if amount is not None or growth_pct or season is not None:
        trend = replace(trend, revenue_by_month=())
    return trend


def _amount(name: str, value: object, *, signed: bool = False) -> Decimal:
    amount = to_decimal(value)
    if amount is None:
        raise Refused(f"A baseline's {name} must be a number, no larger than {LARGEST:,}.")
    if amount < 0 and not signed:
        raise Refused(f"A baseline's {name} must be 0 or more.")
    return amount


def _growth(name: str, value: object) -> Decimal:
    growth = to_decimal(value)
    if growth is None or abs(growth) > MOST_GROWTH_PCT:
        raise Refused(
            f"A baseline's {name} must be between -{MOST_GROWTH_PCT} and {MOST_GROWTH_PCT}."
        )
    return growth
