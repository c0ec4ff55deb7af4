import re
from dataclasses import replace
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from preferences.base.amounts import Notation, find_amounts
from preferences.gate import FIGURES, LIMITS, GateInput, Limit, Position, evaluate

BY_LABEL = {figure.label.lower(): name for name, figure in FIGURES.items()}


def amounts(least, most):
    return st.integers(least * 1000, most * 1000).map(lambda n: Decimal(n) / 1000)


options = st.builds(
    GateInput,
    figures=st.fixed_dictionaries(
        {
            "monthly_cost": amounts(-500, 9000),
            "monthly_revenue": amounts(-500, 3000),
            "one_off_cost": amounts(0, 9000),
            "cash": amounts(-500, 20000),
            "drawdown_pct": amounts(0, 100),
            "gross_margin_pct": amounts(-50, 100),
            "breakeven_months": amounts(0, 200),
            "ltv": amounts(0, 900),
            "cac": amounts(1, 300),
        }
    ),
    limits=st.fixed_dictionaries(
        {key: amounts(0, 100).map(Limit) for key, k in LIMITS.items() if k.op in ("<=", ">=")}
    ),
    position=st.builds(Position, st.none(), amounts(0, 900), amounts(0, 900), amounts(0, 900)),
    notation=st.sampled_from([Notation(), Notation("EUR", "comma")]),
)


def status_after(inputs, key, figure, change):
    figures = {**inputs.figures, figure: inputs.figures[figure] + change}
    findings = evaluate(replace(inputs, figures=figures)).findings
    return next((f.status for f in findings if f.key == key), "ok")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(options)
def test_doing_what_a_sentence_advises_passes_and_a_cent_less_does_not(inputs):
    for finding in evaluate(inputs).findings:
        if finding.status != "breach":
            continue
        if not finding.fix.possible:
            saving = next(find_amounts(finding.sentence.partition("another")[2], inputs.notation))
            cut = inputs.figures["monthly_cost"] + saving.readings[0]
            assert status_after(inputs, finding.key, "monthly_cost", -cut) == "ok"
            continue
        verb, label, size = re.search(r": (cut|raise) the (.+) by (.+)", finding.sentence).groups()
        (amount,) = next(find_amounts(size, inputs.notation)).readings
        sign = -1 if verb == "cut" else 1
        less = max(amount - Decimal("0.01"), Decimal(0))

        assert finding.actual + finding.needed == finding.limit
        assert status_after(inputs, finding.key, BY_LABEL[label], sign * amount) == "ok"
        assert status_after(inputs, finding.key, BY_LABEL[label], sign * less) == "breach"


BUDGET, RUNWAY = {"budget.max_monthly_usd": Limit(5000)}, {"finance.min_runway_months": Limit(6)}


def first_finding(figures, limits, **position):
    amounts = {name: Decimal(value) for name, value in position.items()}
    return evaluate(GateInput(figures, limits, Position(**amounts))).findings[0].as_json()


def test_advised_money_has_both_its_decimals():
    sentence = first_finding({"monthly_cost": 6810.1}, BUDGET)["sentence"]

    assert sentence.endswith("cut the monthly cost by 1,810.10.")


def test_no_cut_is_advised_that_is_larger_than_the_options_cost():
    finding = first_finding({"monthly_cost": 1500}, BUDGET, monthly_cost=8000)

    assert (finding["needed"], finding["fix"]) == (-4500, None)
    assert finding["sentence"].endswith("another $3,000 a month must be saved.")


def test_overspent_cash_is_no_negative_runway_and_the_one_off_cost_is_cut():
    figures = {"monthly_cost": 0, "one_off_cost": 12_000}

    finding = first_finding(figures, RUNWAY, cash=10_000, monthly_cost=1000)

    assert finding["sentence"] == (
        "Runway is used up, but must be at least 6 months: cut the one-off cost by 8,000."
    )
