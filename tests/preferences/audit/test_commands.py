import io
import json

import pytest
from django.core.management import CommandError, call_command


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def test_the_record_is_read_from_the_command_line(record, auditor, tmp_path):
    flipped = run("preferences", "replay", "budget.max_monthly_usd=500", "--user", "aude")
    assert flipped.endswith("1 of 3 verdicts would flip.\n")
    listed = json.loads(run("audit", "exceptions", "--ground", "waived", "--json"))
    assert [each["title"] for each in listed] == ["A second shop"]
    assert "$5,000" in run("audit", "preferences", "2999-01-01", "--venture", "Bakery")
    run("decisions", "export", tmp_path / "found.json", "--overridden", "--user", "aude")
    found = json.loads((tmp_path / "found.json").read_text())["decisions"]
    assert [each["title"] for each in found] == ["A van"]
    with pytest.raises(CommandError, match="cannot be written"):
        run("audit", "export", tmp_path)


def test_a_waiver_is_granted_ended_and_reviewed(record, venture):
    terms = ("--until", "2999-01-01", "--reason", "The launch")
    assert "until 2999-01-01" in run("waivers", "grant", "budget.max_one_off", *terms)
    run("waivers", "end", venture.waivers.get(key="budget.max_monthly_usd").pk)
    assert "A second shop" in run("waivers", "reviews")
    run("waivers", "keep", record[1].pk, "--reason", "It pays")
    assert run("waivers", "reviews") == "Nothing to review.\n"
    assert [each["in_force"] for each in json.loads(run("waivers", "list", "--json"))] == [
        True,
        False,
    ]
