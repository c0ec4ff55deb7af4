"""How much room a venture has under each limit that it can break by standing still."""

from dataclasses import dataclass, replace
from decimal import Decimal

from board.plans.venture_facts import VENTURE_FIGURES
from board.proposals.columns import GaugeBar, gauge_bar
from preferences import gate
from preferences.base.amounts import Notation
from preferences.store import Resolved

_CEILINGS = ("<", "<=")


@dataclass(frozen=True)
class LimitRoom:
    finding: gate.Finding
    inputs: gate.GateInput

    @property
    def notation(self) -> Notation:
        return self.inputs.notation

    @property
    def peaks_later(self) -> bool:
        """A cost is held against its limit at its highest, with what is yet to start."""
        position = self.inputs.position
        today = position.monthly_cost
        if self.finding.key == gate.PORTFOLIO:
            today += position.other_ventures_monthly_cost
        return self.finding.figure == "total_monthly_cost" and self.finding.actual != today

    @property
    def comparison(self) -> str:
        finding = self.finding
        if finding.actual is not None:
            return gate.describe_comparison(finding, self.notation)
        limit = gate.show(finding.figure, finding.limit, self.notation)
        return f"It must be {gate.OPERATORS[finding.op]} {limit}"

    @property
    def left(self) -> Decimal | None:
        """Below zero past the limit. None where the figure is unknown, stale or unlimited."""
        finding = self.finding
        if finding.status is gate.Status.UNKNOWN or not isinstance(finding.actual, Decimal):
            return None
        above: Decimal = finding.actual - finding.limit
        return -above if finding.op in _CEILINGS else above

    @property
    def text(self) -> str:
        finding = self.finding
        if finding.code is gate.FindingCode.STALE:
            return "The figures are too old to say"
        if finding.status is gate.Status.UNKNOWN:
            return "Not known until the cash is"
        if self.left is None:
            return "Cash does not run out"
        # An overdrawn venture's runway is below zero, but it lacks only the limit's months.
        is_runway = finding.figure == "runway_months"
        size = abs(max(self.left, -finding.limit) if is_runway else self.left)
        amount = gate.show_actual(finding.figure, size, self.notation)
        if finding.figure == "total_monthly_cost":
            amount += " a month"
        if finding.op in _CEILINGS:
            return f"{amount} {'left' if self.left >= 0 else 'over'}"
        return f"{amount} {'to spare' if self.left >= 0 else 'short'}"

    @property
    def bar(self) -> GaugeBar | None:
        return gauge_bar(self.finding, [self.finding], self.notation)


def is_on_the_venture(limit: Resolved) -> bool:
    """Whether it binds, and bounds a figure that the venture has with no option."""
    if limit.inferred:
        return False
    if kind := gate.LIMITS.get(limit.key):
        return kind.figure in VENTURE_FIGURES
    return limit.value["figure"] in VENTURE_FIGURES and limit.value["op"] in gate.ORDERINGS


def rooms_in(result: gate.GateResult) -> list[LimitRoom]:
    """`result` is what `gate.evaluate_position` gave for such limits."""
    return [LimitRoom(_as_known(finding, result), result.inputs) for finding in result.findings]


def _as_known(finding: gate.Finding, result: gate.GateResult) -> gate.Finding:
    """With no figures nothing is seen to burn, but that is no proof that the cash lasts."""
    if finding.figure != "runway_months" or result.inputs.position.cash is not None:
        return finding
    return replace(finding, status=gate.Status.UNKNOWN, code=gate.FindingCode.MISSING, actual=None)
