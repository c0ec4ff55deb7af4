import io
import zipfile
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from preferences.errors import BoardroomError, TooLarge
from preferences.sheets import Format, SheetError, read_sheets, write_table
from preferences.sheets.workbook import read_workbook
from tests.preferences.sheets.files import as_csv, as_json, as_xlsx

TABLE = [["name", "cost"], ["Café Müller", "60.000 €"], ["a, b; c", "12,5"]]


def texts(data, **options):
    return [[cell.text for cell in row.cells] for row in read_sheets(data, **options)[0].rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_separator_and_line_end(encoding, separator, end):
    assert texts(as_csv(TABLE, separator, encoding, end)) == TABLE


def test_a_workbook_and_json_give_the_same_cells():
    assert texts(as_xlsx(TABLE)) == texts(as_json(TABLE)) == TABLE


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "mac_roman"])
@pytest.mark.parametrize(
    "name",
    ["Café", "Müller", "Bäckerei", "Größere Küche", "Crème brûlée", "Señor", "Façade", "Öl für"],
)
def test_a_guess_is_shown_and_a_named_code_page_settles_it(encoding, name):
    table = [["name", "cost"], [name, "5"]]
    data = as_csv(table, ";", encoding)
    assert f"which gives “{texts(data)[1][0]};5”. That is a guess" in read_sheets(data)[0].notice
    assert texts(data, encoding=encoding) == table


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["Částka za měsíc", "Nájemné a služby"]),
        ("cp1255", ["שכירות חודשית", "משכורות"]),
        ("cp1256", ["الإيجار الشهري", "رواتب الموظفين"]),
        ("cp1253", ["Μηνιαίο ενοίκιο", "Μισθοί"]),
        ("gbk", ["每个月的房租和水电费", "员工的工资和奖金"]),
        ("cp932", ["毎月の家賃", "スタッフの給与"]),
        ("cp949", ["월 임대료", "직원 급여"]),
    ],
)
def test_other_code_pages_are_read_with_a_notice(encoding, words):
    table = [[word, "5"] for word in words]
    assert texts(as_csv(table, ";", encoding)) == table
    assert words[0] in read_sheets(as_csv(table, ";", encoding))[0].notice
    assert not read_sheets(as_csv(table, ";"))[0].notice


@pytest.mark.parametrize("name", ["klingon", "base64", "punycode", "a\x00"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(SheetError, match="is not an encoding"):
        read_sheets(b"a,b", encoding=name)


def test_a_cells_text_is_read_as_it_is_seen():
    def run(text, **style):
        return TextBlock(InlineFont(**style), text)

    marked = CellRichText("9,000", run("1", vertAlign="superscript"))
    corrected = CellRichText(run("9,000", strike=True), "7,500")
    assert texts(as_xlsx([[marked, corrected, "a_x000D_\nb"]])) == [["9,000¹", "7,500", "a\nb"]]


def test_a_file_has_a_budget_of_cells():
    with pytest.raises(TooLarge, match="2,000,000 cells"):
        read_sheets((b"," * 999 + b"1\n") * 2001)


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


@pytest.mark.slow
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


@pytest.mark.parametrize("start", [b"\x89PNG\r\n\x1a\n\x00", b"\xff\xd8\xff\xe0\x00"])
def test_a_picture_is_called_one(start):
    with pytest.raises(SheetError, match="is a picture"):
        read_sheets(start)


def test_text_that_looks_like_a_workbooks_escape_comes_back_as_it_was():
    file = io.BytesIO()
    write_table(file, Format.XLSX, "notes", ["note"], [["a_x000D_b"]])
    assert texts(file.getvalue())[1] == ["a_x000D_b"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (-12000, '"$"#,##0;[Red]"$"#,##0', "-$12,000"),
        (-12000, '"$"#,##0;[Red]\\("$"#,##0\\)', "($12,000)"),
        (timedelta(hours=42), "[h]:mm", "42:00:00"),
    ],
)
def test_a_loss_shown_only_by_its_colour_and_hours_keep_their_meaning(value, number_format, shown):
    def set_format(sheet):
        sheet["A1"].number_format = number_format

    (sheet,) = read_workbook(as_xlsx([[value]], set_format), as_shown=True)
    assert sheet.rows[0].cells[0].text == shown
