"""A studio on 31 December 2026: 620,000 in cash, a cost of 88,000 and revenue of 30,000."""

from datetime import date
from decimal import Decimal

import pytest

from preferences.forecast import BookedBaseline, Books, Trend, loan
from preferences.gate import BUDGET, RUNWAY, GateInput, Limit, Position, evaluate

NEW_YEARS_EVE = date(2026, 12, 31)
NOTHING = {"monthly_cost": 0, "one_off_cost": 0}
HIRE = {"monthly_cost": 14_000}
DATED_HIRES = [HIRE | {"starts_on": "2027-03-01"}, HIRE | {"starts_on": "2027-06-01"}]
LOAN = {"cash_in": 150_000, "monthly_cost": 4840, "ends_on": "2029-12-31"}
CONTRACT = {
    "monthly_revenue": 12_000,
    "starts_on": "2027-01-01",
    "ends_on": "2027-06-30",
    "ramp_months": 3,
}


def studio(figures=None, *, growth=0, today=NEW_YEARS_EVE, limits=None, **option):
    trend = Trend(NEW_YEARS_EVE, Decimal(88_000), Decimal(30_000), revenue_growth_pct=growth)
    *amounts, outlook = Books(BookedBaseline(Decimal(620_000), trend)).on(today)
    limits = {key: Limit(value) for key, value in (limits or {RUNWAY: 9}).items()}
    return evaluate(GateInput(figures or {}, limits, Position(*amounts, outlook=outlook), **option))


@pytest.mark.parametrize(
    ("case", "runway"),
    [
        ({"figures": NOTHING}, "10.69"),
        ({"growth": 7, "schedule": [HIRE, HIRE]}, "8.35"),
        ({"growth": 7, "figures": NOTHING | {"monthly_cost": 28_000}}, "8.35"),
        ({"growth": 7, "schedule": DATED_HIRES}, "10.03"),
        ({"schedule": [LOAN]}, "12.25"),
        ({"schedule": [CONTRACT]}, "11.72"),
        ({"today": date(2027, 2, 28), "figures": NOTHING | {"monthly_cost": 5000}}, "8.00"),
    ],
)
def test_the_runway(case, runway):
    result = studio(**case)

    assert f"{result.figures['runway_months']:.2f}" == runway
    assert result.forecast.runway_months == result.figures["runway_months"]


def test_growth_turns_the_cash_round_and_the_downside_has_none():
    result = studio(NOTHING, growth=7)

    forecast = result.forecast
    assert (result.figures["runway_months"], forecast.runs_out_on) == ("unlimited", None)
    assert (round(forecast.lowest_cash), forecast.lowest_on) == (106_642, date(2028, 3, 31))
    assert f"{forecast.downside.runway_months:.2f}" == "10.69"
    assert forecast.downside.runs_out_on == date(2027, 11, 21)


def test_cash_rolls_forward_to_today():
    forecast = studio(NOTHING | {"monthly_cost": 5000}, today=date(2027, 2, 28)).forecast

    assert (forecast.cash_today, forecast.runs_out_on) == (504_000, date(2027, 11, 1))
    assert forecast.drawdown_pct == Decimal("11.91")  # 60,000 of 504,000, rounded up.


def test_the_months_of_a_contract_beside_those_without_it():
    result = studio(schedule=[CONTRACT])

    months = result.as_json()["forecast"]["months"]
    assert (len(months), months[0]["month"], months[-1]["month"]) == (24, "2027-01", "2028-12")
    assert [month["revenue"] // 1000 for month in months[:7]] == [34, 38, 42, 42, 42, 42, 30]
    assert (months[5]["cash"], result.forecast_without.months[5].cash) == (332_000, 272_000)
    assert f"{result.forecast.downside.runway_months:.2f}" == "10.69"


def test_the_budget_reads_the_highest_rate_and_cash_after_the_last_one_off():
    fit_out = {"starts_on": "2027-03-01", "one_off_cost": 4000}
    stand_in = {"monthly_cost": 9000, "ends_on": "2027-02-28"}

    figures = studio(schedule=[*DATED_HIRES, fit_out, stand_in], limits={BUDGET: 1}).figures

    assert (figures["monthly_cost"], figures["total_monthly_cost"]) == (37_000, 116_000)
    assert figures["cash_after"] == 620_000 - 2 * 67_000 - 4000


@pytest.mark.parametrize(("rate", "repayment"), [(10, "4840.08"), (0, "4166.67")])
def test_a_loan_is_repaid_in_equal_amounts(rate, repayment):
    line = loan(
        amount=Decimal(150_000), yearly_rate_pct=Decimal(rate), term_months=36, today=NEW_YEARS_EVE
    )

    assert (line.monthly_cost, line.cash_in) == (Decimal(repayment), 150_000)
    assert line.ends_on == date(2029, 12, 31)
    terms = {"amount": 150_000, "yearly_rate_pct": rate, "term_months": 36}
    assert studio(schedule=[{"loan": terms}]).inputs.lines == (line,)
