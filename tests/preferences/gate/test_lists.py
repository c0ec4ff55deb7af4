"""One reading of a list, in every field that takes one."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from preferences import checks, gate
from preferences.base.amounts import Notation
from preferences.editing.editors import editor_for

RULE = "rules.sanctions"


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Russia,Iran", ["Russia", "Iran"]),
        (" Russia ; Iran,\r\nCuba,", ["Russia", "Iran", "Cuba"]),
        ("Russia, Iran, and Cuba", ["Russia", "Iran", "Cuba"]),
        ("Russia、Iran，Cuba", ["Russia", "Iran", "Cuba"]),
        ("Stripe, Inc., AWS", ["Stripe, Inc.", "AWS"]),
        ('"Smith, Jones & Co", AWS', ["Smith, Jones & Co", "AWS"]),
        ("$1,000, 2,500.50; 1,5", ["$1,000", "2,500.50", "1,5"]),
        ("10,20,30", ["10", "20", "30"]),
        ("S3,1Password", ["S3", "1Password"]),
        ("None", []),
    ],
)
def test_a_list_is_split_and_shown_so_that_it_reads_back(typed, names):
    assert gate.split_names(typed) == names
    assert gate.split_names(gate.join_names(names)) == names


def typed_rule(figure, limit):
    editor = editor_for(RULE, Notation())
    editor.fields(None)
    typed = {"figure": figure, "op": "not_in", "limit": limit}
    return editor.value(typed | {"on_breach": "fail", "enabled": True})["limit"]


def test_every_field_reads_the_same_items():
    text = "Russia,Iran\nStripe, Inc.; Cuba"
    names = ["Russia", "Iran", "Stripe, Inc.", "Cuba"]

    assert typed_rule("Country", text) == typed_rule("Vendors", text) == names
    assert editor_for(gate.VENDORS, Notation()).value({"value": text}) == names
    assert list(gate.parse_figure("vendors", text, Notation())) == names


def test_digits_that_could_be_one_number_or_two_are_asked_about():
    with pytest.raises(ValueError, match="one number or several"):
        typed_rule("Area code", "212,646")
    assert typed_rule("Area code", "212, 646") == [212, 646]
    assert typed_rule("Area code", "212,646;") == [212646]


@pytest.mark.parametrize(
    ("op", "listed", "country", "verdict"),
    [
        ("not_in", ["Russia,Iran"], "Iran", "fail"),
        ("not_in", ["Russia", "Iran"], "France, Iran", "fail"),
        ("not_in", ["Russia", "Iran and Cuba"], "France or cuba", "fail"),
        ("not_in", ["Russia", "Iran"], "France, Spain", "pass"),
        ("in", ["France", "Spain"], "France, Spain", "pass"),
        ("in", ["France", "Spain"], "France, Iran", "fail"),
        ("in", ["Korea, South"], "korea, south", "pass"),
        ("in", ["Korea, South"], "Korea", "fail"),
        ("in", ["France"], "none", "fail"),
    ],
)
def test_a_rule_holds_each_item(chairman, venture, limit, op, listed, country, verdict):
    limit(RULE, {"figure": "country", "op": op, "limit": listed})

    result = checks.standing(chairman=chairman, venture=venture).check({"country": country})

    assert result.verdict == verdict


def test_inputs_of_the_first_format_keep_the_verdict_that_they_were_given():
    rule = gate.Limit({"figure": "country", "op": "not_in", "limit": ["Russia,Iran"]})
    then = gate.GateInput({"country": "Iran"}, {RULE: rule})
    stored = then.stored()

    restored = gate.GateInput.restore(stored, then.snapshot())

    assert (stored["format"], gate.evaluate(restored).verdict) == (1, "pass")
    assert gate.evaluate(replace(restored, no_money=True)).verdict == "fail"


def test_the_page_shows_a_rule_as_it_was_understood(server, browse, chairman, venture):
    page = browse(f"{server.url}/admin/preferences/preference/add/?key=rules.", chairman.user)
    page.get_by_label("Name").fill("Sanctions")
    page.get_by_label("Figure").fill("Country")
    page.get_by_label("Must be").select_option("none of")
    page.get_by_label("Limit").fill("Russia,Iran")

    page.get_by_role("button", name="Save").click()

    expect(page.locator("main")).to_contain_text("Country must be none of Russia, Iran")
    standing = checks.standing(chairman=chairman, venture=venture)
    assert standing.check({"country": "Iran"}).verdict == "fail"
