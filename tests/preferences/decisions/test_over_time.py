"""A position on a moved clock. The studio burns 58,000 a month from 31 December 2026."""

from datetime import UTC, date, datetime, time

import pytest
from django.utils import timezone

from preferences import checks, decisions
from preferences.audit.exceptions import find_exceptions
from preferences.audit.replay import Replay
from preferences.audit.search import Filters
from preferences.errors import Conflict, Refused
from preferences.gate import BUDGET, PORTFOLIO, RUNWAY
from preferences.ledger.verify import verify_database
from preferences.models import Actor, Commitment
from preferences.outcomes.services import record_outcome
from preferences.ventures import positions
from preferences.ventures import services as ventures

HIRE = {"monthly_cost": 4000, "one_off_cost": 10_000}
HIRES = [{"monthly_cost": 14_000, "starts_on": day} for day in ("2027-03-01", "2027-06-01")]


class Studio:
    def __init__(self, venture, monkeypatch):
        self.venture = venture
        self.by = Actor(venture.chairman.user)
        self.monkeypatch = monkeypatch

    def on(self, month, day, year=2027):
        """Moves the clock, and gives the cash, the monthly cost and the monthly revenue."""
        now = datetime.combine(date(year, month, day), time(12), UTC)
        self.monkeypatch.setattr(timezone, "now", lambda: now)
        position = positions.position_of(self.venture)
        return position.cash, position.monthly_cost, position.monthly_revenue

    def baseline(self, cash, **rest):
        return positions.set_baseline(venture=self.venture, cash=cash, by=self.by, **rest)

    def end(self, decision, **rest):
        positions.end_commitment(decision=decision, by=self.by, **rest)


@pytest.fixture
def studio(venture, monkeypatch):
    studio = Studio(venture, monkeypatch)
    studio.on(12, 31, 2026)
    studio.baseline(620_000, monthly_cost=88_000, monthly_revenue=30_000)
    yield studio
    assert verify_database([venture.chairman]).faults == []


def status(decision):
    return Commitment.objects.get(decision=decision).closed_as or "open"


def test_lines_start_and_end_by_themselves(studio, decide):
    contract = {"monthly_revenue": 12_000, "ends_on": "2027-03-31", "ramp_months": 2}
    decide({}, schedule=[HIRES[0] | {"one_off_cost": 1000}, contract])

    assert studio.on(1, 31) == (568_000, 88_000, 36_000)
    assert studio.on(2, 28) == (522_000, 88_000, 42_000)
    assert studio.on(3, 31) == (461_000, 102_000, 30_000)


def test_a_baseline_of_last_month_does_not_swallow_this_months_approvals(studio, decide):
    hires = decide({}, schedule=[{"monthly_cost": 1000}, HIRES[0]])
    studio.on(2, 14)
    recent = decide(HIRE)

    studio.baseline(560_000, monthly_cost=89_000, as_of=date(2027, 1, 31))

    assert (status(hires), status(recent)) == ("open", "open")
    assert studio.on(2, 28) == (560_000 - 59_000 - 12_000, 93_000, 30_000)
    assert studio.on(3, 1)[1] == 107_000


def test_a_baseline_dated_earlier_gives_back_what_began_after_it(studio, decide):
    studio.on(2, 14)
    hire = decide(HIRE)
    studio.baseline(500_000)
    assert status(hire) == "absorbed"

    studio.baseline(560_000, as_of=date(2027, 1, 31))

    assert (status(hire), studio.on(2, 28)) == ("open", (490_000, 92_000, 30_000))


@pytest.mark.parametrize(("revenue", "afterwards"), [(None, 30_000), (43_000, 31_000), (5, 0)])
def test_an_absorbed_line_still_ends(studio, decide, revenue, afterwards):
    contract = decide({}, schedule=[{"monthly_revenue": 12_000, "ends_on": "2027-02-28"}])
    studio.on(1, 31)
    studio.baseline(574_000, monthly_revenue=revenue)
    assert (status(contract), studio.on(2, 27)[2]) == ("absorbed", revenue or 42_000)

    studio.on(3, 5)
    studio.baseline(500_000, monthly_revenue=revenue, as_of=date(2027, 2, 28))

    assert studio.on(3, 31) == (412_000 + afterwards, 88_000, afterwards)


def test_growth_and_season_stay_until_they_are_replaced(studio):
    studio.baseline(1, revenue_growth_pct=10, cost_growth_pct=-50)
    studio.on(2, 10)
    studio.baseline(1)
    assert studio.on(3, 1)[1:] == (11_000, 39_930)

    studio.baseline(1, revenue_by_month=range(1, 13), cost_growth_pct=0)
    studio.baseline(1)
    assert studio.on(7, 1)[1:] == (11_000, 7)

    studio.baseline(1, monthly_revenue=50)
    assert studio.on(9, 1)[2] == 50


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cost_growth_pct": 51}, "between -50 and 50"),
        ({"revenue_by_month": [1] * 11}, "twelve amounts"),
        ({"revenue_by_month": [1] * 12, "revenue_growth_pct": 1}, "cannot go with"),
    ],
)
def test_a_bad_trend_is_refused(studio, fields, message):
    with pytest.raises(Refused, match=message):
        studio.baseline(1, **fields)


@pytest.mark.parametrize(("spent", "cash"), [(True, 490_000), (False, 500_000)])
def test_ending_stops_the_monthly_amounts_and_what_has_not_begun(studio, decide, spent, cash):
    hire = decide({}, schedule=[HIRE, {"one_off_cost": 777, "starts_on": "2027-02-10"}])
    studio.on(1, 31)

    studio.end(hire, spent=spent)

    assert studio.on(2, 28) == (cash, 88_000, 30_000)


def test_an_absorbed_commitment_can_be_ended_as_spent(studio, decide):
    hire = decide(HIRE)
    studio.baseline(610_000)

    with pytest.raises(Conflict, match="absorbed"):
        studio.end(hire)
    studio.end(hire, spent=True)

    assert studio.on(1, 31) == (552_000, 88_000, 30_000)
    studio.baseline(552_000, monthly_cost=88_000)
    assert studio.on(2, 28) == (494_000, 88_000, 30_000)


@pytest.mark.parametrize("meanwhile", ["nothing", "absorbed", "ended"])
def test_a_correction_does_not_pay_twice(studio, decide, meanwhile):
    first = decide(HIRE)
    assert studio.on(1, 31) == (548_000, 92_000, 30_000)
    if meanwhile == "absorbed":
        studio.baseline(548_000, monthly_cost=92_000)
    elif meanwhile == "ended":
        studio.end(first, spent=True)

    second = decide({"monthly_cost": 4500, "one_off_cost": 12_000}, supersedes=first)

    assert second.figures["cash_after"] == 546_000
    assert studio.on(2, 28) == (483_500, 92_500, 30_000)
    decide({"monthly_cost": 0, "one_off_cost": 12_000}, supersedes=second)
    assert studio.on(3, 31) == (425_500, 88_000, 30_000)


def test_a_correction_on_the_same_day_replaces_the_one_off_cost(studio, decide):
    decide({"one_off_cost": 10_000}, supersedes=decide({"one_off_cost": 100_000}))

    assert studio.on(12, 31, 2026)[0] == 610_000


def test_the_portfolio_cap_sees_a_hire_that_another_venture_has_coming(studio, limit, decide):
    decide({}, schedule=HIRES)
    limit(PORTFOLIO, 120_000)
    van = ventures.create_venture(by=studio.by, name="Van")
    standing = checks.standing(chairman=van.chairman, venture=van)

    assert standing.check({"monthly_cost": 5000}).findings[0].actual == 121_000
    brief = [{"monthly_cost": 5000, "ends_on": "2027-05-31"}]
    assert standing.check({}, schedule=brief).verdict == "pass"


def test_every_forecast_takes_the_same_queries(studio, decide, django_assert_num_queries):
    others = [ventures.create_venture(by=studio.by, name=name) for name in "AB"]
    decide({}, schedule=HIRES)

    with django_assert_num_queries(3):
        portfolio = positions.portfolio_of(studio.venture.chairman)
        forecasts = [portfolio.forecast(venture) for venture in (studio.venture, *others)]

    assert (forecasts[0].months[5].cost, forecasts[1:]) == (116_000, [None, None])


def test_a_dated_decision_through_the_api_and_replay(studio, api, chairman, limit):
    limit(RUNWAY, 9)
    ada = api(chairman.user)
    path = f"/ventures/{studio.venture.pk}"
    ada.post(f"{path}/baseline", {"cash": 620_000, "revenue_growth_pct": 7})
    option = {"venture_id": str(studio.venture.pk), "schedule": HIRES}

    result = ada.post("/gate/evaluate", option).json()
    made = ada.post("/decisions", option | {"title": "Hires", "decision": "proceed"}).json()

    assert (result["verdict"], round(result["figures"]["runway_months"], 2)) == ("pass", 10.03)
    assert made["forecast"] == result["forecast"]
    assert ada.get(f"{path}/forecast").json()["forecast"]["months"] == result["forecast"]["months"]
    assert ada.get(f"{path}/position").json()["commitments"][0]["schedule"] == made["schedule"]
    both = option | {"figures": {"monthly_cost": 1}}
    assert ada.post("/gate/evaluate", both).status_code == 422

    studio.on(9, 1)
    again = decisions.derive_again(chairman.decisions.get())
    assert (again.verdict, again.inputs.version()) == ("pass", made["gate_version"])
    assert [flip.now for flip in Replay(chairman=chairman, changes={RUNWAY: 11})] == ["fail"]


def test_sensible_decisions_are_no_exceptions_and_an_understated_one_is(studio, limit, decide):
    limit(BUDGET, 80_000)
    limit("risk.max_drawdown_pct", 20)
    decide({"monthly_cost": -1000, "drawdown_pct": 0})
    decide({}, no_money=True)
    decide({"monthly_cost": 9000}, decision="decline")
    hidden = decide({"monthly_cost": 0, "one_off_cost": 310_000, "drawdown_pct": 10})

    (flagged,) = find_exceptions(studio.by.user, Filters())

    assert (flagged.decision, [why.ground for why in flagged.reasons]) == (hidden, ["understated"])
    assert studio.on(12, 31, 2026)[1] == 87_000


def test_actual_figures_are_held_against_a_dated_plan_and_a_breach_it_knew(studio, limit, decide):
    limit(BUDGET, 80_000)
    cut = decide({}, schedule=[{"monthly_cost": -1000, "starts_on": "2027-02-01"}])

    def crossed(**actuals):
        outcome = record_outcome(decision=cut, result="not_met", actuals=actuals, by=studio.by)
        return [crossing["key"] for crossing in outcome.crossed]

    assert crossed(total_monthly_cost=87_000) == []
    assert crossed(monthly_cost=500) == [BUDGET]
