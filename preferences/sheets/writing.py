"""Writing a table a row at a time. Text stays text, and numbers stay numbers."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import IO, Any

from preferences.base.amounts import Notation, format_number
from preferences.gate import json_ready
from preferences.sheets.delimited import FORMULA
from preferences.sheets.records import FORMAT

LONGEST_CELL = 32_767  # In a workbook.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

Rows = Iterable[Sequence[Any]]


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"

    @property
    def content_type(self) -> str:
        return {
            Format.CSV: "text/csv; charset=utf-8",
            Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Format.JSON: "application/json",
        }[self]


def write_table(
    file: IO[bytes], kind: Format, name: str, header: Sequence[str], rows: Rows
) -> None:
    """Values are text, numbers, booleans or None; in JSON, also lists and dicts."""
    writers = {Format.CSV: _csv, Format.XLSX: _xlsx, Format.JSON: _json}
    writers[kind](file, name, header, rows)


def _csv(file: IO[bytes], name: str, header: Sequence[str], rows: Rows) -> None:
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads a local code page.
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow(map(_field, header))
    writer.writerows(map(_field, row) for row in rows)


def _field(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return format_number(Decimal(str(value)), Notation()).replace(",", "")


def _xlsx(file: IO[bytes], name: str, header: Sequence[str], rows: Rows) -> None:
    # Imported here because it is slow to load, and most commands never need it.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(name.capitalize())
    sheet.freeze_panes = "A2"
    for column in range(1, len(header) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = 28

    def text(value: str) -> Any:
        if len(value) > LONGEST_CELL:
            value = f"{value[: LONGEST_CELL - 1]}…"
        cell = WriteOnlyCell(sheet, _LIKE_AN_ESCAPE.sub("_x005F_", _NOT_XML.sub("\ufffd", value)))
        cell.data_type = "s"  # openpyxl would take "=…" for a formula.
        return cell

    headings = list(map(text, header))
    for heading in headings:
        heading.font = Font(bold=True)
    sheet.append(headings)
    for row in rows:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(file)


def _json(file: IO[bytes], name: str, header: Sequence[str], rows: Rows) -> None:
    file.write(f'{{"format": {FORMAT}, "{name}": ['.encode())
    for place, row in enumerate(rows):
        record = json.dumps(dict(zip(header, row, strict=True)), default=json_ready)
        file.write(f"{',' if place else ''}\n  {record}".encode())
    file.write(b"\n]}\n")
