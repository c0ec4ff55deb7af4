"""CSV and XLSX. Each row is a passage that carries its headings, so that it reads alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from board.documents.reading.parts import Reading, counted, passages_at
from preferences.sheets import Cell, Row, Sheet, read_sheets

_AMOUNT = re.compile(r"\W*\d[\d\W]*(?:[kKmM]|[A-Z]{3})?\W*")
# A year or a date heads a column of a forecast.
_PERIOD = re.compile(r"(?:\d\d?[-/.]){0,2}20\d\d(?:[-/]\d\d?){0,2}")


def read(data: bytes) -> Reading:
    sheets = read_sheets(data)
    passages = [passage for sheet in sheets for passage in _passages(sheet)]
    flawed = sum(bool(cell.flaw) for sheet in sheets for row in sheet.rows for cell in row.cells)
    warning = (
        f"{counted(flawed, 'cell')} with an error, or a formula that was never worked out, "
        "could not be read. Open the workbook and save it."
    )
    rows = sum(len(sheet.rows) for sheet in sheets)
    return Reading(passages, counted(rows, "row"), warning if flawed else "")


def _passages(sheet: Sheet) -> Iterator[tuple[str, str]]:
    header = _header(sheet.rows)
    for row in sheet.rows:
        headings = header.cells if header and row.number > header.number else ()
        cells = (
            f"{_line(heading)[:60]}: {_line(cell)}" if _line(heading) else _line(cell)
            for heading, cell in zip_longest(headings, row.cells, fillvalue=Cell())
            if _line(cell)
        )
        place = f"{sheet.name}, row {row.number}" if sheet.name else f"row {row.number}"
        yield from passages_at(place, " | ".join(cells))


def _line(cell: Cell) -> str:
    return " ".join(cell.text.split())


def _header(rows: Sequence[Row]) -> Row | None:
    """The first row that is about as full as any, past a title, unless it holds amounts."""
    widths = [sum(not cell.empty for cell in row.cells) for row in rows[:30]]
    for row, width in zip(rows, widths, strict=False):
        if width > max(widths) / 2:
            return None if any(_is_amount(_line(cell)) for cell in row.cells) else row
    return None


def _is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text)) and not _PERIOD.fullmatch(text)
