"""Telling what happened from a budget or a forecast that shares its sheet."""

import re
from dataclasses import replace

from preferences.sheets.cells import EMPTY, Cell, Row, Sheet
from preferences.sheets.tables import Table, visible

_PLAN = r"budget|forecast|plan|projected|projection|estimate"
_NOT_ACTUAL = re.compile(rf"(?:{_PLAN}|variance|difference)\w*", re.IGNORECASE)
_PLAN_IN_TITLE = re.compile(rf"\b(?:{_PLAN})s?\b", re.IGNORECASE)
_ACTUAL = re.compile(r"\bactuals?\b", re.IGNORECASE)


def is_not_actual(cell: Cell) -> bool:
    return bool(_NOT_ACTUAL.fullmatch(cell.text))


def with_months_repeated(sheet: Sheet, start: int) -> Sheet:
    """A month may be written once, over a column for its budget and another for its actual."""
    header, under = sheet.rows[start : start + 2]
    cells: list[Cell] = []
    for column in range(max(len(header.cells), len(under.cells))):
        kind = under.cell(column)
        is_kind = is_not_actual(kind) or _ACTUAL.fullmatch(kind.text)
        repeats = cells and is_kind and header.cell(column).empty
        cells.append(cells[-1] if repeats else header.cell(column))
    while cells[-1].empty:
        cells.pop()
    if tuple(cells) == header.cells:
        return sheet
    rows = list(sheet.rows)
    rows[start] = replace(header, cells=tuple(cells), width=max(header.width, len(cells)))
    return replace(sheet, rows=rows)


def word_over(table: Table, band: Row, column: int) -> tuple[str, Cell]:
    """What the row above the months says of one. A word there holds until the next."""
    for at in range(column, table.unheaded - 1, -1):
        if not band.cell(at).empty:
            return table.cell_name(band, at), band.cell(at)
    return "", EMPTY


def title_warnings(table: Table) -> list[str]:
    """Only a warning, since a firm can be called Budget Rentals."""
    top = table.top_rows
    if any(_ACTUAL.search(cell.text) for row in (*top, *table.rows[:1]) for cell in row.cells):
        return []
    titles = [(table.cell_name(row, 0), row.cell(0).text) for row in top]
    return [
        f"{place} says “{visible(text)[:120]}”. Close a month only with what really happened."
        for place, text in (*titles, ("The sheet's name", table.sheet.name))
        if _PLAN_IN_TITLE.search(text)
    ][:1]
