"""The changes that a page offers beside a finding."""

from decimal import ROUND_UP, Decimal

from preferences import gate
from preferences.base.numbers import CENT

DRAWDOWN = "drawdown_pct"


def fixes_for(finding: gate.Finding) -> list[gate.Fix]:
    """Each makes it pass. More cash is left out, as it is no change to the option."""
    fixes = dict.fromkeys((finding.fix, finding.later_start))
    return [fix for fix in fixes if fix and fix.possible and fix.figure != "cash"]


def drawdown_to_offer(result: gate.GateResult, finding: gate.Finding) -> Decimal | None:
    """The computed drawdown, where a limit reads it and none is given, or one far too low."""
    if finding.figure != DRAWDOWN or "monthly_cost" not in result.figures:
        return None
    is_missing = finding.status is gate.Status.UNKNOWN
    if not (is_missing or finding.understated is not None) or result.forecast is None:
        return None
    return result.forecast.drawdown_pct.quantize(CENT, ROUND_UP).normalize() + 0
