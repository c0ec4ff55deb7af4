from datetime import date, timedelta
from decimal import Decimal

import pytest

from preferences.forecast import Line, Outlook
from preferences.gate import (
    BUDGET,
    RUNWAY,
    FigureError,
    GateInput,
    Limit,
    OptionInput,
    Position,
    evaluate,
    evaluate_position,
)
from tests.preferences.forecast.test_worked_cases import HIRE, LOAN, NEW_YEARS_EVE, NOTHING, studio

DRAWDOWN = "risk.max_drawdown_pct"
TIGHT = {BUDGET: 80_000, RUNWAY: 14}


def statuses(result):
    return [finding.status for finding in result.findings]


def test_a_cut_that_is_not_yet_enough_passes_and_says_what_is_still_to_go():
    result = studio(NOTHING | {"monthly_cost": -5000}, limits=TIGHT)

    assert (result.verdict, result.risks, statuses(result)) == ("pass", [], ["no_worse"] * 2)
    assert result.findings[0].sentence.endswith("no worse: $3,000 a month still to go.")
    assert result.findings[1].sentence.endswith("no worse: 2.31 months still to go.")
    assert statuses(evaluate_position(result.inputs)) == ["breach"] * 2


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ([{"monthly_cost": 1}], ["breach", "breach"]),
        ([LOAN], ["breach", "no_worse"]),
        ([{"one_off_cost": 1}], ["no_worse", "breach"]),
        ([HIRE | {"starts_on": "2028-01-01"}], ["breach", "breach"]),  # After the cash is gone.
        ([{"monthly_cost": -1, "starts_on": "2027-05-01"}], ["no_worse", "no_worse"]),
    ],
)
def test_only_what_makes_a_limit_worse_is_a_breach(schedule, expected):
    assert statuses(studio(schedule=schedule, limits=TIGHT)) == expected


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ({"monthly_cost": -10}, ["no_worse", "no_worse"]),
        ({"monthly_cost": 100}, ["breach", "no_worse"]),  # Its runway is a less negative number.
        ({"one_off_cost": 1}, ["breach", "breach"]),
    ],
)
def test_an_overdrawn_venture(option, expected):
    position = Position(Decimal(-1000), Decimal(100), outlook=Outlook(NEW_YEARS_EVE))

    assert statuses(evaluate(GateInput(NOTHING | option, {RUNWAY: Limit(6)}, position))) == expected


def test_inputs_with_no_calendar_keep_the_first_format_and_its_rules():
    inputs = GateInput({"monthly_cost": -1}, {BUDGET: Limit(5)}, Position(None, Decimal(10)))

    assert (inputs.stored()["format"], evaluate(inputs).verdict) == (1, "fail")
    with pytest.raises(FigureError, match="what day it is"):
        evaluate(inputs.with_option(OptionInput({}, schedule=[HIRE])))


def test_no_money_means_zeros_and_that_empty_figures_do_not_apply():
    limits = TIGHT | {DRAWDOWN: 10, "vendor.approved": ["AWS"]}

    result = studio(no_money=True, limits=limits)

    assert (result.verdict, result.figures["monthly_cost"]) == ("pass", 0)
    assert statuses(result) == ["not_applicable", "no_worse", "not_applicable", "no_worse"]
    assert studio({"vendors": ["Acme"]}, no_money=True, limits=limits).verdict == "fail"


@pytest.mark.parametrize(("days", "status"), [(90, "ok"), (91, "unknown")])
def test_an_old_baseline_cannot_pass_a_runway(days, status):
    today = NEW_YEARS_EVE + timedelta(days)

    (finding,) = studio(NOTHING, today=today, limits={RUNWAY: 3}).findings

    assert (finding.status, "Close the month" in finding.sentence) == (status, days > 90)
    assert studio(NOTHING | HIRE, today=today, limits={RUNWAY: 7}).verdict == "fail"


def test_a_later_start_is_advised_beside_the_cut():
    (finding,) = studio(NOTHING | {"monthly_cost": 28_000}, growth=7).findings

    assert finding.fix.figure == "monthly_cost"
    # Nine months on, 212,493 would be left, which pays the hires for 7.59 of them.
    assert finding.later_start.starts_on == date(2027, 2, 13)
    assert finding.sentence.endswith("Or start 44 days later, on 13 February 2027.")


@pytest.mark.parametrize(("typed", "understated"), [(25, None), (24.99, 30)])
def test_a_typed_drawdown_counts_but_one_far_under_the_computed_is_named(typed, understated):
    figures = {"monthly_cost": 0, "one_off_cost": 186_000, "drawdown_pct": typed}

    (finding,) = studio(figures, limits={DRAWDOWN: 26}).findings

    assert (finding.status, finding.as_json().get("understated")) == ("ok", understated)
    assert ("understated" in finding.sentence) == bool(understated)


def test_other_figures_keep_a_schedules_dates_and_shares():
    june = date(2027, 6, 1)
    lines = [Line(monthly_cost=Decimal(100)), Line(starts_on=june, monthly_cost=Decimal(300))]

    changed = OptionInput({}, schedule=lines).with_figures({"monthly_cost": Decimal(600), "ltv": 1})

    assert [(line.starts_on, line.monthly_cost) for line in changed.schedule] == [
        (None, 150),
        (june, 450),
    ]
    assert changed.figures == {"ltv": 1}


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"figures": {"monthly_cost": 0}, "schedule": [HIRE]}, "comes from the schedule"),
        ({"figures": HIRE, "no_money": True}, "must be 0 or left out"),
        ({"schedule": [HIRE], "no_money": True}, "cannot go with no_money"),
        ({"schedule": [HIRE] * 25}, "at most 24 lines"),
        ({"schedule": [HIRE, {"start": "2027-01-01"}]}, "Line 2 .* no field “start”"),
        ({"schedule": [{"starts_on": "1/3/27"}]}, "starts_on must be a date"),
        ({"schedule": [{"starts_on": "2127-03-01"}]}, "within ten years"),
        ({"schedule": [{"ends_on": "2026-06-30"}]}, "ends_on has passed"),
        ({"schedule": [{"starts_on": "2027-03-02", "ends_on": "2027-03-01"}]}, "not be before"),
        ({"schedule": [{"cash_in": -1}]}, "cash_in must be 0 or more"),
        ({"schedule": [{"monthly_cost": True}]}, "must be a number"),
        ({"schedule": [{"ramp_months": 1.5}]}, "whole number"),
        ({"schedule": [{"loan": {"amount": 5}}]}, "must have an amount"),
        ({"schedule": [HIRE | {"loan": {}}]}, "cannot go with a loan"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_cause(option, message):
    with pytest.raises(FigureError, match=message):
        studio(**option)


@pytest.mark.parametrize("limits", [TIGHT, {"budget.max_one_off": 1000}])
@pytest.mark.parametrize(
    "option",
    [
        {"figures": NOTHING | {"monthly_cost": -90_000}},
        {"schedule": [{"monthly_cost": -90_000, "starts_on": "2027-05-01"}]},
        {"schedule": [{"monthly_cost": -90_000, "ends_on": "2027-02-28"}, {"one_off_cost": 5}]},
    ],
)
def test_a_saving_of_more_than_the_venture_spends_does_not_pass(option, limits):
    result = studio(**option, limits=limits)

    assert (result.verdict, result.forecast) == ("incomplete", None)
    assert {finding.sentence for finding in result.findings if finding.key in result.risks} == {
        "Not checked: this saves $2,000 a month more than the venture spends."
    }
    assert not {"total_monthly_cost", "runway_months"} & result.figures.keys()


def test_a_venture_can_save_all_that_it_spends():
    assert studio(NOTHING | {"monthly_cost": -88_000}, limits=TIGHT).verdict == "pass"


def test_a_stored_saving_of_format_2_keeps_its_verdict():
    inputs = studio(NOTHING | {"monthly_cost": -90_000}, limits=TIGHT).inputs
    stored = inputs.stored() | {"format": 2}

    restored = GateInput.restore(stored, inputs.snapshot())

    assert restored.stored() == stored
    assert evaluate(restored).verdict == "pass"
    assert evaluate(restored).figures["total_monthly_cost"] == -2000
    assert evaluate(GateInput.restore(inputs.stored(), inputs.snapshot())).verdict == "incomplete"
