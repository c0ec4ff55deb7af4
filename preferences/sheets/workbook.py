"""XLSX, read as it is shown: a percentage as one, and a merged cell in each of its rows."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from preferences.base.amounts import is_currency, plain
from preferences.errors import BoardroomError, TooLarge
from preferences.sheets.cells import EMPTY, MOST_COLUMNS, Cell, Sheet, SheetError, filled_rows

MOST_UNPACKED = 250 * 1024 * 1024
_LAST_ROW = 1_048_576
_MERGE = re.compile(rb'mergeCell [^>]*?ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s*([A-Z]{3})\s*"|(?<![\[_])([$€£¥₹₩₪₺₦₴₽₱₫฿])')
_SHOWN_TEXT = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|([$€£¥])')
_SCALE = re.compile(r"[$€£¥]? ?(k|m|mn|mio|bn|thousands?|millions?) ?[$€£¥]?", re.IGNORECASE)


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
                raise TooLarge("A file can be at most 250 MB unpacked.")
            if "xl/workbook.xml" not in archive.namelist():
                raise SheetError("This is not an XLSX workbook. Save it as XLSX or CSV.")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions it drops.
            return list(_visible_sheets(data))
    except BoardroomError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise SheetError("The workbook is damaged and cannot be read. Save it again.") from error


def _visible_sheets(data: bytes) -> Iterator[Sheet]:
    # A load gives saved values or formulas. Both are needed to find a formula with no value.
    values = _load(data, data_only=True)
    formulas = _load(data, data_only=False)
    paths = {sheet.name: part.target for sheet, part in values.parser.find_sheets()}
    for sheet in values.wb.worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet, formulas.wb[sheet.title], values.archive.read(paths[sheet.title]))
            yield Sheet(sheet.title, filled_rows(rows))


def _load(data: bytes, *, data_only: bool) -> ExcelReader:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
    reader.read()
    return reader


def _rows(sheet: Any, formulas: Any, xml: bytes) -> Iterator[tuple[int, list[Cell]]]:
    # Read-only mode keeps memory flat but drops the merged ranges, so they come from the XML.
    merges: dict[int, list[tuple[int, int]]] = {}
    for ref in _MERGE.findall(xml):
        left, top, _, bottom = (edge or 0 for edge in range_boundaries(ref.decode()))
        merges.setdefault(top, []).append((left - 1, bottom))
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    formulas.reset_dimensions()
    written = formulas.iter_rows() if _FORMULA.search(xml) else None
    del xml
    carried: dict[int, tuple[Cell, int]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise TooLarge(f"A sheet ends at row {_LAST_ROW:,}.")
        sources = next(written) if written else row
        cells = [_cell(*pair) for pair in zip(row, sources, strict=True)]
        if any(not cell.empty for cell in cells):
            for column, (cell, bottom) in carried.items():
                if bottom >= number:
                    cells += [EMPTY] * (column + 1 - len(cells))
                    cells[column] = cell
        for column, bottom in merges.get(number, ()):
            if column < min(len(cells), MOST_COLUMNS):
                carried[column] = cells[column], bottom
        yield number, cells


def _cell(cell: Any, source: Any) -> Cell:
    value = cell.value
    if value is None:
        if source.data_type == "f" and cell.data_type not in ("s", "str"):
            flaw = "holds a formula that was never worked out. Open the file and save it"
            return Cell(flaw=flaw)
        return EMPTY
    if cell.data_type == "e":
        return Cell(value, flaw=f"holds the error {value}")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time | timedelta):
        return Cell(str(value))
    if isinstance(value, bool | str):
        return Cell(value)
    # A spreadsheet shows 15 digits, and what lies past them is the noise of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    shown = cell.number_format or ""
    if "%" in _LITERAL.sub("", shown):
        return Cell(number * 100, "%")
    first = shown.partition(";")[0]
    words = "".join(map("".join, _SHOWN_TEXT.findall(first))).strip(" ()-")
    # A comma after the digits divides what is shown, and then the number is already whole.
    if (scale := _SCALE.fullmatch(words)) and not re.search(r"[0#],(?![0#])", first):
        flaw = f"holds {plain(number)} but shows {plain(number)}{scale[1]}. Write the whole number"
        return Cell(number, flaw=flaw)
    if is_currency(words):
        return Cell(number, words)
    currency = _CURRENCY.search(shown)
    return Cell(number, "".join(currency.groups("")) if currency else "")
