"""Finding the months of a sheet, across or down, and the lines that go with them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from preferences.base import capped
from preferences.base.amounts import AmountError, Notation, Unit
from preferences.base.months import last_day
from preferences.errors import TooLarge
from preferences.sheets.cells import EMPTY, Cell, Row, Sheet, SheetError, SheetProblems
from preferences.sheets.profit_and_loss import actuals, names
from preferences.sheets.profit_and_loss.months import settle, written_month
from preferences.sheets.profit_and_loss.statement import Statement, StatementEntry, StatementLine
from preferences.sheets.reading import read_sheets
from preferences.sheets.tables import Amounts, Table, needs_converting, simple, visible

MOST_MONTHS = 120
MOST_LINES = 400
_HEADER_WITHIN = 50
_NUMBER = re.compile(r"[^\w]*(?:[A-Z]{1,3}\W*)?[0-9][0-9.,'’\s]*(?:[A-Za-z]{1,3})?[^\w]*")
_DASHES = ("-", "–", "—")


@dataclass(frozen=True)
class _MonthSlot:
    """A row or a column that stands where a month should."""

    text: str
    place: str
    cells: list[tuple[str, Cell]]  # For each line, a place and its cell.
    over: tuple[str, Cell] = ("", EMPTY)  # A word above the month, such as Forecast.


@dataclass(frozen=True)
class _Grid:
    table: Table
    slots: list[_MonthSlot]
    lines: list[StatementLine]  # With no entries yet.
    rows: list[Row]  # Those that hold figures.


def read_statement(
    data: bytes, *, notation: Notation, sheet: str = "", encoding: str = ""
) -> Statement:
    """Raises SheetError, or SheetProblems with a sentence for each cell that is in doubt."""
    return capped.run_capped(_statement, data, notation, sheet, encoding)


def _statement(data: bytes, notation: Notation, sheet: str, encoding: str) -> Statement:
    grid = _only_grid(read_sheets(data, is_heading=_is_heading, encoding=encoding), sheet)
    if len(grid.slots) > 2 * MOST_MONTHS or len(grid.lines) > MOST_LINES:
        raise TooLarge(f"A sheet can have at most {MOST_MONTHS} months and {MOST_LINES} lines.")
    warnings = grid.table.notices + actuals.title_warnings(grid.table)
    problems = list(filter(None, map(grid.table.shape_problem, grid.rows)))
    slots = _by_month(grid, warnings, problems)
    cells = (cell for slot in slots.values() for _, cell in slot.cells)
    amounts = grid.table.amounts(cells, notation)
    problems += _scaled(grid, notation)
    problems += _cumulative(grid.table)
    problems += _second_header(grid)
    if problems:
        raise SheetProblems(problems)
    if not slots:
        raise SheetError("No month in the sheet has figures.")
    months = sorted(slots)
    seen: Counter[str] = Counter()
    lines = []
    for index, line in enumerate(grid.lines):
        entries = tuple(_entry(*slots[month].cells[index], amounts) for month in months)
        line = replace(line, entries=entries)
        # Numbered where a name repeats. A heading often has the name of a line under it.
        name = "" if line.is_heading else simple(line.label) or "unnamed"
        seen[name] += 1
        lines.append(replace(line, key=name if seen[name] == 1 else f"{name}-{seen[name]}"))
    return Statement(tuple(months), tuple(lines), tuple(warnings))


def _is_heading(text: str) -> bool:
    if len(text) > 60:
        return False
    named = names.group_role(text) or names.is_cash(text) or simple(text) in ("month", "total")
    return bool(named and not re.search("[,;|\t]", text)) or written_month(text) is not None


def _is_number(cell: Cell) -> bool:
    return isinstance(cell.value, Decimal) or bool(_NUMBER.fullmatch(cell.text[:60]))


def _is_figure(cell: Cell) -> bool:
    return _is_number(cell) and not _is_month(cell)


def _is_month(cell: Cell) -> bool:
    return isinstance(cell.value, str) and written_month(cell.text) is not None


def _only_grid(sheets: list[Sheet], name: str) -> _Grid:
    if name:
        known = ", ".join(visible(sheet.name) for sheet in sheets if sheet.name) or "none"
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == name.strip().casefold()]
        if not sheets:
            raise SheetError(f"There is no sheet called {visible(name)}. The file has: {known}.")
    grids = list(filter(None, map(_grid, sheets)))
    if len(grids) > 1:
        known = ", ".join(visible(grid.table.sheet.name) for grid in grids)
        raise SheetError(f"More than one sheet has months: {known}. Name the one to read.")
    if not grids:
        raise SheetError(
            "No months with figures were found. Head each column, or begin each row, with its "
            "month, such as Jan 2027 or 2027-01."
        )
    return grids[0]


def _grid(sheet: Sheet) -> _Grid | None:
    top = sheet.rows[:_HEADER_WITHIN]
    down = Counter(
        column
        for row in top
        if any(map(_is_figure, row.cells))
        for column, cell in enumerate(row.cells)
        if _is_month(cell)
    )
    across = [len(_month_columns(sheet, index)) for index in range(len(top))]
    if not sheet.from_json and max(across, default=0) > max(down.values(), default=0):
        start = across.index(max(across))
        sheet = actuals.with_months_repeated(sheet, start)
        return _across(sheet, start, _month_columns(sheet, start))
    if down:
        return _down(sheet, down.most_common(1)[0][0])
    if named := _named_as_months(sheet):
        return _down(sheet, named[0])
    return _one_month(sheet)


def _month_columns(sheet: Sheet, index: int) -> list[int]:
    row = sheet.rows[index]
    below = sheet.rows[index + 1 : index + _HEADER_WITHIN]
    columns = [column for column, cell in enumerate(row.cells) if _is_month(cell)]
    has_figures = any(_is_figure(other.cell(column)) for column in columns for other in below)
    # A lone date in the first column is a title's, even with account codes under it.
    return columns if has_figures and columns != [0] else []


def _named_as_months(sheet: Sheet) -> list[int]:
    """Columns headed Month, so that a month that cannot be read is refused by its cell."""
    return [
        column
        for row in sheet.rows[: min(_HEADER_WITHIN, len(sheet.rows) - 1)]
        for column, cell in enumerate(row.cells)
        if simple(cell.text) in ("month", "date", "period")
        and any(names.group_role(other.text) for other in row.cells)
    ]


def _one_month(sheet: Sheet) -> _Grid | None:
    """A report for one month names it in the title, over a single column headed Total."""
    titled = None
    for index, row in enumerate(sheet.rows[:_HEADER_WITHIN]):
        if titled and len(row.cells) > 1 and simple(row.cells[-1].text) in ("total", "amount"):
            grid = _across(sheet, index, [len(row.cells) - 1])
            place = grid.table.cell_name(titled, 0)
            slot = replace(grid.slots[0], text=titled.cells[0].text, place=place)
            return replace(grid, slots=[slot])
        text = row.cells[0].text
        # A bare day, such as 31 March 2027, may be the end of a year or the day of printing.
        is_day = len(re.findall("[0-9]+", text)) == 2 or not re.search("[A-Za-z]{3}", text)
        if _is_month(row.cells[0]) and ("month" in text.casefold() or not is_day):
            titled = row
    return None


def _across(sheet: Sheet, start: int, month_columns: list[int]) -> _Grid:
    header = sheet.rows[start]
    rows = [row for row in sheet.rows[start + 1 :] if row.cells != header.cells]
    others = [column for column in range(len(header.cells)) if column not in month_columns]
    worded = [
        column
        for column in others
        if any(re.search(r"[^\W\d_]{4}", row.cell(column).text) for row in rows)
    ]
    labels = [column for column in worded if column < month_columns[0]] or worded[:1]
    if not labels:
        raise SheetError(f"The rows under row {header.number} need names, such as Revenue or Rent.")
    table = Table(sheet, header, rows, unheaded=max(month_columns[0], 1))
    band = sheet.rows[start - 1] if start else Row(0, ())
    slots = [
        _MonthSlot(
            header.cell(column).text,
            table.cell_name(header, column),
            [
                (table.cell_name(row, column), _beside(row.cell(labels[-1]), row.cell(column)))
                for row in rows
            ],
            actuals.word_over(table, band, column),
        )
        for column in range(len(header.cells))
        if column not in labels and (column >= month_columns[0] or _may_be_month(header, column))
    ]
    lines = []
    for row in rows:
        texts = [text for column in labels if (text := visible(row.cell(column).text)[:120])]
        category = next((text for text in texts if len(texts) > 1 and names.group_role(text)), "")
        if category:
            texts.remove(category)
        place = table.cell_name(row, labels[-1])
        lines.append(StatementLine("", " ".join(texts), place, (), category))
    figured = [row for row in rows if any(_is_number(row.cell(at)) for at in month_columns)]
    return _Grid(table, slots, lines, figured)


def _beside(label: Cell, cell: Cell) -> Cell:
    """A line is often struck out by its label alone."""
    if label.flaw and not cell.empty:
        return replace(cell, flaw=cell.flaw or f"has a label that {label.flaw}")
    return cell


def _may_be_month(header: Row, column: int) -> bool:
    """Left of the first month stand codes and labels, or else a month that is misspelt."""
    return bool(re.search("[0-9]{2}", header.cell(column).text))


def _down(sheet: Sheet, at: int) -> _Grid | None:
    def likeness(index: int) -> tuple[int, int, int]:
        cells = [cell for cell in sheet.rows[index].cells if not cell.empty]
        worded = sum(not _is_number(cell) for cell in cells)
        return sum(_is_heading(cell.text) for cell in cells if len(cells) > 1), worded, index

    top = sheet.rows[:_HEADER_WITHIN]
    starts = (_is_month(row.cell(at)) and any(map(_is_figure, row.cells)) for row in top)
    first = next((index for index, starts_here in enumerate(starts) if starts_here), len(top))
    if first == 0:
        raise SheetError("No header row was found. Name the columns: Month, Cash, Cost, Revenue.")
    start = max(range(first), key=likeness)
    header = sheet.rows[start]
    rows = [
        row
        for row in sheet.rows[start + 1 :]
        if row.cells != header.cells and (len(row.cells) > 1 or _is_month(row.cell(at)))
    ]
    table = Table(sheet, header, rows, unheaded=at + 1)
    headings = [(column, text) for column, text in table.headings if column != at]
    slots = [
        _MonthSlot(
            row.cell(at).text or row.cell(0).text,
            table.cell_name(row, at),
            [
                (table.cell_name(row, column), _beside(header.cell(column), row.cell(column)))
                for column, _ in headings
            ],
        )
        for row in rows
    ]
    lines = [
        StatementLine("", text[:120], table.cell_name(header, column), ())
        for column, text in headings
    ]
    return _Grid(table, slots, lines, rows)


def _by_month(grid: _Grid, warnings: list[str], problems: list[str]) -> dict[date, _MonthSlot]:
    dated = []
    for slot in grid.slots:
        shown = visible(slot.text)[:60]
        written = written_month(slot.text)
        if written and written.is_part:
            warnings.append(f"{slot.place}: “{shown}” is part of a month, and was left out.")
        elif written:
            dated.append((slot, written))
        elif any(_is_number(cell) for _, cell in slot.cells) and not names.is_summary(shown):
            what = f"“{shown}” is not a month" if shown else "these figures have no month"
            problems.append(f"{slot.place}: {what}. Write it as Jan 2027, or remove its figures.")
    title = " ".join(cell.text for row in grid.table.top_rows for cell in row.cells)
    years = set(re.findall(r"(?<![0-9])20[0-9]{2}(?![0-9])", title))
    days = settle([written for _, written in dated], int(*years) if len(years) == 1 else None)
    found: dict[date, _MonthSlot] = {}
    only_planned = {}
    for (slot, written), day in zip(dated, days, strict=True):
        shown = f"{slot.place}: “{visible(slot.text)[:60]}”"
        said = (*slot.cells, slot.over)
        planned = [(at, cell) for at, cell in said if actuals.is_not_actual(cell)]
        if day is None:
            doubt = "could have the day or the month first" if written.has_year else "has no year"
            problems.append(f"{shown} {doubt}. Write it as Jan 2027 or 2027-01.")
        elif all(cell.empty for _, cell in slot.cells):
            warnings.append(f"{shown} has no figures, and was left out.")
        elif planned:
            place, cell = planned[0]
            why = f"{place} says “{cell.text}”, so {day:%B %Y} was left out."
            only_planned[day.replace(day=1)] = why
        elif twin := found.get(day.replace(day=1)):
            problems.append(f"{shown} is there twice ({twin.place}). Keep one of the two.")
        else:
            found[day.replace(day=1)] = slot
            # A spreadsheet turns a typed "Jan 27" into the 27th of January of the present year.
            if day not in (day.replace(day=1), last_day(day)):
                warnings.append(f"{shown} was read as the whole of {day:%B %Y}.")
    warnings += (why for month, why in only_planned.items() if month not in found)
    return found


def _scaled(grid: _Grid, notation: Notation) -> list[str]:
    """A label, a corner or a footnote can say "in thousands", as a title can."""
    table = grid.table
    figured = {row.number for row in grid.rows}
    return [
        f"{table.cell_name(row, column)} says “{visible(cell.text)[:120]}”, and nothing is "
        f"converted. Give whole values, with money in {notation.currency}, and remove those words."
        for row in table.sheet.rows
        if row.number >= table.header.number
        for column, cell in enumerate(row.cells)
        if _has_other_unit(cell.text, notation)
        or ((row.number not in figured or column == 0) and needs_converting(cell.text, notation))
    ]


def _cumulative(table: Table) -> list[str]:
    """“Year to date” alone also titles ordinary reports by month."""
    return [
        f"{table.cell_name(row, column)} says “{visible(cell.text)[:120]}”. "
        "Give each month's own figures, and not the total so far."
        for row in table.sheet.rows
        if row.number < table.header.number
        for column, cell in enumerate(row.cells)
        if re.search(r"\b(?:cumulative|running total)", cell.text, re.IGNORECASE)
    ]


def _has_other_unit(text: str, notation: Notation) -> bool:
    """Such as `Revenue EUR`, `Cost (k)`, or `EUR` alone in a column of currencies."""
    name, _, last = text[:120].rpartition(" ")
    if name and not _is_heading(name):
        return False
    unit = last.strip("()[]")
    is_code = len(unit) == 3 and unit.isupper()
    is_scale = bool(name) and unit.casefold() in ("k", "m", "thousands", "millions")
    return is_scale or (is_code and needs_converting(f"({unit})", notation))


def _second_header(grid: _Grid) -> list[str]:
    """A table under the first would have its figures read under the first one's headings."""
    table = grid.table
    return [
        f"{table.place(row)} starts a second table. Put each table in a file of its own."
        for row in table.rows
        if not any(map(_is_figure, row.cells))
        and sum(_is_heading(cell.text) for cell in row.cells) > 1
    ]


def _entry(place: str, cell: Cell, amounts: Amounts) -> StatementEntry:
    if cell.flaw:
        return StatementEntry(place, problem=f"It {cell.flaw}.")
    if cell.empty:
        return StatementEntry(place)
    if cell.text in _DASHES:
        return StatementEntry(place, Decimal(0))
    try:
        return StatementEntry(place, amounts.read(cell, Unit.MONEY))
    except AmountError as error:
        return StatementEntry(place, problem=visible(str(error)))
