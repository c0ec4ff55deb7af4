"""Every kind of sheet is read in the capped child, and all that it finds comes back."""

from datetime import date

import pytest

from preferences import checks
from preferences.base import capped
from preferences.base.amounts import Notation
from preferences.errors import TooLarge
from preferences.sheets import SheetProblems
from preferences.sheets.office import usual_package
from preferences.sheets.preferences import read_lines
from preferences.sheets.profit_and_loss import read_statement
from tests.preferences.sheets.files import as_xlsx

pytestmark = pytest.mark.usefixtures("child")


@pytest.fixture
def readers(chairman, venture):
    return {
        "preferences": lambda data: read_lines(data, Notation()),
        "figures": checks.standing(chairman=chairman, venture=venture).check_file,
        "statement": lambda data: read_statement(data, notation=Notation()),
    }


@pytest.mark.parametrize("kind", ["preferences", "figures", "statement"])
def test_not_even_the_first_look_at_a_file_is_the_servers(readers, kind, monkeypatch):
    monkeypatch.setattr(capped, "SECONDS", 0)

    with pytest.raises(TooLarge, match="took over 0 seconds"):
        readers[kind](b"")


def test_the_child_knows_the_keys_that_other_apps_register(readers):
    [line], _ = readers["preferences"](b'key,value\ndecision.criteria,"growth 40%, safety 60%"')

    assert line.value == {"growth": 0.4, "safety": 0.6}


def test_dates_come_back(readers, chairman):
    day = date(chairman.today().year + 1, 3, 1)

    [row] = readers["figures"](f"monthly_cost,Starts\n5,{day}".encode()).rows

    assert row.result.inputs.lines[0].starts_on == day


def test_problems_come_back_one_by_one(readers):
    with pytest.raises(SheetProblems) as refusal:
        readers["statement"](b"Month,Cost\nJan 2025,1\nJan 2025,2\nJan 2025,3")

    assert ["there twice" in problem for problem in refusal.value.problems] == [True, True]
    assert str(refusal.value).splitlines() == refusal.value.problems


@pytest.mark.slow
def test_a_row_that_is_too_wide_is_refused(readers):
    wide = usual_package(
        as_xlsx([["a"]]), lambda xml: xml.replace(b"</row>", b"<c/>" * 500_000 + b"</row>")
    )
    for data in (b"," * 24_000_000, wide.getvalue()):
        with pytest.raises(TooLarge, match="1,000 columns"):
            readers["figures"](data)
