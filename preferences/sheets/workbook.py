"""XLSX: its visible sheets, with a merged cell in each of its rows."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import pairwise
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from preferences.errors import BoardroomError, TooLarge
from preferences.sheets import office
from preferences.sheets.cells import (
    EMPTY,
    MOST_COLUMNS,
    Budget,
    Cell,
    Sheet,
    SheetError,
    check_width,
    filled_rows,
)
from preferences.sheets.workbook_cells import shown_cell, value_cell

_LAST_ROW = 1_048_576
_MERGE = re.compile(rb'mergeCell [^<>]*?ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ROW = re.compile(rb"<(\w+:|)row[ >]")
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( [^<>]*?hidden="(?:1|true)"[^<>]*)>')
_ATTRIBUTE = re.compile(rb' (r|min|max)="([0-9]{1,7})"')
# A run of a cell's text that has a style of its own: that style, the opening tag, and the text.
_RUN = re.compile(rb"(<(?:\w+:)?rPr>(?:<[^<>]*/>|\s){0,200}</(?:\w+:)?rPr>\s*)(<[^<>]*>)([^<]*)")
_STRUCK = re.compile(rb'[<:]strike(?: val="(?:1|true)")? ?/>')
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)[^<>]{0,50}>([^<]{1,2000})")
# For a font, a colour, a size, or such things as the page's number.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|[0-9]+|.)')


def read_workbook(data: bytes, *, as_shown: bool = False) -> list[Sheet]:
    """`as_shown` gives each cell as its text on screen, and leaves out what is hidden."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions it drops.
            return list(_visible_sheets(data, as_shown))
    except (BoardroomError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise SheetError("The workbook is damaged and cannot be read. Save it again.") from error


def _visible_sheets(data: bytes, as_shown: bool) -> Iterator[Sheet]:
    file = office.usual_package(data, lambda xml: _RUN.sub(_run_as_seen, xml))
    # A load gives saved values or formulas. Both are needed to find a formula with no value.
    values = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    if "xl/workbook.xml" not in values.valid_files:
        raise SheetError("This is not an XLSX workbook. Save it as XLSX or CSV.")
    for name in values.valid_files:
        if name.startswith("xl/worksheets/"):
            _check_widths(values.archive.read(name))
    formulas = ExcelReader(file, read_only=True, data_only=False, keep_links=False)
    values.read()
    formulas.read()
    paths = {sheet.name: part.target for sheet, part in values.parser.find_sheets()}
    budget = Budget()
    for sheet in values.wb.worksheets:
        if sheet.sheet_state == "visible":
            xml = values.archive.read(paths[sheet.title])
            rows = _rows(sheet, formulas.wb[sheet.title], xml, as_shown)
            hides = bool(_HIDDEN.search(xml))
            yield Sheet(sheet.title, filled_rows(rows, budget), hides=hides, margins=_margins(xml))


def _margins(xml: bytes) -> str:
    """The header and footer of the printed page, which read-only mode drops."""
    written = unescape(b" ".join(_MARGIN.findall(xml)[:6]).decode(errors="replace"))
    return " ".join(_MARGIN_CODE.sub(" ", written).split())


def _run_as_seen(run: re.Match[bytes]) -> bytes:
    """openpyxl joins a cell's runs, which would make 9,000 with a raised 1 into 9,0001."""
    style, tag, text = run.groups()
    if _STRUCK.search(style):
        text = b""
    elif b'"superscript"' in style and b"&" not in text:
        text = office.raised(text.decode()).encode()
    elif b'"subscript"' in style and b"&" not in text:
        text = office.lowered(text.decode()).encode()
    return style + tag + text


def _check_widths(xml: bytes) -> None:
    """openpyxl builds all of a row's cells before it hands over the first."""
    first = _ROW.search(xml)
    tags = [b"<%sc%s" % (first[1], end) for end in (b" ", b">", b"/")] if first else []
    starts = [row.start() for row in _ROW.finditer(xml)]
    if len(starts) > _LAST_ROW:
        raise TooLarge(f"A sheet ends at row {_LAST_ROW:,}.")
    for start, end in pairwise([*starts, len(xml)]):
        check_width(sum(xml.count(tag, start, end) for tag in tags))


def _hidden(xml: bytes) -> tuple[set[int], set[int]]:
    """The numbers of the hidden rows, and of the hidden columns from 0."""
    rows = set()
    columns: set[int] = set()
    for tag, attributes in _HIDDEN.findall(xml):
        found = {name: int(number) for name, number in _ATTRIBUTE.findall(attributes)}
        if tag == b"row":
            rows.add(found.get(b"r", 0))
        else:
            columns.update(range(found[b"min"] - 1, min(found[b"max"], MOST_COLUMNS)))
    return rows, columns


def _rows(
    sheet: Any, formulas: Any, xml: bytes, as_shown: bool
) -> Iterator[tuple[int, list[Cell]]]:
    # Read-only mode keeps memory flat but drops the merged ranges, so they come from the XML.
    merges: dict[int, list[tuple[int, int, int]]] = {}
    for ref in _MERGE.findall(xml):
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(ref.decode()))
        merges.setdefault(top, []).append((left - 1, right - left + 1, bottom))
    hidden_rows, hidden_columns = _hidden(xml) if as_shown else (set(), set())
    read = shown_cell if as_shown else value_cell
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    formulas.reset_dimensions()
    written = formulas.iter_rows() if _FORMULA.search(xml) else None
    carried: dict[int, tuple[Cell, int]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise TooLarge(f"A sheet ends at row {_LAST_ROW:,}.")
        sources = next(written) if written else row
        cells = [
            EMPTY if column in hidden_columns else read(*pair)
            for column, pair in enumerate(zip(row, sources, strict=True))
        ]
        if any(not cell.empty for cell in cells):
            for column, (cell, bottom) in carried.items():
                if bottom >= number:
                    cells += [EMPTY] * (column + 1 - len(cells))
                    cells[column] = cell
        for column, span, bottom in merges.get(number, ()):
            if column < min(len(cells), MOST_COLUMNS):
                cells[column] = replace(cells[column], span=span)
                carried[column] = cells[column], bottom
        if number not in hidden_rows:
            yield number, cells
