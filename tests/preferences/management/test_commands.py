import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.server import boardroom, new_data_folder

BUDGET = "budget.max_monthly_usd"


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return json.loads(output.getvalue()) if "--json" in arguments else output.getvalue()


@pytest.mark.parametrize(
    ("key", "typed", "stored"),
    [
        (BUDGET, "$5,000", 5000),
        ("risk.max_drawdown_pct", "12,5%", 12.5),
        ("vendor.approved", "AWS, Stripe", ["AWS", "Stripe"]),
        ("vendor.approved", "[]", []),
        ("gate.auto_proceed", "no", False),
        ("my.key", '{"a": 1}', {"a": 1}),
        ("my.key", "some words", "some words"),
    ],
)
def test_values_are_typed_as_people_write_them(api, chairman, key, typed, stored):
    run("preferences", "set", key, typed)

    listed = run("preferences", "list", "--json")
    assert listed == api(chairman.user).get("/preferences").json()
    assert listed[key]["value"] == stored


def test_scopes_history_and_revert(venture):
    run("preferences", "set", BUDGET, "5k")
    said = run("preferences", "--venture", "bakery", "set", BUDGET, "0")

    assert said == "Monthly budget is now $0 for Bakery.\n"
    assert run("preferences", "get", BUDGET, "--venture", "Bakery").startswith("$0  venture")
    assert "not set -> $5,000" in run("preferences", "history")
    run("preferences", "revert", run("preferences", "history", "--json")[0]["id"])
    assert run("preferences", "get", BUDGET, "--venture", "Bakery", "--json")["scope"] == "global"
    run("preferences", "delete", BUDGET)
    with pytest.raises(CommandError, match="is not set"):
        run("preferences", "get", BUDGET)
    assert "Did you mean" in run("preferences", "set", "budget.max_monthly", "1")
    assert BUDGET in run("preferences", "keys")


def test_from_a_venture_to_an_ended_commitment(chairman):
    run("ventures", "settings", "--currency", "EUR", "--number-format", "comma")
    run("ventures", "create", "Van")
    run("ventures", "baseline", "--cash", "60.000 €")
    run("preferences", "set", BUDGET, "5.000")

    made = run("decisions", "record", "proceed", "Driver", "--json", "monthly_cost=4k")

    assert "4.000 € a month" in run("ventures", "position")
    with pytest.raises(SystemExit, match="3"):
        run("decisions", "check", "monthly_cost=3k")
    with pytest.raises(CommandError, match="not in EUR"):
        run("decisions", "check", "monthly_cost=$3")
    run("decisions", "end", made["id"])
    assert "Verdict: pass" in run("decisions", "check", "monthly_cost=3k", "--venture", "Van")
    assert "Driver" in run("decisions", "list")
    assert run("decisions", "show", made["id"], "--json")["commitment"] == "ended"
    assert "kill: Stop" in run("decisions", "record", "kill", "Stop")
    run("ventures", "archive")
    assert "archived" in run("ventures", "list")


@pytest.mark.slow
def test_a_mistake_on_a_new_data_folder_is_one_line(tmp_path):
    done = boardroom("preferences", "set", BUDGET, "lots", env=new_data_folder(tmp_path))

    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith(f"Monthly budget ({BUDGET}): “lots” is not a number.\n")
    assert done.stderr.count("\n") == 1


def test_a_schedule_and_a_loan_are_typed_as_lines(venture):
    run("ventures", "baseline", "--cash", "90k", "--monthly-cost", "5k", "--cost-growth", "1%")
    again = ("ventures", "baseline", "--cash", "90k")
    assert run(*again, "--json")["monthly_cost"] == 5000
    assert run(*again, "--monthly-cost", "0", "--json")["monthly_cost"] == 0
    loan = ["--line", "label=Bank", "amount=150k", "yearly_rate_pct=10%", "term_months=36"]
    year = venture.chairman.today().year + 1
    hire = ["--line", "monthly_cost=14k", f"starts_on=1 March {year}"]

    made = run("decisions", "record", "proceed", "Grow", *loan, *hire, "--json")

    assert [line["monthly_cost"] for line in made["schedule"]] == [4840.08, 14_000]
    assert made["schedule"][1]["starts_on"] == f"{year}-03-01"
    assert made["forecast"]["runs_out_on"] in run("ventures", "forecast")
    run("decisions", "end", made["id"], "--spent")
    assert run("ventures", "forecast", "--json")["forecast"]["cash_today"] == 240_000
    assert run("decisions", "record", "decline", "No", "--no-money", "--json")["no_money"]
    with pytest.raises(CommandError, match=r"starts_on.*two dates"):
        run("decisions", "check", "--line", "starts_on=03/01/2027")
