"""A page of a person's ventures, and what those on it come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Self

from django.core.paginator import Page, Paginator
from django.db.models import Case, When

from board.ventures.health import VentureHealth, health_of, ventures_shown_to
from preferences import gate
from preferences.gate import ZERO
from preferences.limits import limits_in_force
from preferences.models import Chairman, User, Venture
from preferences.state.ventures import VentureState
from preferences.ventures.positions import Portfolio, portfolio_of

EVERY_VENTURE = 10**9


@dataclass(frozen=True)
class VentureTotals:
    """Of the person's own ventures on this page. A killed one counts for nothing."""

    count: int
    #: Of those whose cash is known. `whole_cash` adds it up as a page writes it, without cents.
    cash: Decimal | None
    whole_cash: Decimal | None
    cash_unknown: int
    monthly_cost: Decimal
    monthly_revenue: Decimal

    @classmethod
    def of(cls, counted: Sequence[VentureHealth]) -> Self:
        cash = [one.position.cash for one in counted if one.position.cash is not None]
        whole = [one.whole_cash for one in counted if one.whole_cash is not None]
        return cls(
            count=len(counted),
            cash=sum(cash, ZERO) if cash else None,
            whole_cash=sum(whole, ZERO) if whole else None,
            cash_unknown=len(counted) - len(cash),
            monthly_cost=sum((one.position.monthly_cost for one in counted), ZERO),
            monthly_revenue=sum((one.position.monthly_revenue for one in counted), ZERO),
        )


@dataclass(frozen=True)
class Spend:
    """All that the portfolio cap counts, and how much of that is not in the totals."""

    monthly_cost: Decimal
    #: At its highest, with what is decided and has yet to start. The cap is held against this.
    highest: Decimal
    cap: Decimal | None
    on_other_pages: Decimal
    archived: Decimal

    @property
    def left(self) -> Decimal | None:
        return None if self.cap is None else self.cap - self.highest

    @property
    def over(self) -> Decimal:
        return max(-(self.left or ZERO), ZERO)


@dataclass(frozen=True)
class VentureListing:
    page: "Page[Venture]"
    own: list[VentureHealth]
    #: The ventures of other chairmen that the person was invited to.
    joined: list[VentureHealth]
    #: Both are None for someone who is no chairman.
    totals: VentureTotals | None
    spend: Spend | None


def listing_for(user: User, *, size: int, number: int | str | None = 1) -> VentureListing:
    """Their own come first, oldest first. Archived ones are left out."""
    current = ventures_shown_to(user).filter(archived_at=None)
    own_first = Case(When(chairman__user=user, then=0), default=1)
    current = current.order_by(own_first, "chairman", "created_at", "pk")
    page = Paginator(current, size).get_page(number)
    groups = {chairman: list(its) for chairman, its in groupby(page, lambda one: one.chairman)}
    chaired = groups.pop(user.chairman, []) if user.is_chairman else []
    joined = [
        health
        for chairman, ventures in groups.items()
        for health in health_of(ventures, chairman, portfolio_of(chairman), user)
    ]
    if not user.is_chairman:
        return VentureListing(page, [], joined, None, None)
    portfolio = portfolio_of(user.chairman)
    own = health_of(chaired, user.chairman, portfolio, user)
    totals = VentureTotals.of([one for one in own if one.state is not VentureState.KILLED])
    return VentureListing(page, own, joined, totals, _spend(user.chairman, portfolio, totals))


def _spend(chairman: Chairman, portfolio: Portfolio, shown: VentureTotals) -> Spend:
    values = {limit.key: limit.value for limit in limits_in_force(chairman=chairman)}
    archived = set(chairman.ventures.exclude(archived_at=None).values_list("pk", flat=True))
    counted = (archived & portfolio.positions.keys()) - portfolio.killed
    in_archived = sum((portfolio.positions[pk].monthly_cost for pk in counted), ZERO)
    return Spend(
        monthly_cost=portfolio.monthly_cost,
        highest=portfolio.highest_monthly_cost,
        cap=gate.to_decimal(values.get(gate.PORTFOLIO)),
        on_other_pages=portfolio.monthly_cost - shown.monthly_cost - in_archived,
        archived=in_archived,
    )
