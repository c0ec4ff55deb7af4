import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from preferences.errors import BoardroomError, TooLarge
from preferences.sheets import Format, SheetError, read_sheets, write_table
from tests.preferences.sheets.files import as_csv, as_json, as_xlsx

TABLE = [["name", "cost"], ["Café Müller", "60.000 €"], ["a, b; c", "12,5"]]


def texts(data):
    return [[cell.text for cell in row.cells] for row in read_sheets(data)[0].rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_separator_and_line_end(encoding, separator, end):
    assert texts(as_csv(TABLE, separator, encoding, end)) == TABLE


def test_a_workbook_and_json_give_the_same_cells():
    assert texts(as_xlsx(TABLE)) == texts(as_json(TABLE)) == TABLE


@pytest.mark.parametrize(
    ("encoding", "end"), [("cp1252", "\r\n"), ("cp850", "\r\n"), ("mac_roman", "\r")]
)
@pytest.mark.parametrize(
    "name",
    ["Café", "Müller", "Bäckerei", "Größere Küche", "Crème brûlée", "Señor", "Façade", "Öl für"],
)
def test_the_western_code_pages_are_told_apart(encoding, end, name):
    table = [["name", "cost"], [name, "5"]]
    assert texts(as_csv(table, ";", encoding, end)) == table


def test_windows_punctuation_is_not_taken_for_another_code_pages_letters():
    table = [["name", "cost"], ["Ada’s “oven”—new… Brand™ 5 m²", "£5"]]
    assert texts(as_csv(table, ";", "cp1252", "\r\n")) == table


def test_a_cyrillic_code_page_is_not_taken_for_a_western_one():
    table = [["название", "стоимость"], ["Новая печь для пекарни", "5"], ["Нанять пекаря", "6"]]
    assert texts(as_csv(table, ";", "cp1251")) == table


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    rows = read_sheets(b'sep=;\na;b\n\n;\n"x\ny";2\n3;4')[0].rows
    assert [row.number for row in rows] == [1, 4, 5]


def test_a_workbook_is_read_as_it_is_shown():
    def dress(sheet):
        sheet["B1"].number_format = "0%"
        sheet["B2"].number_format = "#,##0 [$€-407]"
        sheet["B3"].number_format = '0"%"'
        sheet.merge_cells("A1:A2")

    data = as_xlsx([["Bakery", 0.15], [None, 5000], ["Mill", 0.1 + 0.2]], dress)
    assert texts(data) == [["Bakery", "15%"], ["Bakery", "5000 €"], ["Mill", "0.3"]]


def test_a_formula_with_no_result_is_not_an_empty_cell():
    cells = read_sheets(as_xlsx([["=1+1", "#DIV/0!"]]))[0].rows[0].cells
    assert "never worked out" in cells[0].flaw
    assert "#DIV/0!" in cells[1].flaw


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'a,b\n"x,1\ny,2\n', "Row 2 opens a quotation mark"),
        (b"\xd0\xcf\x11\xe0rest", "old XLS"),
        (as_xlsx(TABLE)[:900], "damaged"),
        (b'[{"a": 1, "a": 2}]', "twice"),
        (b'[{"a": NaN}]', "NaN"),
        (b'[{"a": 1}', "line 1"),
        (b"[" * 100_000, "too deeply"),
        (b'{"format": 2, "rows": []}', "newer Boardroom"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(SheetError, match=cause):
        read_sheets(data)


def test_limits_on_size_are_named():
    assert len(read_sheets(b"a,b\n" + b"1,2\n\n" * 50_000)[0].rows) == 50_001
    with pytest.raises(TooLarge, match="50,000 rows"):
        read_sheets(b"a,b\n" + b"1,2\n" * 50_001)
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as part,
    ):
        for _ in range(251):
            part.write(bytes(2**20))
    with pytest.raises(TooLarge, match="250 MB"):
        read_sheets(file.getvalue())


@given(st.binary(max_size=60) | st.text('ab1,;"\n\r{}[]:', max_size=40).map(str.encode))
def test_any_bytes_give_sheets_or_a_sentence(data):
    try:
        outcome = read_sheets(data)
    except BoardroomError as error:
        outcome = str(error)
    assert outcome


def written(kind):
    file = io.BytesIO()
    write_table(file, kind, "rows", ["reason", "figure"], [["=1+1", -300], ["'=x", 1.234]])
    return file


def test_a_formula_is_written_as_text_and_a_negative_figure_as_a_number():
    assert written(Format.CSV).getvalue().splitlines()[1:] == [b"'=1+1,-300", b"''=x,1.2340"]
    reason, figure = load_workbook(written(Format.XLSX)).active[2]
    assert (reason.data_type, reason.value) == ("s", "=1+1")
    assert (figure.data_type, figure.value) == ("n", -300)


@pytest.mark.parametrize("kind", Format)
def test_guarded_text_reads_back_as_it_was(kind):
    assert [row[0] for row in texts(written(kind).getvalue())] == ["reason", "=1+1", "'=x"]
