from datetime import date
from itertools import zip_longest

import pytest
from openpyxl.styles import Font

from preferences.base.amounts import Notation
from preferences.sheets import SheetError
from preferences.sheets.profit_and_loss import LineRole, add_up, read_statement
from tests.preferences.sheets.files import as_csv, as_json, as_xlsx
from tests.preferences.sheets.statements import (
    BY_HAND,
    LIKE_QUICKBOOKS,
    LIKE_XERO,
    PLAIN,
    QUARTER,
    WITHOUT_CASH,
)


def reading(data, **choices):
    data = data if isinstance(data, bytes) else as_csv(data)
    statement = read_statement(data, notation=Notation())
    return add_up(statement, {key: LineRole(role) for key, role in choices.items()})


def figures(data, **choices):
    found = reading(data, **choices)
    assert found.problems == []
    return [(f"{one.month:%Y-%m}", one.cash, one.cost, one.revenue) for one in found.months]


def refusal(data, **choices):
    try:
        found = reading(data, **choices)
    except SheetError as error:
        return str(error)
    assert found.months == []
    return "\n".join(found.problems)


def turned(rows):
    return list(zip_longest(*rows, fillvalue=""))


def with_months(months):
    return [PLAIN[0], *((month, *row[1:]) for month, row in zip(months, QUARTER, strict=True))]


def changed(rows, cell, value):
    rows = [list(row) for row in rows]
    rows[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = value
    return rows


def january(*lines):
    return [("", "Jan 2027"), *lines]


@pytest.mark.parametrize("save", [as_csv, as_xlsx, lambda rows: as_csv(rows, ";", "utf-16")])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (PLAIN, QUARTER),
        (turned(PLAIN), QUARTER),
        (BY_HAND, QUARTER),
        ([BY_HAND[0], *turned(BY_HAND[2:])], QUARTER),
        (LIKE_XERO, WITHOUT_CASH),
        (LIKE_QUICKBOOKS, WITHOUT_CASH),
    ],
    ids=["plain", "plain across", "by hand", "by hand down", "xero", "quickbooks"],
)
def test_each_layout_gives_the_same_quarter(rows, expected, save):
    assert figures(save(rows)) == expected


def test_json_records_are_months():
    assert figures(as_json(PLAIN)) == QUARTER


@pytest.mark.parametrize("lay_out", [list, turned])
@pytest.mark.parametrize(
    "months",
    [
        ("January 2027", "February 2027", "March 2027"),
        ("Jan-27", "FEB-27", "Mar '27"),
        ("2027/1", "2027-Feb", "03/2027"),
        ("2027-01-31", "2027-02-28 00:00:00", "2027-03-01T00:00:00Z"),
        ("31 Jan 2027", "Feb 28, 2027", "Mar 1-31, 2027"),
        ("31/01/2027", "28/02/2027", "31/03/2027"),
        ("1/31/27", "2/28/27", "3/31/27"),
        ("01.01.2027", "01.02.2027", "01.03.2027"),
        ("01/01/2027", "02/01/2027", "03/01/2027"),
        (date(2027, 1, 31), date(2027, 2, 1), date(2027, 3, 31)),
    ],
    ids=lambda months: str(months[1]),
)
def test_months_are_read_as_they_are_written(months, lay_out):
    assert figures(as_xlsx(lay_out(with_months(months)))) == QUARTER


def test_the_title_gives_the_year_only_to_months_that_start_in_january():
    title = ("Accounts for 2027",)
    assert figures([title, *with_months(["Jan", "Feb", "Mar"])]) == QUARTER
    assert "Cell A3: “Nov” has no year" in refusal([title, *with_months(["Nov", "Dec", "Jan"])])


def test_a_report_for_one_month_takes_it_from_the_title():
    rows = [("Profit and Loss",), ("March 2027",), ("", "Total"), ("Income", 500), ("Expenses", 80)]
    assert figures(rows) == [("2027-03", None, 80, 500)]
    assert "No months" in refusal(changed(rows, "A2", "31 March 2027"))


def test_a_workbook_whose_totals_were_never_worked_out_is_read_from_its_lines():
    rows = [
        (row[0], *["=SUM(B1:B2)"] * 4) if row and row[0][:3] in ("Tot", "Net", "Gro") else row
        for row in LIKE_XERO
    ]
    assert figures(as_xlsx(rows)) == WITHOUT_CASH


@pytest.mark.parametrize(
    "lines",
    [
        [("Total revenue", 500), ("Total cost of sales", 30), ("Total operating expenses", 50)],
        [("Revenue", 500), ("COGS", "(30)"), ("Gross profit", 470), ("Expenses", "(50)")],
        [("Revenue", 500), ("Shop", 300), ("Web", 200), ("Costs", 80), ("Rent", 50), ("Tea", 30)],
        [("Shop", 300), ("Web", 200), ("Revenue", 500), ("Rent", 50), ("Tea", 30), ("Costs", 80)],
        [("Sales", 500), ("Expenses",), ("Rent", 25), ("Tea", 15), ("Ads", 40), ("Total", 80)],
        [("Sales", 500), ("Expenses",), ("Rent", -50), ("Tea", -30), ("Total expenses", 80)],
        [("Sales", 500), ("Expenses",), ("Rent", 50), ("Tea", 30), ("", 80), ("Margin", "84%")],
        [("Income",), ("Cakes", 500), ("Staff",), ("Wages", 80)],
        [("Sales USD", 500), ("Expenses",), ("Tea", 80), ("New customers", 12)],
        [("Revenue", 500), ("Cost", 80), ("Customers", 12), ("Budget revenue", 900)],
    ],
)
def test_no_amount_is_counted_twice_or_missed(lines):
    assert figures(january(*lines)) == [("2027-01", None, 80, 500)]


def test_a_column_beside_the_labels_can_say_what_each_line_is():
    rows = [
        ("Code", "Account", "Type", "Jan 2027"),
        (200, "Cakes", "Revenue", 500),
        (400, "Flour", "Direct Costs", 30),
        (410, "Sales tools", "Expense", 50),
    ]
    assert figures(rows) == [("2027-01", None, 80, 500)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (changed(BY_HAND, "C3", "Febuary 2027"), "Cell C3: “Febuary 2027” is not a month"),
        (changed(BY_HAND, "B3", "Jna 2027"), "Cell B3: “Jna 2027” is not a month"),
        (changed(PLAIN, "A2", "2027-13"), "Cell A2: “2027-13” is not a month"),
        (changed(PLAIN, "A3", ""), "Cell A3: these figures have no month"),
        (with_months([46418, 46446, 46477]), "Cell A2: “46418” is not a month"),
        (changed(BY_HAND, "D3", "2027-02"), "Cell D3: “2027-02” is there twice (Cell C3)"),
        ([PLAIN[0], ("01/02/2027", 1, 2, 3)], "Cell A2: “01/02/2027” could have the day or"),
        (changed(BY_HAND, "C11", "twelve"), "Cell C11: “twelve” is not a number"),
        (changed(PLAIN, "C3", "€89,500"), "Cell C3: “€89,500” is not in USD"),
        (changed(PLAIN, "C3", "89.500"), "Cell C3: “89.500” could mean"),
        (changed(PLAIN, "C3", -89_500), "Cell C3: -89500 makes that month's cost less than"),
        (changed(PLAIN, "D4", "(34,350)"), "Cell D4: -34350 makes that month's revenue less"),
        (changed(PLAIN, "D3", ""), "Cell D3: February 2027 has no revenue"),
        (changed(BY_HAND, "C11", -2_000), "Cell C14: “Net profit” is -57400, but"),
        (changed(BY_HAND[:13], "C11", -2_000), "Cell C13: “Total costs” is -89500, but its lines"),
        (changed(BY_HAND, "A1", "Studio, in thousands"), "Row 1 says “Studio, in thousands”"),
        (changed(BY_HAND, "A1", "Cumulative, year to date"), "Cell A1 says “Cumulative, year"),
        (changed(BY_HAND, "A3", "$000"), "Cell A3 says “$000”"),
        ([*BY_HAND, ("All amounts in EUR",)], "Cell A17 says “All amounts in EUR”"),
        (changed(PLAIN, "B1", "Cash (in thousands)"), "Cell B1 says"),
        (january(("Sales", 9), ("Costs", 8), ("Rent", 5)), "Cell A3: “Costs” may or may not"),
        (january(("Sales", 9), ("Rent", 5), ("Widgets", 2)), "Cell A4: say whether “Widgets”"),
        (january(("Sales", 9), ("Rent", 5), ("Wages", -2)), "Cell B4: -2 has the other sign"),
        ([(*row, row[1]) for row in changed(PLAIN, "B1", "Bank")], "could each be the cash"),
        (b"Month,Cash,Cost,Revenue\n2027-01,562,000,88000,30000\n", "Row 2"),
        ([PLAIN[0], *(row[:3] for row in QUARTER)], "No line has revenue"),
        ([row[1:] for row in BY_HAND[2:]], "The rows under row 1 need names"),
        (changed(PLAIN, "D1", "Revenue EUR"), "Cell D1 says “Revenue EUR”"),
        (changed(PLAIN, "D1", "Revenue (k)"), "Cell D1 says “Revenue (k)”"),
        ([(*PLAIN[0], "Currency"), (*PLAIN[1], "EUR")], "Cell E2 says “EUR”"),
        ([*PLAIN, ("Month", "Cost", "Revenue", "Cash"), ("2027-04", 1, 2, 3)], "Row 5 starts a"),
        ([*turned(PLAIN), *turned(with_months(["2028-01"] * 3))], "Row 5 starts a second table"),
        (january(("Costs",), ("Rent", 5), ("Other",), ("Visits", 9)), "say whether “Visits”"),
        (QUARTER, "No header row was found"),
        ([("Title", "Monthly cost"), ("A van", 500)], "No months with figures were found"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_what_is_in_doubt_is_refused_by_its_cell(rows, message):
    assert message in refusal(rows)


def test_a_venture_with_no_revenue_says_so_by_its_choices():
    assert figures(january(("Rent", 5)), rent="cost") == [("2027-01", None, 5, 0)]


def test_a_choice_settles_a_doubt():
    rows = january(("Sales", 9), ("Costs", 8), ("Rent", 5), ("Widgets", 2))
    found = figures(rows, costs="cost", rent="left_out", widgets="revenue")
    assert found == [("2027-01", None, 8, 11)]


def test_a_line_can_be_left_out_and_the_sheet_s_own_profit_then_only_warns():
    assert "Cell B14" in refusal(BY_HAND, rent="left_out")
    found = reading(BY_HAND, rent="left_out", netprofit="left_out")
    assert found.months[0].cost == 76_000
    assert "Cell B14: “Net profit” is -58000" in found.warnings[0]


def test_a_total_cannot_be_taken_with_its_lines():
    assert "“Total costs” already includes" in refusal(BY_HAND, totalcosts="cost")


def test_what_is_left_out_is_said():
    assert reading(LIKE_QUICKBOOKS).warnings == [
        "Cell E5: “Apr 1-12, 2027” is part of a month, and was left out."
    ]
    planned = [*turned(PLAIN), ("", "Actual", "Actual", "Forecast")]
    assert figures(planned) == QUARTER[:2]
    assert "Cell D5 says “Forecast”" in reading(planned).warnings[0]


def test_a_workbook_with_months_on_two_sheets_needs_a_name():
    def add_sheet(sheet):
        sheet.parent.copy_worksheet(sheet).title = "Budget"

    data = as_xlsx(PLAIN, add_sheet)
    assert "More than one sheet has months: Sheet, Budget" in refusal(data)
    assert len(read_statement(data, notation=Notation(), sheet="budget").months) == 3


@pytest.mark.parametrize(
    "extra", ["Opening cash", "Cash at start of month", "Burn", "Runway (months)", "Of which rates"]
)
def test_what_is_no_account_is_not_a_cost_at_the_end_of_a_section(extra):
    rows = january(("Sales", 500), ("Expenses",), ("Rent", 45), ("Growth plan", 35), (extra, 7))
    assert figures(rows) == [("2027-01", None, 80, 500)]


def test_a_line_that_equals_those_under_it_is_asked_about_unless_a_total_settles_it():
    lines = [("Sales", 500), ("Expenses",), ("Payroll", 30), ("Wages", 20), ("Pension", 10)]
    assert "“Payroll” may or may not include “Wages”" in refusal(january(*lines))
    assert figures(january(*lines), payroll="left_out")[0][2] == 30
    assert figures(january(*lines, ("Total expenses", 60)))[0][2] == 60
    assert figures(january(*lines, ("Net profit", 440)))[0][2] == 60


FOUR_MONTHS = [
    ("", "Jan 2027", "Feb 2027", "Mar 2027", "Apr 2027"),
    ("Revenue", 1, 2, 3, 4),
    ("Cost", 5, 6, 7, 8),
]


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "band", [("", "Actual", "Actual", "Forecast", "Forecast"), ("", "Actuals", "", "Budget")]
)
def test_months_under_the_word_forecast_are_not_closed(band, save):
    found = reading(save([band, *FOUR_MONTHS]))
    assert [month.revenue for month in found.months] == [1, 2]
    assert "so April 2027 was left out" in found.warnings[-1]


def test_a_sheet_titled_as_a_budget_is_read_with_a_warning():
    assert "says “Budget 2027”" in reading([("Budget 2027",), *FOUR_MONTHS]).warnings[0]
    assert reading([("Profit and loss",), *FOUR_MONTHS]).warnings == []


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize("repeats", [True, False])
def test_of_a_budget_beside_each_month_only_the_actual_is_taken(repeats, save):
    months = [month * (repeats or not at) for month in ("Jan 2027", "Feb 2027") for at in range(3)]
    rows = [
        ("", *months),
        ("", *["Budget", "Actual", "Variance"] * 2),
        ("Revenue", 110, 100, -10, 220, 200, -20),
        ("Cost", 11, 10, -1, 22, 20, -2),
    ]
    assert figures(save(rows)) == [("2027-01", None, 10, 100), ("2027-02", None, 20, 200)]
    assert reading(save(rows)).warnings == []


def test_a_struck_out_line_is_taken_only_on_a_persons_word():
    def strike(sheet):
        sheet["B5"].font = Font(strike=True)

    data = as_xlsx(january(("Sales", 500), ("Expenses",), ("Rent", 80), ("Van", 7)), strike)
    assert refusal(data) == (
        "Cell B5: It is struck out. Delete it, or remove the strikethrough. (Van, January 2027)"
    )
    assert figures(data, van="left_out") == [("2027-01", None, 80, 500)]


@pytest.mark.parametrize(
    ("rows", "name", "amount"),
    [
        (january(("Sales", 500), ("Expenses",), ("Rent", 80), ("Other costs", 7)), "A5", "B5"),
        ([("Month", "Sales", "Rent", "Other costs"), ("Jan 2027", 500, 80, 7)], "D1", "D2"),
    ],
)
def test_so_is_a_line_with_only_its_name_struck_out(rows, name, amount):
    def strike(sheet):
        sheet[name].font = Font(strike=True)

    data = as_xlsx(rows, strike)
    assert f"Cell {amount}: It has a label that is struck out" in refusal(
        data, rent="cost", othercosts="cost"
    )
    assert figures(data, rent="cost", othercosts="left_out") == [("2027-01", None, 80, 500)]


@pytest.mark.parametrize("margin", ["oddFooter", "oddHeader", "firstFooter"])
def test_the_header_and_footer_of_the_printed_page_can_give_a_unit(margin):
    def printed(words):
        def edit(sheet):
            getattr(sheet, margin).left.text = "Page &P of &N"
            getattr(sheet, margin).center.text = words
            getattr(sheet, margin).center.font = "Arial,Bold"

        return as_xlsx(january(("Sales", 500), ("Expenses", 80)), edit)

    assert "printed page says “Page of In thousands”" in refusal(printed("In thousands"))
    assert figures(printed("R&&D, in USD")) == [("2027-01", None, 80, 500)]


def test_a_file_that_ends_in_the_middle_of_a_row_is_named():
    whole = as_csv([*FOUR_MONTHS, ("Cash", 900, 800, 700, 600)])
    assert "may have been cut short" in reading(whole[:-7]).warnings[0]
    assert reading(whole[:-1]).warnings == []
