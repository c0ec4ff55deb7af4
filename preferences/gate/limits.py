"""The built-in limits, in the order in which findings are given."""

from collections.abc import Mapping
from dataclasses import dataclass

from preferences.base.amounts import Unit

RULE_PREFIX = "rules."
CASH = "cash"  # The key of the one finding that needs no limit.
BUDGET = "budget.max_monthly_usd"
RUNWAY = "finance.min_runway_months"
STACK = "tech.stack_directive"
VENDORS = "vendor.approved"
PORTFOLIO = "portfolio.max_monthly"


@dataclass(frozen=True, slots=True)
class LimitKind:
    key: str
    label: str
    figure: str
    op: str
    kills: bool = False
    always_applies: bool = False  # Nobody may mark it as not applicable.
    unit: Unit | None = None  # Of a rule on a figure of the chairman's own.


LIMITS: Mapping[str, LimitKind] = {
    kind.key: kind
    for kind in (
        LimitKind("risk.max_drawdown_pct", "Maximum drawdown", "drawdown_pct", "<=", kills=True),
        LimitKind(BUDGET, "Monthly budget", "total_monthly_cost", "<=", always_applies=True),
        LimitKind(
            "budget.max_one_off", "Largest one-off cost", "one_off_cost", "<=", always_applies=True
        ),
        LimitKind(STACK, "Technology stack", "technologies", "follows"),
        LimitKind(VENDORS, "Approved vendors", "vendors", "in"),
        LimitKind(RUNWAY, "Minimum runway", "runway_months", ">=", always_applies=True),
        LimitKind("finance.min_gross_margin_pct", "Minimum gross margin", "gross_margin_pct", ">="),
        LimitKind(
            "finance.max_breakeven_months", "Longest time to break even", "breakeven_months", "<="
        ),
        LimitKind(
            "finance.min_ltv_cac", "Minimum lifetime value to acquisition cost", "ltv_cac", ">="
        ),
        LimitKind(
            PORTFOLIO, "Portfolio monthly cap", "total_monthly_cost", "<=", always_applies=True
        ),
    )
}


def is_limit(key: str) -> bool:
    return key in LIMITS or key.startswith(RULE_PREFIX)


def limit_label(key: str) -> str:
    if key in LIMITS:
        return LIMITS[key].label
    if key == CASH:
        return "Cash in the bank"
    return f"Rule: {key.removeprefix(RULE_PREFIX).replace('_', ' ')}"
