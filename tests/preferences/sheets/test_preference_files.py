import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from preferences import store
from preferences.base.amounts import Notation
from preferences.editing import transfer
from preferences.errors import Refused
from preferences.sheets import Format, SheetProblems, write_table
from preferences.sheets.preferences import HEADER, read_lines, written_row
from preferences.validation import checked_value
from tests.preferences.sheets.files import as_csv, as_json, as_xlsx

BUDGET, DRAWDOWN, RUNWAY = (
    "budget.max_monthly_usd",
    "risk.max_drawdown_pct",
    "finance.min_runway_months",
)
CLEAN = {(BUDGET, None): 5000, (DRAWDOWN, "Bakery"): 15, ("budget.max_one_off", None): 1234.5}


@pytest.fixture
def read(chairman, venture):
    def preview(data, **rest):
        steps = transfer.preview_import(chairman=chairman, data=data, **rest).steps
        return {(step.key, step.venture): step.value for step in steps}

    return preview


@pytest.mark.parametrize(
    "save", [as_csv, lambda rows: as_csv(rows, ";", "utf-16"), as_xlsx, as_json]
)
@pytest.mark.parametrize(
    "values",
    [
        (5000, 15, 1234.5),
        ("$5,000", "15%", "1,234.50"),
        ("5k", "15 %", "1.234,50"),
        ("5.000", "15,0", "1 234,5"),
    ],
)
@pytest.mark.parametrize(
    "names",
    [
        ["key", "value", "venture", BUDGET, DRAWDOWN, "Bakery"],
        [" KEY", "Value ", "Venture", "monthly budget", DRAWDOWN.upper(), "BAKERY "],
    ],
)
def test_every_form_gives_the_clean_result(read, save, values, names):
    rows = [names[:3], [names[3], values[0], None], [names[4], values[1], names[5]]]
    rows.append(["budget.max_one_off", values[2], None])
    if save is not as_json:
        rows = [["Our limits, 2027"], [], rows[0], rows[1], [None] * 3, *rows[2:], []]
    assert read(save(rows)) == CLEAN


def test_a_semicolon_file_has_decimal_commas(read):
    assert read(f"key;value\n{RUNWAY};12,5".encode()) == {(RUNWAY, None): 12.5}


def test_json_may_be_a_map(read):
    listed = {"id": "x", "value": 0, "value_type": "number", "scope": "global", "source": "system"}
    data = json.dumps({BUDGET: listed, "vendor.approved": [], "team.code": "007"}).encode()
    assert list(read(data).values()) == [0, [], "007"]


@pytest.mark.parametrize(
    "data",
    [f"key,value\n{BUDGET},1.234", f"key;value\n{BUDGET};1,234", f"key;value\n{BUDGET};1.234"],
)
def test_an_ambiguous_value_names_the_cell_and_both_readings(read, data):
    with pytest.raises(SheetProblems, match=r"cell B2 .* 1234 or 1\.234"):
        read(data.encode())


def test_every_bad_row_is_reported_at_once(read):
    rows = [
        (f"{DRAWDOWN},150", "between 0 and 100"),
        (f"{BUDGET},€5", "never converted"),
        (f"{BUDGET},$5,000,", "one number or two cells"),
        (f"{BUDGET},5,Mill", "no venture called Mill"),
        (f"{BUDGET},", "value is missing"),
        ("Whatever,5", "is not a key"),
        ("portfolio.max_monthly,5,Bakery", "global only"),
        (f"{RUNWAY},7", "another value in row 2"),
    ]
    lines = ["key,value,venture", f"{RUNWAY},6", *(line for line, _ in rows)]
    with pytest.raises(SheetProblems) as caught:
        read("\n".join(lines).encode())
    for number, (problem, (_, cause)) in enumerate(
        zip(caught.value.problems, rows, strict=True), 3
    ):
        assert problem.startswith(f"Row {number}")
        assert cause in problem


def test_a_misspelt_venture_column_does_not_make_rows_global(read):
    with pytest.raises(Refused, match="Did you mean venture"):
        read(f"key,value,ventrue\n{BUDGET},5,Bakery".encode())


def test_a_bare_fraction_for_a_percentage_earns_a_warning(chairman):
    preview = transfer.preview_import(
        chairman=chairman, data=f"key,value\n{DRAWDOWN},0.15".encode()
    )
    assert "If you mean 15%" in preview.warnings[0]


def test_the_api_previews_then_applies_all_or_nothing(chairman, api, limit):
    def send(text, query=""):
        file = {"file": SimpleUploadedFile("limits.csv", f"key,value\n{text}".encode())}
        return api(chairman.user).post(f"/preference-import?{query}", file, MULTIPART_CONTENT)

    preview = send(f"{BUDGET},5k", "dry_run=true").json()
    assert (preview["applied"], preview["rows"][0]["action"]) == (False, "add")
    assert send(f"{BUDGET},5k\n{DRAWDOWN},150").status_code == 422
    assert store.get_preferences(chairman=chairman) == {}
    limit(RUNWAY, 6)
    assert send(f"{BUDGET},5k", f"version={preview['version']}").status_code == 409
    assert send(f"{BUDGET},5k").json()["changed"] == 1
    assert store.history(chairman=chairman)[0].token


@pytest.mark.parametrize("kind", Format)
@pytest.mark.parametrize("number_format", ["point", "comma"])
def test_export_then_import_changes_nothing(chairman, venture, limit, kind, number_format):
    chairman.number_format = number_format
    limit(BUDGET, 1.234)
    limit(BUDGET, 0, venture=venture)
    limit(DRAWDOWN, 0.5, source="system")
    limit(RUNWAY, 6, source="inferred")
    limit("vendor.approved", ["Smith, Jones & Co", "AWS"])
    limit("vendor.approved", [], venture=venture)
    limit("tech.stack_directive", "=Python;\nno PHP")
    limit("gate.auto_proceed", False)
    limit("rules.team", {"figure": "staff", "op": "<=", "limit": 2.5})
    for n, value in enumerate(["007", "", " x ", "true", -300, 0.1 + 0.2, 2**53 - 1, {}, "'=1"]):
        limit(f"odd.value_{n}", value)
    file = io.BytesIO()
    transfer.write_preferences(file, kind, chairman)

    preview = transfer.preview_import(chairman=chairman, data=file.getvalue())

    assert (preview.writes, len(preview.steps), preview.warnings) == ([], 17, [])


_TEXT = st.text(
    st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("\n\t=',\"0"), max_size=8
)
_SCALARS = st.booleans() | st.floats(-1e15, 1e15) | _TEXT


@given(st.lists(_SCALARS | st.lists(_SCALARS, max_size=2), max_size=4), st.sampled_from(Format))
def test_any_value_comes_back_from_an_export(values, kind):
    stored = [checked_value("odd.value", value)[0] for value in values]
    file = io.BytesIO()
    write_table(
        file, kind, "preferences", HEADER, [written_row("odd.value", v, None, kind) for v in stored]
    )
    lines, _ = read_lines(file.getvalue(), Notation("EUR", "comma"))
    assert [line.problem for line in lines if line.problem] == []
    assert store.same([line.value for line in lines], stored)


def test_a_struck_out_limit_is_not_imported(read):
    def strike(sheet):
        sheet["B2"].font = Font(strike=True)

    with pytest.raises(SheetProblems, match=r"cell B2 .*struck out"):
        read(as_xlsx([["key", "value"], [BUDGET, 9000]], strike))
