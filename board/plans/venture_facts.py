"""Pure: how a venture stands today, in short sentences. This is the board's brief.

Each kind of sentence comes at most a few times and names nothing that a person wrote, so the
brief's size does not depend on how many limits, vendors or commitments there are.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from board.llm.interface import Fact
from board.plans import phrases
from preferences import gate
from preferences.base.amounts import Notation, Unit, format_amount
from preferences.base.days import long_day
from preferences.forecast import Forecast, Outlook, Trend
from preferences.forecast.moments import day_of
from preferences.gate.limits import BUDGET, PORTFOLIO, RUNWAY

_SOON = timedelta(days=183)
_MOST_COMMITMENTS = 4
_MOST_RULES = 3
#: The other figures are an option's own, so all of a limit on them is left.
VENTURE_FIGURES = ("total_monthly_cost", "runway_months", "cash", "cash_after")


def date_fact(today: date, notation: Notation) -> Fact:
    return Fact("date", f"Today is {long_day(today)}. Amounts are in {notation.currency}.")


def venture_facts(now: gate.GateResult) -> Iterator[Fact]:
    """`now` is what `gate.evaluate_position` gave, with whatever this person may not see hidden."""
    position = now.inputs.position
    notation = now.inputs.notation
    outlook = position.outlook
    assert outlook is not None
    yield date_fact(outlook.today, notation)
    if now.forecast is None or outlook.trend is None:
        yield Fact("unknown", "The venture's cash, costs and revenue are not known.")
    else:
        yield Fact(
            "cash", f"Cash in the bank is {phrases.money(now.forecast.cash_today, notation)}."
        )
        yield _flow(position, notation)
        yield from _trend(outlook.trend, notation)
        yield from _runway(now.forecast, notation)
    yield from _commitments(outlook, notation)
    yield from _room(now)
    yield from _room_under_rules(now)
    if outlook.trend:
        yield _age(outlook, outlook.trend)


def venture_in_a_line(name: str, now: gate.GateResult) -> Fact:
    notation = now.inputs.notation
    if now.forecast is None:
        return Fact("cash", f"{name}: its cash is not known.")
    cash = phrases.money(now.forecast.cash_today, notation)
    runway = next(_runway(now.forecast, notation)).text
    return Fact("cash", f"{name} has {cash}. {_flow(now.inputs.position, notation).text} {runway}")


def _flow(position: gate.Position, notation: Notation) -> Fact:
    cost = phrases.money(position.monthly_cost, notation)
    revenue = phrases.money(position.monthly_revenue, notation)
    gain = position.monthly_revenue - position.monthly_cost
    net = f"{'gains' if gain > 0 else 'loses'} {phrases.money(abs(gain), notation)} a month"
    ending = net if gain else "breaks even"
    return Fact("cash", f"Costs are {cost} a month and revenue is {revenue}, so it {ending}.")


def _trend(trend: Trend, notation: Notation) -> Iterator[Fact]:
    for subject, growth in (
        ("Revenue is", trend.revenue_growth_pct),
        ("Costs are", trend.cost_growth_pct),
    ):
        if growth:
            rate = format_amount(abs(growth), notation, Unit.PERCENT, places=1)
            yield Fact(
                "trend", f"{subject} {'growing' if growth > 0 else 'falling'} {rate} a month."
            )
    if season := trend.revenue_by_month:
        low, high = (
            f"{phrases.money(amount, notation)} in {date(2000, season.index(amount) + 1, 1):%B}"
            for amount in (min(season), max(season))
        )
        yield Fact("trend", f"Revenue is seasonal, from {low} to {high}.")


def _runway(forecast: Forecast, notation: Notation) -> Iterator[Fact]:
    span = forecast.runway_months
    if isinstance(span, Decimal):
        when = phrases.runway(span, forecast.runs_out_on, notation)
        yield Fact("runway", f"As things stand, cash runs out {when}.")
    else:
        yield Fact("runway", "As things stand, cash does not run out.")
    downside = forecast.downside
    if isinstance(downside.runway_months, Decimal) and downside.runway_months != span:
        when = phrases.runway(downside.runway_months, downside.runs_out_on, notation)
        yield Fact("downside", f"If revenue does not grow, it runs out {when}.")


def _commitments(outlook: Outlook, notation: Notation) -> Iterator[Fact]:
    for change in outlook.changes[:_MOST_COMMITMENTS]:
        when = day_of(change.at)
        ways = (
            (change.cost, "costs rise by {} a month", "costs fall by {} a month"),
            (change.revenue, "revenue rises by {} a month", "revenue falls by {} a month"),
            (change.paid, "{} is paid", "{} is paid back"),
            (change.received, "{} comes in", "{} goes back"),
        )
        moves = [
            (up if amount > 0 else down).format(phrases.money(abs(amount), notation))
            for amount, up, down in ways
            if amount
        ]
        if moves and when - outlook.today <= _SOON:
            yield Fact("commitment", f"As already decided, on {long_day(when)} {', '.join(moves)}.")


def _room(now: gate.GateResult) -> Iterator[Fact]:
    notation = now.inputs.notation
    names = {BUDGET: "monthly budget", PORTFOLIO: "monthly cap on all ventures together"}
    for finding in now.findings:
        if finding.status is gate.Status.ADVISORY or not isinstance(finding.actual, Decimal):
            continue
        if finding.key in names:
            room = finding.limit - finding.actual
            amount = phrases.money(abs(room), notation)
            state = (
                f"has {amount} a month left" if room >= 0 else f"is already exceeded by {amount}"
            )
            limit = phrases.money(finding.limit, notation)
            yield Fact("limit", f"The {names[finding.key]} of {limit} {state}.")
        elif finding.key == RUNWAY:
            room = finding.actual - finding.limit
            spare = f"is met, with {phrases.months(room, notation)} to spare"
            limit = phrases.months(finding.limit, notation)
            yield Fact(
                "limit", f"The runway limit of {limit} {spare if room >= 0 else 'is not met'}."
            )


def _room_under_rules(now: gate.GateResult) -> Iterator[Fact]:
    """Those that are not met come first."""
    notation = now.inputs.notation
    rules = [
        finding
        for finding in now.findings
        if finding.key.startswith(gate.RULE_PREFIX)
        and finding.figure in VENTURE_FIGURES
        and finding.op in gate.ORDERINGS
        and finding.status not in (gate.Status.ADVISORY, gate.Status.UNKNOWN)
        and isinstance(finding.actual, Decimal)
    ]
    for rule in sorted(rules, key=lambda rule: rule.status is gate.Status.OK)[:_MOST_RULES]:
        show = phrases.months if rule.figure == "runway_months" else phrases.money
        state = "is not met"
        if rule.status is gate.Status.OK:
            state = f"is met, with {show(abs(rule.actual - rule.limit), notation)} to spare"
        figure = gate.figure_label(rule.figure).lower()
        bound = f"{gate.OPERATORS[rule.op]} {show(rule.limit, notation)}"
        yield Fact("limit", f"The rule that {figure} must be {bound} {state}.")


def _age(outlook: Outlook, trend: Trend) -> Fact:
    if trend.as_of == outlook.today:
        return Fact("date", "These figures are from today.")
    text = f"These figures are rolled forward from {long_day(trend.as_of)}"
    if outlook.stale:
        return Fact("unknown", f"{text}, which is too long ago to trust them.")
    return Fact("date", f"{text}.")
