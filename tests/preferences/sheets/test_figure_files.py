import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from openpyxl import load_workbook

from preferences import checks
from preferences.errors import Refused
from preferences.sheets import SheetProblems
from tests.preferences.sheets.files import as_csv, as_json, as_xlsx
from tests.support.people import signed_in
from tests.support.server import boardroom, migrated_data_folder

NAMES = ["title", "monthly_cost", "one_off_cost", "drawdown_pct", "vendors"]
CLEAN = [["Oven", 5000, 1234.5, 15, "AWS, Stripe"], ["Saving", -300, 0, 20, "none"]]


@pytest.fixture
def check(chairman, venture, limit):
    limit("budget.max_monthly_usd", 5000)
    limit("risk.max_drawdown_pct", 15)

    def run(data, sheet=""):
        checked = checks.standing(chairman=chairman, venture=venture).check_file(data, sheet)
        return [(row.title, row.result.as_json()) for row in checked.rows]

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "save", [as_csv, lambda rows: as_csv(rows, ";", "cp1252", "\r\n"), as_xlsx, as_json]
)
@pytest.mark.parametrize(
    "header",
    [
        NAMES,
        [name.upper() for name in NAMES],
        ["Option", "Monthly cost ($)", "One-off cost (USD)", "Drawdown %", "Vendors"],
    ],
)
@pytest.mark.parametrize(
    "rows",
    [
        CLEAN,
        [
            ["Oven", "$5,000", "1,234.50", "15%", "AWS; Stripe"],
            ["Saving", "(300)", "0", "20%", "None"],
        ],
        [
            ["Oven", "5k", "1.234,50", "15", "AWS,Stripe"],
            ["Saving", "-$300", "0,00", "20 %", "none"],
        ],
    ],
)
def test_every_form_gives_the_clean_result(check, save, header, rows):
    clean = check(as_csv([NAMES, *CLEAN]))
    above = [] if save is as_json else [["Options for spring"], []]
    assert check(save([*above, header, rows[0], [], rows[1]])) == clean
    assert [result["verdict"] for _, result in clean] == ["pass", "kill"]


def test_a_dollar_amount_keeps_its_thousands_beside_decimal_commas(check):
    figures = check(b"monthly_cost;one_off_cost\n$5,000;1.234,50")[0][1]["figures"]
    assert (figures["monthly_cost"], figures["one_off_cost"]) == (5000, 1234.5)


def test_two_marked_amounts_are_two_cells(check):
    figures = check(b"monthly_cost,one_off_cost\n$5,$500")[0][1]["figures"]
    assert (figures["monthly_cost"], figures["one_off_cost"]) == (5, 500)


def test_a_company_keeps_its_legal_form(check):
    data = as_csv([["vendors"], ["Stripe, Inc., AWS; Acme, LLC"]])
    assert check(data)[0][1]["figures"]["vendors"] == ["Stripe, Inc.", "AWS", "Acme, LLC"]


def test_totals_and_subtotals_are_not_proposals(check):
    titles = ["Oven", "Subtotal", "Total rebrand", "Shop sub-total:", "TOTAL", "Van"]
    data = as_csv([["title", "monthly_cost"], *([title, 1] for title in titles)])
    assert [title for title, _ in check(data)] == ["Oven", "Total rebrand", "Van"]


def test_a_table_copied_from_a_chat_loses_its_fence(check):
    clean = as_csv([NAMES, *CLEAN])
    assert check(b"```csv\n" + clean + b"```\n") == check(clean)


def test_json_may_nest_figures_as_the_api_does(check):
    data = json.dumps({"options": [{"title": "A", "figures": {"monthly_cost": 1, "vendors": []}}]})
    assert check(data.encode())[0][1]["figures"]["vendors"] == []


def test_a_figure_is_missing_or_does_not_apply(check):
    data = b"monthly_cost,drawdown_pct,not applicable\n1,n/a,\n1,,Maximum drawdown"
    assert [result["verdict"] for _, result in check(data)] == ["incomplete", "pass"]


def test_a_rule_says_how_its_column_is_read(check, limit):
    limit("rules.code", {"figure": "code", "op": "in", "limit": ["007"]})
    limit("rules.team", {"figure": "team_size", "op": "<=", "limit": 3})
    figures = check(b"Code,Team size\n007,2")[0][1]["figures"]
    assert figures == {"code": "007", "team_size": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("monthly_cost\n1.234", r"cell A2 .* 1234 or 1\.234"),
        ("monthly_cost;ltv\n1,5;1.5\n1,234;0", r"cell A3 .* 1234 or 1\.234"),
        ("title,monthly_cost,one_off_cost\nA,$5,000", "one number or two cells"),
        ("title,monthly_cost,one_off_cost\nA,$5,500", r"\$5,500 could be one number"),
        ("title,vendors,technologies\nA,Stripe, Inc.", "“Stripe, Inc.” is split"),
        ("title,monthly_cost\nA,12,5", "no heading"),
        ("monthly_cost,montly revenue\n1,2", "Did you mean monthly_revenue"),
        ("Monthly cost (EUR)\n1", "nothing is converted"),
        ("Monthly cost ($k)\n1", "nothing is converted"),
        ("monthly_cost,Monthly cost\n1,2", "second column"),
        ("monthly_cost,Runway\n1,2", "worked out"),
        ("monthly_cost\n", "no proposals"),
        ("a,b\n1,2", "No header row"),
    ],
)
def test_a_doubtful_file_names_the_cause(check, text, cause):
    with pytest.raises(Refused, match=cause):
        check(text.encode())


def test_every_bad_cell_is_reported_at_once(check):
    with pytest.raises(SheetProblems) as caught:
        check(b"monthly_cost,drawdown_pct\nsoon,5\n1,5\n1,150\n15%,5")
    assert [problem.split(" (")[0] for problem in caught.value.problems] == [
        "Row 2, cell A2",
        "Row 4, cell B4",
        "Row 5, cell A5",
    ]


def test_a_workbook_with_two_tables_asks_which(check):
    book, file = load_workbook(io.BytesIO(as_xlsx([NAMES, *CLEAN]))), io.BytesIO()
    book.copy_worksheet(book.active).title = "Autumn"
    book.save(file)
    with pytest.raises(Refused, match="Sheet, Autumn"):
        check(file.getvalue())
    assert len(check(file.getvalue(), "autumn")) == 2


def test_a_teammate_checks_a_file_on_the_page_and_in_the_api(
    check, teammate, stranger, venture, api
):
    def form():
        return {"file": SimpleUploadedFile("a.xlsx", as_xlsx([NAMES, *CLEAN]))}

    path = f"/gate/evaluate-file?venture_id={venture.pk}"
    assert "1 of 2 pass" in signed_in(teammate).post(f"/check/{venture.pk}/file/", form()).text
    assert api(teammate, "read").post(path, form(), MULTIPART_CONTENT).json()["count"] == 2
    assert api(stranger.user).post(path, form(), MULTIPART_CONTENT).status_code == 404


@pytest.mark.slow
def test_the_commands_import_limits_and_check_a_file(tmp_path):
    env = migrated_data_folder(tmp_path)

    def run(*arguments, input=None):
        return boardroom(*arguments, env=env, input=input)

    assert run("preferences", "import", "-", input="key,value\nMonthly budget,5k").returncode == 0
    passing = run("gate", "-", input="monthly_cost\n5k")
    failing = run("gate", "-", "--json", input="monthly_cost\n5k\n6k")
    absent = run("gate", tmp_path / "absent.csv")

    assert (passing.returncode, failing.returncode, absent.returncode) == (0, 3, 1)
    assert [row["verdict"] for row in json.loads(failing.stdout)] == ["pass", "fail"]
    assert len(absent.stderr.splitlines()) == 1
    assert "budget.max_monthly_usd,5000" in run("preferences", "export").stdout


def test_the_page_and_the_api_show_a_guessed_encoding_and_take_another(chairman, venture, api):
    def form(**fields):
        data = as_csv([["title", "monthly_cost"], ["Новая печь", 5]], encoding="cp1251")
        return {"file": SimpleUploadedFile("a.csv", data), **fields}

    path = f"/gate/evaluate-file?venture_id={venture.pk}"
    [warning] = api(chairman.user).post(path, form(), MULTIPART_CONTENT).json()["warnings"]
    assert "(Windows-1251), which gives “Новая печь,5”. That is a guess" in warning
    named = api(chairman.user).post(f"{path}&encoding=latin1", form(), MULTIPART_CONTENT)
    assert named.json()["items"][0]["title"] == "Íîâàÿ ïå÷ü"
    page = signed_in(chairman.user).post(f"/check/{venture.pk}/file/", form(encoding="cp1252"))
    assert "which gives “Íîâàÿ ïå÷ü,5”" in page.text


def test_a_one_off_cost_cannot_be_by_the_month(check):
    assert check(b"monthly_cost\n$3100/mo") == check(b"monthly_cost\n3100")
    with pytest.raises(SheetProblems, match="recurs"):
        check(b"one_off_cost\n$3100/mo")


@pytest.mark.parametrize("save", [as_csv, as_xlsx, as_json])
def test_labelled_rows_are_the_lines_of_one_proposal(chairman, venture, save):
    year = chairman.today().year + 1
    rows = [
        ["Title", "Label", "Starts", "Monthly cost", "Money in", "Drawdown", "No money"],
        ["Two hires", "First", f"{year}-03-01", "14k", "", 10, ""],
        ["", "Second", f"1 June {year}", 15_000, 500, "", ""],
        ["Oven", "", "", 300, "", "", "no"],
        ["New name", "", "", "", "", "", "yes"],
    ]
    standing = checks.standing(chairman=chairman, venture=venture)

    checked = standing.check_file(save(rows))

    hires, oven, name = (row.result.inputs for row in checked.rows)
    assert [(line.label, line.starts_on.month, line.cash_in) for line in hires.lines] == [
        ("First", 3, 0),
        ("Second", 6, 500),
    ]
    assert (hires.figures, oven.figures) == ({"drawdown_pct": 10}, {"monthly_cost": 300})
    assert (oven.lines, name.no_money, checked.warnings) == ((), True, [])
    rows[1][2] = f"03/01/{year}"
    rows[2][4:6] = -1, 11
    with pytest.raises(SheetProblems) as refusal:
        standing.check_file(save(rows))
    causes = ("two dates", "differs from an earlier line", "cash_in must be 0 or more")
    assert all(cause in text for cause, text in zip(causes, refusal.value.problems, strict=True))


def test_a_cost_that_a_dated_row_leaves_out_is_said_to_count_as_zero(chairman, venture):
    starts = f"{chairman.today().year + 1}-03-01"
    rows = [["Monthly cost", "Starts"], ["n/a", starts], ["", starts], [5, starts], ["n/a", ""]]

    checked = checks.standing(chairman=chairman, venture=venture).check_file(as_csv(rows))

    assert checked.warnings == [
        "Row 2, cell A2 (Monthly cost) has no amount, and beside a date that counts as 0. "
        "There are 2 such cells."
    ]


@pytest.mark.parametrize("note", ["All amounts in thousands", "Prices in EUR"])
def test_a_footer_that_changes_the_unit_is_refused_as_a_title_is(check, note):
    with pytest.raises(Refused, match=f"Row 4 says “{note}”"):
        check(as_csv([["Title", "Monthly cost"], ["Oven", 5], [], [note]]))
