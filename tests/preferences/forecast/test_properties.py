import json
import random
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from preferences import gate
from preferences.forecast import BookedBaseline, BookedCommitment, Books, Line, Outlook, Trend
from preferences.gate import BUDGET, PORTFOLIO, RUNWAY, GateInput, Limit, Position, evaluate
from tests.preferences.forecast.simulation import simulate

pytestmark = pytest.mark.slow

CENT = 0.011


class Case:
    """A venture and an option, drawn from a seed."""

    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        as_of = date(2027, 12, 31) - timedelta(draw.choice([0, draw.randrange(400)]))
        self.today = as_of + timedelta(draw.choice([0, draw.randrange(80)]))
        self.cash = self.amount(100_000, 900_000)
        self.trend = Trend(as_of, self.amount(20_000, 90_000), self.amount(0, 60_000))
        if draw.random() < 0.3:
            season = tuple(self.amount(0, 90_000) for _ in range(12))
            self.trend = replace(self.trend, revenue_by_month=season)
        elif draw.random() < 0.7:
            growth = {
                "revenue_growth_pct": self.amount(-5, 9),
                "cost_growth_pct": self.amount(-1, 2),
            }
            self.trend = replace(self.trend, **growth)
        agreed = [as_of + timedelta(draw.randint(0, (self.today - as_of).days)) for _ in range(3)]
        self.committed = [(self.line(day), day) for day in agreed[: draw.randrange(4)]]
        self.option = [self.line(self.today) for _ in range(draw.randint(1, 3))]

    def amount(self, least, most):
        return Decimal(self.random.randint(least * 100, most * 100)) / 100

    def maybe(self, value, otherwise=None):
        return value if self.random.random() < 0.5 else otherwise

    def line(self, agreed_on):
        starts_on = self.maybe(agreed_on + timedelta(self.random.choice([-3, 0, 1, 30, 45, 200])))
        first = max(starts_on or agreed_on, agreed_on)
        return Line(
            starts_on=starts_on,
            ends_on=self.maybe(first + timedelta(self.random.randrange(1, 500))),
            monthly_cost=self.amount(-5000, 30_000),
            monthly_revenue=self.maybe(self.amount(0, 20_000), Decimal(0)),
            one_off_cost=self.maybe(self.amount(0, 150_000), Decimal(0)),
            cash_in=self.maybe(self.maybe(self.amount(0, 200_000), Decimal(0)), Decimal(0)),
            ramp_months=self.maybe(self.random.randint(1, 8)),
        )

    def inputs(self, limits):
        commitments = tuple(BookedCommitment((line,), day) for line, day in self.committed)
        *amounts, outlook = Books(BookedBaseline(self.cash, self.trend), commitments).on(self.today)
        limits = {key: Limit(value) for key, value in limits.items()}
        return GateInput({}, limits, Position(*amounts, outlook=outlook), schedule=self.option)

    def simulated(self):
        last = self.today + timedelta(770)
        return simulate(self.cash, self.trend, self.committed, self.option, self.today, last)


@pytest.mark.parametrize("seed", range(60))
def test_the_forecast_agrees_with_a_simulation_of_each_day(seed):
    case = Case(seed)
    cash_today, cash_now, days = case.simulated()

    result = evaluate(case.inputs({}))

    forecast = result.forecast
    assert float(forecast.cash_today) == pytest.approx(cash_today, abs=CENT)
    for month in forecast.months:
        within = [day for day in days if day.day.replace(day=1) == month.month]
        simulated = [
            sum(day.cost * day.share for day in within),
            sum(day.revenue * day.share for day in within),
            within[-1].closing,
        ]
        shown = [float(amount) for amount in (month.cost, month.revenue, month.cash)]
        assert shown == pytest.approx(simulated, abs=2 * CENT)

    short = next((day for day in days if min(day.opening, day.closing) < 0), None)
    if cash_now < 0:
        assert (forecast.runs_out_on, forecast.runway_months <= 0) == (case.today, True)
    elif short:
        part = short.opening / (short.cost - short.revenue) if short.opening > 0 else 0
        assert forecast.runs_out_on == short.day
        assert float(forecast.runway_months) == pytest.approx(short.months_before + part, abs=1e-4)
    else:
        assert (forecast.runs_out_on or date.max) > days[-1].day

    turns = [(cash_now, case.today)]
    for day in (day for day in days if day.months_before < 24 - 1e-9):
        part = min(24 - day.months_before, day.share)
        turns += [(day.opening, day.day), (day.opening + (day.revenue - day.cost) * part, day.day)]
    assert float(forecast.lowest_cash) == pytest.approx(min(turns)[0], abs=2 * CENT)
    assert forecast.lowest_on == min(turns)[1]


@pytest.mark.parametrize("seed", range(60, 90))
def test_the_highest_cost_and_the_drawdown_agree_with_it_too(seed):
    case = Case(seed)
    case.trend = replace(case.trend, cost_growth_pct=Decimal(0))
    cash_today, _, days = case.simulated()
    first = min(line.first_day(case.today) for line in case.option)
    last = max(line.ends_on or date.max for line in case.option)
    _, own_now, own = simulate(0, Trend(case.today), [], case.option, case.today, days[-1].day)
    own = [day for day in own if day.day >= first]
    turns = [0, own_now]
    for day in own:
        if (left := 12 - (day.months_before - own[0].months_before)) > 1e-9:
            turns += [day.opening, day.opening + (day.revenue - day.cost) * min(left, day.share)]

    result = evaluate(case.inputs({}))

    highest = max(day.cost for day in days if first <= day.day <= last)
    assert float(result.figures["total_monthly_cost"]) == pytest.approx(highest)
    drawdown = min(-min(turns) / max(cash_today, 1e-9) * 100, 100)
    assert float(result.forecast.drawdown_pct) == pytest.approx(drawdown, abs=CENT)


def status_of(inputs, key):
    return next((found.status for found in evaluate(inputs).findings if found.key == key), "ok")


def test_each_advised_fix_passes_and_a_day_or_a_cent_less_does_not():
    advised = set()
    for seed in range(400):
        case = Case(seed)
        cap = case.trend.monthly_cost + case.amount(10_000, 50_000)
        limits = {RUNWAY: case.amount(3, 14), BUDGET: cap, PORTFOLIO: cap + 1}
        inputs = case.inputs(limits | {"budget.max_one_off": 100_000})
        if seed % 3 == 0:
            plain = {name: getattr(case.option[0], name) for name in gate.SUMMED}
            inputs = inputs.with_option(gate.OptionInput(plain))
        for finding in evaluate(inputs).findings:
            for fix in (finding.fix, finding.later_start):
                if not (fix and fix.possible) or fix.figure == "cash":
                    continue
                advised.add((finding.key, fix.figure))
                fixed = inputs.with_option(fix.applied_to(inputs))
                assert status_of(fixed, finding.key) == "ok", (seed, finding.sentence)
                step = -1 if fix.starts_on else Decimal("0.01")
                nearly = replace(fix, change=fix.change + step).applied_to(inputs)
                assert status_of(inputs.with_option(nearly), finding.key) != "ok", seed

    assert advised >= {
        *((RUNWAY, figure) for figure in ("monthly_cost", "one_off_cost", "starts_on")),
        *((key, figure) for key in (BUDGET, PORTFOLIO) for figure in ("monthly_cost", "starts_on")),
        ("budget.max_one_off", "one_off_cost"),
        ("cash", "one_off_cost"),
    }


def test_with_nothing_dated_every_figure_is_the_first_releases():
    case = Case(0)
    for _ in range(300):
        cash, cost, revenue = case.amount(-900, 9000), case.amount(0, 900), case.amount(0, 900)
        # A saving of more than the venture spends is the one case that has been corrected.
        amounts = max(case.amount(-500, 900), -cost), case.amount(-100, 900), case.amount(0, 3000)
        own = dict(zip(gate.SUMMED, amounts, strict=True))
        position = Position(cash, cost, revenue, outlook=Outlook(case.today, Trend(case.today)))
        cash_after = cash - own["one_off_cost"]
        burn = cost + own["monthly_cost"] - revenue - own["monthly_revenue"]
        runway = (cash_after / burn).quantize(Decimal("1e-12"), "ROUND_FLOOR")
        released = own | {
            "cash": cash,
            "cash_after": cash_after,
            "total_monthly_cost": cost + own["monthly_cost"],
            "runway_months": runway if burn > 0 else "unlimited",
        }

        assert evaluate(GateInput(own, {}, position)).figures == released
        assert evaluate(GateInput({}, {}, position, schedule=[own])).figures == released


def test_stored_inputs_give_the_same_result_and_version():
    for seed in range(20):
        result = evaluate(Case(seed).inputs({RUNWAY: 9, BUDGET: 80_000}))
        stored = json.loads(json.dumps([result.inputs.stored(), result.inputs.snapshot()]))

        assert evaluate(GateInput.restore(*stored)).as_json() == result.as_json()
