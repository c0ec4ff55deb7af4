"""How ventures stand today, in a number of queries that does not depend on how many they are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from board.ventures.room import is_on_the_venture
from preferences import gate
from preferences.accounts import access
from preferences.charts.drawing import CashChart
from preferences.charts.sources import closed_cash, venture_chart
from preferences.checks import Standing
from preferences.forecast import STALE_AFTER
from preferences.limits import resolve_limits_of_each
from preferences.models import Baseline, Chairman, User, Venture
from preferences.outcomes import services as outcomes
from preferences.state.ventures import VentureState, state_of, with_state
from preferences.ventures.positions import Portfolio
from preferences.waivers.services import for_gate_of_each


@dataclass(frozen=True)
class VentureHealth:
    """As one person may see it. It holds nothing of any other venture."""

    venture: Venture
    #: The gate on the venture as it stands, without the portfolio cap.
    result: gate.GateResult
    #: Whether the person may read its decisions and closes. If not, the next two are empty.
    on_record: bool
    closes: Sequence[tuple[date, Decimal]]
    reopened: Sequence[str]

    @property
    def id(self) -> UUID:
        return self.venture.pk

    @property
    def name(self) -> str:
        return self.venture.name

    @property
    def state(self) -> VentureState:
        return state_of(self.venture)

    @property
    def position(self) -> gate.Position:
        return self.result.inputs.position

    @property
    def whole_cash(self) -> Decimal | None:
        """As a page writes it, since cash that is rolled forward is not exact to the cent."""
        cash = self.position.cash
        return None if cash is None else cash.quantize(Decimal(1), ROUND_HALF_UP)

    @property
    def baseline_date(self) -> date | None:
        outlook = self.position.outlook
        return outlook.trend.as_of if outlook and outlook.trend else None

    @property
    def runway_months(self) -> Decimal | None:
        """None when the cash is unknown, or does not run out."""
        runway = self.result.figures.get("runway_months")
        return runway if isinstance(runway, Decimal) else None

    @property
    def runway_text(self) -> str:
        runway = "unknown" if self.position.cash is None else self.result.figures["runway_months"]
        return gate.show_actual("runway_months", runway, self.result.inputs.notation)

    @cached_property
    def chart(self) -> CashChart | None:
        return venture_chart(self.result.forecast, self.result.inputs.notation, self.closes)

    @property
    def tone(self) -> str:
        """green, yellow, red or grey. `status` is the word that stands beside it."""
        return self._reading[0]

    @property
    def status(self) -> str:
        return self._reading[1]

    @property
    def reasons(self) -> list[str]:
        return self._reading[2]

    @cached_property
    def _reading(self) -> tuple[str, str, list[str]]:
        if self.state in (VentureState.KILLED, VentureState.ARCHIVED):
            return "grey", str(self.state.label), []
        alarms = [f"“{title}” is reopened." for title in self.reopened]
        if self.state is VentureState.FLAGGED:
            alarms.append("It is flagged for kill review.")
        if reasons := self._comparisons(gate.Status.BREACH) + alarms:
            return "red", "Needs attention", reasons
        if reasons := self._comparisons(gate.Status.WAIVED):
            return "yellow", "On a waiver", reasons
        if self.baseline_date is None:
            return "yellow", "No baseline", []
        if self.position.outlook and self.position.outlook.stale:
            return "yellow", "Out of date", []
        if self._comparisons(gate.Status.OK):
            return "green", "Within its limits", []
        return "grey", "Not checked", ["It has no budget or runway limit."]

    def _comparisons(self, status: gate.Status) -> list[str]:
        # A finding's own sentence goes on to advise on an option, and there is none here.
        return [
            f"{gate.describe_comparison(finding, self.result.inputs.notation)}."
            for finding in self.result.findings
            if finding.status is status
        ]


def ventures_shown_to(user: User) -> QuerySet[Venture]:
    return with_state(access.ventures_to_read(user)).select_related("chairman__user")


def without_fresh_figures(ventures: QuerySet[Venture], today: date) -> dict[Venture, date | None]:
    """Those with no baseline or a stale one, each with its baseline's day."""
    baselines = Baseline.objects.filter(venture=OuterRef("pk")).order_by("-entry_number")
    dated = ventures.annotate(as_of=Subquery(baselines.values("as_of")[:1]))
    return {
        venture: venture.as_of
        for venture in dated
        if venture.as_of is None or today - venture.as_of > STALE_AFTER
    }


def health_of(
    ventures: Sequence[Venture], chairman: Chairman, portfolio: Portfolio, viewer: User
) -> list[VentureHealth]:
    """The ventures are one chairman's, from `ventures_shown_to`, and read before the portfolio."""
    limits = resolve_limits_of_each(chairman=chairman, ventures=ventures)
    waivers = for_gate_of_each(chairman, ventures)
    readable = access.ventures_on_record(viewer).filter(pk__in=limits)
    on_record = set(readable.values_list("pk", flat=True))
    closes = closed_cash(on_record)
    reopened = defaultdict(list)
    reviews = outcomes.reopened(chairman).filter(decision__venture__in=on_record)
    for venture_id, title in reviews.values_list("decision__venture", "decision__title"):
        reopened[venture_id].append(title)
    found = []
    for venture in ventures:
        pk = venture.pk
        own = {key: limit for key, limit in limits[pk].items() if is_on_the_venture(limit)}
        own.pop(gate.PORTFOLIO, None)
        standing = Standing(own, portfolio.positions[pk], chairman.notation, waivers[pk])
        result = gate.evaluate_position(standing.inputs)
        found.append(VentureHealth(venture, result, pk in on_record, closes[pk], reopened[pk]))
    return found
