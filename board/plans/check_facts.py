"""Pure: a check's result in short sentences, for its card and for the board."""

from collections.abc import Iterator
from decimal import ROUND_DOWN, Decimal

from board.llm.interface import Fact
from board.plans import phrases
from board.plans.preview import totals
from preferences import gate
from preferences.base.amounts import Notation
from preferences.gate import Status, Verdict
from preferences.gate.limits import BUDGET, CASH, RUNWAY

_MOST_BREACHES = 5
_MOST_LINES = 4
_LONGEST_FINDING = 240


def plan_in_words(result: gate.GateResult) -> str:
    lines = result.inputs.lines
    shown = [phrases.line(line, result.inputs.notation) for line in lines[:_MOST_LINES]]
    return "; ".join(shown + ["and more"] * (len(lines) > _MOST_LINES))


def has_limits(result: gate.GateResult) -> bool:
    return any(not limit.inferred for limit in result.inputs.limits.values())


def verdict_in_words(result: gate.GateResult) -> str:
    if result.verdict is Verdict.INCOMPLETE:
        return "Incomplete" if has_limits(result) else "No limits to check"
    return {"pass": "Passes", "fail": "Fails", "kill": "Fails a kill limit"}[result.verdict]


def check_facts(result: gate.GateResult) -> tuple[Fact, ...]:
    """What the board is told."""
    plan = Fact("plan", f"The plan is {plan_in_words(result)}.")
    return (plan, Fact("verdict", _verdict(result)), *consequences(result, whose="the"))


def _verdict(result: gate.GateResult) -> str:
    if result.verdict is Verdict.PASS:
        return "The plan is within every hard limit."
    if result.verdict is not Verdict.INCOMPLETE:
        return "The plan fails the check."
    if has_limits(result):
        return "The plan breaks no limit that could be checked, but some could not be."
    return "No hard limit is set to check the plan against."


def consequences(result: gate.GateResult, *, whose: str) -> Iterator[Fact]:
    """`whose` stands before a limit's name: "your" for the chairman, and otherwise "the"."""
    notation = result.inputs.notation
    findings = {finding.key: finding for finding in result.findings}
    if (cash := findings.get(CASH)) and cash.code is gate.FindingCode.EXCESS_SAVING:
        yield Fact("unknown", cash.problem)
        return
    if (budget := findings.get(BUDGET)) and isinstance(budget.actual, Decimal):
        yield _budget(budget, whose, notation)
    yield from _cash(result, findings.get(RUNWAY), whose)

    others = [finding for key, finding in findings.items() if key not in (BUDGET, RUNWAY)]
    breaches = [finding for finding in others if finding.status is Status.BREACH]
    for finding in breaches[:_MOST_BREACHES]:
        yield Fact("breach", _breach(finding, whose, notation)[:_LONGEST_FINDING])
    if more := breaches[_MOST_BREACHES:]:
        yield Fact("breach", f"It also breaks {len(more)} more.")
    if unknown := [finding.label.lower() for finding in others if finding.status is Status.UNKNOWN]:
        names = ", ".join(unknown)[:_LONGEST_FINDING]
        yield Fact("unknown", f"Not checked, for want of a figure: {names}.")
    yield from _what_fits(result, whose)
    yield from _left_each_month(result)
    yield from _payback(result, whose)


def _budget(finding: gate.Finding, whose: str, notation: Notation) -> Fact:
    assert isinstance(finding.actual, Decimal)
    cost = f"Monthly cost would be {phrases.money(finding.actual, notation)}"
    budget = f"{whose} budget of {phrases.money(finding.limit, notation)}"
    if finding.actual <= finding.limit:
        return Fact("limit", f"{cost}, within {budget}.")
    over = (
        f"{cost}, which is {phrases.money(finding.actual - finding.limit, notation)} over {budget}."
    )
    return _with_status(over, finding)


def _cash(result: gate.GateResult, finding: gate.Finding | None, whose: str) -> Iterator[Fact]:
    notation = result.inputs.notation
    forecast = result.forecast
    if forecast is None:
        yield Fact("unknown", "Cash is not known, so nothing can be said of the runway.")
        return

    span = forecast.runway_months
    if isinstance(span, Decimal):
        text = f"Cash would run out {phrases.runway(span, forecast.runs_out_on, notation)}."
    elif forecast.lowest_cash < forecast.cash_today:
        lowest = phrases.money(forecast.lowest_cash, notation)
        text = f"Cash would not run out. At its lowest it would be {lowest}."
    else:
        text = "Cash would not run out."
    if finding is None:
        yield Fact("runway", text)
    elif finding.status is Status.UNKNOWN:
        yield Fact("unknown", f"{text} The figures behind that are old, so it is not a pass.")
    else:
        least = f"{whose} runway limit of {phrases.months(finding.limit, notation)}"
        if isinstance(span, Decimal) and span < finding.limit:
            yield _with_status(f"{text} That is short of {least}.", finding)
        else:
            yield Fact(
                "runway", f"{text} That meets {least}." if isinstance(span, Decimal) else text
            )

    downside = forecast.downside
    if isinstance(downside.runway_months, Decimal) and downside.runway_months != span:
        when = phrases.runway(downside.runway_months, downside.runs_out_on, notation)
        yield Fact("downside", f"With no growth and no new sales, cash would run out {when}.")


def _with_status(text: str, finding: gate.Finding) -> Fact:
    """For a figure that is outside its limit, which does not always count against the plan."""
    excuse = {
        Status.NO_WORSE: "That is so already, and the plan makes it no worse.",
        Status.WAIVED: "That limit is waived for now.",
        Status.ADVISORY: "That limit is only a suggestion.",
    }.get(finding.status)
    return Fact("limit", f"{text} {excuse}") if excuse else Fact("breach", text)


def _breach(finding: gate.Finding, whose: str, notation: Notation) -> str:
    if not isinstance(finding.actual, Decimal):
        return finding.sentence
    if finding.key == CASH:
        return f"It needs {phrases.money(-finding.actual, notation)} more cash than there is."
    limit = gate.show(finding.figure, finding.limit, notation)
    if finding.figure == "drawdown_pct":
        share = gate.show(finding.figure, round(finding.actual, 0), notation)
        return f"It would use up {share} of the cash within a year, and {whose} limit is {limit}."
    if finding.figure == "one_off_cost":
        cost = phrases.money(finding.actual, notation)
        return f"The one-off cost of {cost} is over {whose} limit of {limit}."
    return finding.sentence


def _what_fits(result: gate.GateResult, whose: str) -> Iterator[Fact]:
    """Only where cutting one and the same cost mends every breach."""
    fixes = [finding.fix for finding in result.findings if finding.status is Status.BREACH]
    figures = {fix.figure if fix else None for fix in fixes}
    if len(result.inputs.lines) != 1 or figures not in ({"monthly_cost"}, {"one_off_cost"}):
        return
    figure = str(figures.pop())
    cost = getattr(result.inputs.lines[0], figure) + min(fix.change for fix in fixes if fix)
    if most := max(cost.quantize(Decimal(1), ROUND_DOWN), gate.ZERO):
        amount = phrases.money(most, result.inputs.notation)
        period = " a month" if figure == "monthly_cost" else ""
        yield Fact("room", f"The most that fits {whose} limits is {amount}{period}.")


def _left_each_month(result: gate.GateResult) -> Iterator[Fact]:
    """What a plan that breaks no limit leaves. With dates, growth, a season or a commitment
    still to come, there is no single answer."""
    position = result.inputs.position
    if position.outlook and position.outlook.future:
        return
    lines = result.inputs.lines
    is_dated = any(line.starts_on or line.ends_on or line.ramp_months for line in lines)
    if is_dated or not position.monthly_cost or result.verdict in (Verdict.FAIL, Verdict.KILL):
        return
    sums = totals(lines)
    before = position.monthly_revenue - position.monthly_cost
    after = before + sums["monthly_revenue"] - sums["monthly_cost"]
    if after and after != before:
        amount = phrases.money(abs(after), result.inputs.notation)
        way = f"have {amount} a month left" if after > 0 else f"lose {amount} a month"
        yield Fact("left", f"With this plan, the venture as a whole would {way}.")


def _payback(result: gate.GateResult, whose: str) -> Iterator[Fact]:
    notation = result.inputs.notation
    sums = totals(result.inputs.lines)
    cost = sums["monthly_cost"]
    gain = sums["monthly_revenue"] - cost
    outlay = sums["one_off_cost"] - sums["cash_in"]
    none_given = (
        "You have given no sales figure." if whose == "your" else "No sales figure is given."
    )
    if sums["cash_in"] and not sums["monthly_revenue"]:
        return
    lines = result.inputs.lines
    spans = {(it.starts_on, it.ends_on) for it in lines if it.monthly_cost or it.monthly_revenue}
    if len(spans) > 1 and (gain > 0 or sums["monthly_revenue"]):
        return  # Amounts that run at different times add up to no one month's gain.
    runs_on = len({it.starts_on for it in lines}) == 1 and not any(
        it.ends_on or it.ramp_months for it in lines
    )
    if gain > 0 and outlay > 0 and runs_on:
        back = phrases.months(outlay / gain + Decimal("0.0999"), notation)
        text = f"It gains {phrases.money(gain, notation)} a month, and pays back in {back}."
    elif gain > 0:
        text = f"It gains {phrases.money(gain, notation)} a month."
    elif sums["monthly_revenue"] and gain < 0:
        text = f"It loses {phrases.money(-gain, notation)} a month."
    elif cost > 0 and gain < 0:
        sales = phrases.money(cost, notation)
        text = f"To pay for itself it needs {sales} a month in new sales. {none_given}"
    elif outlay > 0 and not cost:
        sales = phrases.money(outlay / 12, notation)
        text = f"To pay back in a year it must bring in {sales} a month. {none_given}"
    else:
        return
    yield Fact("payback", text)
