import json
from datetime import date
from decimal import Decimal

import pytest

from preferences.base.amounts import Notation
from preferences.gate import (
    FigureError,
    FindingCode,
    GateInput,
    Limit,
    OptionInput,
    Position,
    Waiver,
    evaluate,
    rule_error,
)

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"
RUNWAY = "finance.min_runway_months"
LTV_CAC = "finance.min_ltv_cac"


def gate(figures, limits, **rest):
    limits = {key: v if isinstance(v, Limit) else Limit(v) for key, v in limits.items()}
    return evaluate(GateInput(figures, limits, **rest))


@pytest.mark.parametrize(
    ("key", "limit", "at_limit", "past_limit", "verdict"),
    [
        (DRAWDOWN, 15, {"drawdown_pct": 15}, {"drawdown_pct": 15.01}, "kill"),
        (BUDGET, 0, {"monthly_cost": 0}, {"monthly_cost": 0.01}, "fail"),
        ("budget.max_one_off", 9, {"one_off_cost": 9}, {"one_off_cost": 10}, "fail"),
        ("vendor.approved", ["AWS"], {"vendors": ["aws"]}, {"vendors": ["AWS", "X"]}, "fail"),
        ("vendor.approved", [], {"vendors": []}, {"vendors": ["AWS"]}, "fail"),
        (
            RUNWAY,
            6,
            {"cash": 70, "one_off_cost": 10, "monthly_cost": 15, "monthly_revenue": 5},
            {"cash": 70, "one_off_cost": 11, "monthly_cost": 10},
            "fail",
        ),
        (
            "finance.min_gross_margin_pct",
            40,
            {"gross_margin_pct": 40},
            {"gross_margin_pct": -5},
            "fail",
        ),
        (
            "finance.max_breakeven_months",
            9,
            {"breakeven_months": 9},
            {"breakeven_months": 10},
            "fail",
        ),
        (LTV_CAC, 3, {"ltv": 0.3, "cac": 0.1}, {"ltv": 299.99, "cac": 100}, "fail"),
        ("portfolio.max_monthly", 5, {"monthly_cost": 5}, {"monthly_cost": 6}, "fail"),
    ],
)
def test_each_limit_passes_at_its_value_and_never_on_a_missing_figure(
    key, limit, at_limit, past_limit, verdict
):
    assert gate(at_limit, {key: limit}).verdict == "pass"
    assert gate(past_limit, {key: limit}).verdict == verdict
    assert gate({}, {key: limit}).verdict == "incomplete"


def test_the_position_counts_and_the_sentence_says_what_to_change():
    result = gate({"monthly_cost": 2500}, {BUDGET: 5000}, position=Position(None, Decimal(4000)))

    (finding,) = result.findings
    assert (finding.actual, finding.needed) == (6500, -1500)
    assert finding.sentence == (
        "Total monthly cost is $6,500, but must be at most $5,000: cut the monthly cost by 1,500."
    )


def test_money_adds_up_as_decimals():
    position = Position(monthly_cost=Decimal("0.1"))

    assert gate({"monthly_cost": 0.2}, {BUDGET: 0.3}, position=position).verdict == "pass"


def test_spending_more_than_the_cash_fails_with_no_limit_and_the_baseline_wins():
    figures = {"one_off_cost": 60000, "cash": 10**6}

    result = gate(figures, {}, position=Position(Decimal(40000)))

    assert (result.verdict, result.primary_key) == ("fail", "cash")
    assert result.findings[0].needed == 20000


def test_runway_is_unlimited_when_nothing_burns():
    result = gate({"monthly_cost": 5, "monthly_revenue": 5}, {RUNWAY: 12})

    assert (result.verdict, result.figures["runway_months"]) == ("pass", "unlimited")


@pytest.mark.parametrize(
    ("directive", "technology", "status"),
    [
        ("Python, Postgres; no PHP", "postgres", "ok"),
        ("Python and Pandas.", "Pandas", "ok"),
        ("Python, Postgres; no PHP", "php", "breach"),
        ("no PHP, never Perl", "Perl", "breach"),
        ("Python, Postgres; no PHP", "Go", "unknown"),
        ("no PHP and Perl", "Perl", "unknown"),
        ("not PHP\nPerl", "Perl", "ok"),
        ("We would rather avoid PHP", "PHP", "unknown"),
    ],
)
def test_the_stack_directive(directive, technology, status):
    result = gate({"technologies": [technology]}, {"tech.stack_directive": directive})

    assert result.findings[0].status == status


@pytest.mark.parametrize(
    ("op", "limit", "good", "bad"),
    [
        ("<", 5, 4, 5),
        (">", 5, 6, 5),
        ("==", True, True, False),
        ("in", ["EU", "UK"], "eu", "US"),
        ("not_in", [1, 2], 3, 2.0),
    ],
)
def test_custom_rules(op, limit, good, bad):
    rule = {"figure": "x", "op": op, "limit": limit, "on_breach": "kill"}

    assert rule_error(rule) is None
    assert gate({"x": good}, {"rules.x": rule}).verdict == "pass"
    assert gate({"x": bad}, {"rules.x": rule}).verdict == "kill"
    assert gate({"x": bad}, {"rules.x": rule | {"enabled": False}}).findings == ()


@pytest.mark.parametrize(
    "change",
    [{"op": "~"}, {"op": []}, {"limit": "5"}, {"op": "in"}, {"on_breach": "warn"}, {"enable": 0}],
)
def test_a_malformed_rule_is_described(change):
    assert rule_error({"figure": "x", "op": "<=", "limit": 5} | change)


@pytest.mark.parametrize(
    "figures",
    [
        {"drawdown_pct": 101},
        {"drawdown_pct": True},
        {"monthly_cost": "5"},
        {"monthly_cost": float("nan")},
        {"one_off_cost": -1},
        {"cac": 0},
        {"vendors": "AWS"},
        {"runway_months": 12},
        {"note": "a\x00b"},
        {"note": {}},
        {"staff": "5"},
    ],
)
def test_an_invalid_figure_is_an_error_that_names_it(figures):
    with pytest.raises(FigureError, match=next(iter(figures))):
        gate(figures, {"rules.staff": {"figure": "staff", "op": "not_in", "limit": [5]}})


def test_only_a_missing_figure_of_some_limits_can_be_not_applicable():
    limits = {DRAWDOWN: 15, BUDGET: 5, LTV_CAC: 3}

    result = gate({"drawdown_pct": 20}, limits, not_applicable=list(limits))

    assert [f.status for f in result.findings] == ["breach", "unknown", "not_applicable"]
    assert result.risks == [DRAWDOWN, BUDGET]


def test_missing_revenue_counts_as_zero_but_a_missing_one_off_cost_is_unknown():
    earns = {"figure": "monthly_revenue", "op": ">=", "limit": 10}

    result = gate({"monthly_cost": 1, "cash": 100}, {RUNWAY: 6, "rules.earns": earns})

    assert [finding.status for finding in result.findings] == ["unknown", "breach"]
    assert result.findings[0].sentence == "Not checked: give the one-off cost."


def test_an_inferred_limit_does_not_count():
    result = gate({"drawdown_pct": 20}, {DRAWDOWN: Limit(15, inferred=True)})

    assert (result.verdict, result.findings[0].status) == ("incomplete", "advisory")


def test_a_waiver_lifts_a_breach_but_not_a_missing_figure():
    waivers = [Waiver(DRAWDOWN, "1", "A trial", date(2030, 1, 1))]

    assert gate({"drawdown_pct": 20}, {DRAWDOWN: 15}, waivers=waivers).verdict == "pass"
    assert gate({}, {DRAWDOWN: 15}, waivers=waivers).verdict == "incomplete"


def test_stored_inputs_give_the_same_result():
    result = gate(
        {"drawdown_pct": 20.5, "monthly_cost": 1, "vendors": ["A"], "code": "5", "legal": True},
        {DRAWDOWN: Limit(15, "venture"), BUDGET: Limit(0, inferred=True), LTV_CAC: 3},
        position=Position(Decimal("10.50"), Decimal(1), Decimal(2), Decimal(3)),
        not_applicable=[LTV_CAC],
        waivers=[Waiver(DRAWDOWN, "1", "A trial", date(2030, 1, 1))],
        notation=Notation("EUR", "comma"),
    )
    stored = json.loads(json.dumps([result.inputs.stored(), result.inputs.snapshot()]))

    assert evaluate(GateInput.restore(*stored)).as_json() == result.as_json()


def test_a_finding_carries_the_code_and_values_of_its_sentence():
    limits = {"vendor.approved": Limit(["AWS"]), "finance.min_ltv_cac": Limit(3)}
    waiver = Waiver("vendor.approved", "1", "A trial", date(2030, 1, 31))
    inputs = GateInput({"vendors": ["AWS", "Acme: Cloud"], "ltv": 900}, limits, waivers=[waiver])

    vendors, ratio = evaluate(inputs).findings

    assert (vendors.code, vendors.names) == (FindingCode.VENDORS_UNLISTED, ("Acme: Cloud",))
    assert vendors.waived_until == waiver.ends_on
    assert vendors.sentence == "Not an approved vendor: Acme: Cloud. Waived until 2030-01-31."
    assert (ratio.code, ratio.op, ratio.names) == (FindingCode.MISSING, ">=", ("cac",))


def test_another_option_leaves_nothing_of_the_first_in_the_inputs():
    limits = {"vendor.approved": Limit(["AWS"])}
    first = GateInput({"monthly_cost": 5}, limits, not_applicable=["vendor.approved"])
    option = OptionInput({"one_off_cost": 7})

    second = first.with_option(option)

    assert second == GateInput({"one_off_cost": 7}, limits)
    assert second.option == option
