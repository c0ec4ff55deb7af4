"""How each venture stands today, and what they cost together."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from uuid import UUID

from django.db.models import OuterRef, Subquery

from preferences import gate
from preferences.checks import Standing
from preferences.limits import limits_in_force, resolve_limits
from preferences.models import Baseline, Chairman, Venture
from preferences.outcomes import services as outcomes
from preferences.state.ventures import VentureState, state_of, with_state
from preferences.ventures import positions
from preferences.waivers.services import for_gate

STALE_AFTER = timedelta(days=90)
# The limits that a venture can break by standing still. The others need an option to read.
_STANDING_LIMITS = ("budget.max_monthly_usd", "finance.min_runway_months")


@dataclass(frozen=True)
class VentureHealth:
    id: UUID
    name: str
    #: green, yellow, red or grey, and the word that stands beside it.
    tone: str
    status: str
    reasons: list[str]
    position: gate.Position
    #: None when the cash is unknown, or revenue covers the costs.
    runway_months: Decimal | None
    runway_text: str
    baseline_date: date | None
    stale: bool
    state: VentureState


@dataclass(frozen=True)
class Spend:
    monthly_cost: Decimal
    cap: Decimal | None

    @property
    def left(self) -> Decimal | None:
        return None if self.cap is None else self.cap - self.monthly_cost

    @property
    def over(self) -> Decimal:
        return max(-(self.left or gate.ZERO), gate.ZERO)


def spend_of(chairman: Chairman, portfolio: positions.Portfolio) -> Spend:
    values = {limit.key: limit.value for limit in limits_in_force(chairman=chairman)}
    return Spend(portfolio.monthly_cost, gate.to_decimal(values.get(gate.PORTFOLIO)))


def health_of(chairman: Chairman, portfolio: positions.Portfolio) -> list[VentureHealth]:
    baseline = Baseline.objects.filter(venture=OuterRef("pk")).order_by("-entry_number")
    current = chairman.ventures.filter(archived_at=None, pk__in=portfolio.positions)
    ventures = with_state(current).annotate(baseline_date=Subquery(baseline.values("as_of")[:1]))
    reopened = list(outcomes.reopened(chairman))
    found = []
    for venture in ventures:
        alarms = [
            f"“{review.decision}” is reopened."
            for review in reopened
            if review.decision.venture_id == venture.pk
        ]
        if state_of(venture) is VentureState.FLAGGED:
            alarms.append("It is flagged for kill review.")
        found.append(_health(venture, portfolio, venture.baseline_date, alarms))
    return found


def _health(
    venture: Venture, portfolio: positions.Portfolio, as_of: date | None, alarms: list[str]
) -> VentureHealth:
    chairman = venture.chairman
    position = portfolio.position(venture)
    limits = resolve_limits(chairman=chairman, venture=venture)
    limits = {key: limit for key, limit in limits.items() if key in _STANDING_LIMITS}
    standing = Standing(limits, position, chairman.notation, for_gate(venture))
    result = gate.evaluate_position(standing.inputs)

    def reasons_for(status: gate.Status) -> list[str]:
        # A finding's own sentence goes on to advise on an option, and there is none here.
        found = (finding for finding in result.findings if finding.status is status)
        return [f"{gate.describe_comparison(finding, chairman.notation)}." for finding in found]

    killed = venture.pk in portfolio.killed
    stale = as_of is not None and chairman.today() - as_of > STALE_AFTER
    if killed:
        tone = "grey"
        status = "Killed"
        reasons = []
    elif reasons := reasons_for(gate.Status.BREACH) + alarms:
        tone = "red"
        status = "Needs attention"
    elif reasons := reasons_for(gate.Status.WAIVED):
        tone = "yellow"
        status = "On a waiver"
    elif as_of is None or stale:
        tone = "yellow"
        status = "Out of date" if stale else "No baseline"
    elif reasons_for(gate.Status.OK):
        tone = "green"
        status = "Within its limits"
    else:
        tone = "grey"
        status = "Not checked"
        reasons = ["It has no budget or runway limit."]
    runway = None if position.cash is None else result.figures["runway_months"]
    return VentureHealth(
        id=venture.pk,
        name=venture.name,
        tone=tone,
        status=status,
        reasons=reasons,
        position=position,
        runway_months=runway if isinstance(runway, Decimal) else None,
        runway_text=gate.show_actual(
            "runway_months", "unknown" if runway is None else runway, chairman.notation
        ),
        baseline_date=as_of,
        stale=stale,
        state=state_of(venture),
    )
