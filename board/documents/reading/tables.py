"""CSV and XLSX. Each row is a passage that carries its headings, so that it reads alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from board.documents.reading.drawings import drawn_lines
from board.documents.reading.package import RELATED, Part
from board.documents.reading.parts import LeftOut, Reading, counted, passages_at, table_row
from preferences.sheets import Cell, Row, Sheet, read_sheets
from preferences.sheets.workbook import read_workbook

_AMOUNT = re.compile(r"(?:[^\W\d]{1,3}[.$ ])?\W*+\d[\d\W]*+(?:[^\W\d]{1,3}\W*)?")
# A year or a date heads a column of a forecast.
_PERIOD = re.compile(
    r"(?:\d\d?[-/.]){0,2}20\d\d(?:[-/]\d\d?){0,2}[A-Z]?|(?![A-Z]{3} )[^\W\d]{2,3} \d{1,4}"
)
_PLACEHOLDER = re.compile(r"\W+|n/?a|tb[acd]|none", re.IGNORECASE)
_Passages = Iterator[tuple[str, str]]


def read(data: bytes, encoding: str) -> Reading:
    left_out = LeftOut()
    drawn: list[tuple[str, str]] = []
    if data.startswith(b"PK\x03\x04"):
        sheets = read_workbook(data, as_shown=True)
        drawn.extend(_beside_the_cells(Part.main(data), left_out))
    else:
        sheets = read_sheets(data, encoding=encoding)
    warnings = [left_out.warning, *(sheet.notice for sheet in sheets)]
    if hiding := [sheet.name for sheet in sheets if sheet.hides]:
        warnings.append(f"Hidden rows or columns were left out of: {', '.join(hiding[:12])}.")
    rows = [row for sheet in sheets for row in sheet.rows]
    if flawed := sum(bool(cell.flaw) for row in rows for cell in row.cells):
        warnings.append(
            f"{counted(flawed, 'cell')} with an error, or a formula that was never worked out, "
            "could not be read. Open the workbook and save it."
        )
    passages = [passage for sheet in sheets for passage in _passages(sheet)]
    return Reading(passages + drawn, counted(len(rows), "row"), " ".join(filter(None, warnings)))


def _beside_the_cells(book: Part, left_out: LeftOut) -> _Passages:
    for listed in book.xml().iterfind("{*}sheets/{*}sheet"):
        left_out.place = name = listed.get("name")
        if listed.get("state", "visible") != "visible":
            left_out.add("hidden sheet")
            continue
        sheet = book.linked(listed.get(f"{RELATED}id"))
        for comments in sheet.all("comments"):
            left_out.add("comment", len(comments.xml().findall("*/{*}comment")))
        for drawing in sheet.all("drawing"):
            text = "\n".join(drawn_lines(drawing.xml(), drawing, left_out))
            yield from passages_at(f"{name}, charts and text boxes", text)


def _passages(sheet: Sheet) -> _Passages:
    headings: list[str] = []
    for block in _blocks(sheet.rows):
        start, end = _header(block, headings)
        if end:
            headings = _headings(block[start:end])
        elif len(block[0].cells) > len(headings) + 1 or _narrower(block, headings):
            headings = []
        for index, row in enumerate(block):
            if index >= end and headings and _heads_anew(block, index, end):
                headings = _headings([row])
                text = " | ".join(filter(None, headings))
            else:
                text = _labelled(row, headings if index >= end else [])
            place = f"{sheet.name}, row {row.number}" if sheet.name else f"row {row.number}"
            yield from passages_at(place, text)


def _labelled(row: Row, headings: Sequence[str]) -> str:
    if _filled(row) == 1 and not any(map(_is_amount, row.cells)):
        headings = []  # A title, or a note.
    return table_row(
        f"{heading}: {_line(cell)}" if heading else _line(cell)
        for heading, cell in zip_longest(headings, row.cells)
        if cell and _line(cell)
    )


def _blocks(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """An empty row may end one table, or only set its total apart."""
    block: list[Row] = []
    for row in rows:
        if block and row.number > block[-1].number + 1:
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _header(block: Sequence[Row], held: Sequence[str]) -> tuple[int, int]:
    """Where the block's rows of headings start and end. Both are 0 if it has none."""
    widest = max(map(_filled, block[:30]))
    start = next(at for at, row in enumerate(block) if _filled(row) > widest / 2)
    if not _is_headings(block[start]) or (held and len(block) == start + 1):
        return 0, 0
    if _lists_names_and_values(block[start:]):
        return 0, 0
    # Under a table, words over more words are likelier to be more of its rows, or notes.
    under = (cell for row in block[start + 1 : start + 4] for cell in row.cells)
    if held and not any(map(_is_amount, under)):
        return 0, 0
    end = start + 1
    while start and end - start < 3 and _groups(block[start - 1], block[start]):
        start -= 1
    while end < len(block) - 1 and end - start < 3 and _groups(block[end - 1], block[end]):
        end += 1
    return start, end


def _lists_names_and_values(rows: Sequence[Row]) -> bool:
    """What stands under a heading is all of a kind. A company's name, rent and margin are not."""
    if any(_filled(row) > 2 for row in rows):
        return False
    name, value = (at for at, cell in enumerate(rows[0].cells) if not cell.empty)
    if _line(rows[0].cell(name)).endswith(":") and not _line(rows[0].cell(value)).endswith(":"):
        return True
    kinds = Counter(_kind(row.cell(value)) for row in rows[1:] if not row.cell(value).empty)
    del kinds["placeholder"]
    return 3 * max(kinds.values(), default=1) <= 2 * kinds.total()


def _kind(cell: Cell) -> str:
    text = _line(cell)[:60]
    if _is_amount(cell):
        return re.sub(r"[\d\s.,'’()+−-]|(?<=\d)[kKmM]\b", "", text)  # Its currency or unit.
    if _PERIOD.fullmatch(text):
        return "period"
    return "placeholder" if _PLACEHOLDER.fullmatch(text) else "words"


def _groups(upper: Row, lower: Row) -> bool:
    """Whether `upper` names groups of the columns that `lower` heads, as years do quarters."""
    if not (_is_headings(lower) and not any(map(_is_amount, upper.cells))):
        return False
    if _filled(upper) == 1:
        return upper.cells[0].empty and upper.cells[-1].span > 1
    last = len(lower.cells)
    gaps = sum(upper.cell(at).empty and not lower.cell(at).empty for at in range(1, last))
    return gaps > 0 and (gaps > 1 or any(cell.span > 1 for cell in upper.cells))


def _headings(rows: Sequence[Row]) -> list[str]:
    columns: list[list[str]] = [[] for _ in range(max(len(row.cells) for row in rows))]
    for row in rows:
        # A CSV file has no merged cells, and leaves the rest of a group empty.
        spreads = row is not rows[-1] and all(cell.span == 1 for cell in row.cells)
        name = ""
        reach = 0
        for at, names in enumerate(columns):
            if not row.cell(at).empty:
                name = _line(row.cell(at))[:60]
                reach = len(columns) if spreads and at else at + row.cell(at).span
            if at < reach and name not in names:
                names.append(name)
    return [" ".join(names) for names in columns]


def _heads_anew(block: Sequence[Row], index: int, first: int) -> bool:
    """A second table with no empty row before it: only words, between rows that hold amounts."""
    row = block[index]
    if not (first < index < len(block) - 1 and _is_headings(row)):
        return False
    amounts = [at for at, cell in enumerate(block[index + 1].cells) if _is_amount(cell)]
    names = [_line(row.cell(at)).casefold() for at in amounts]
    # "Included" under Price is a value. Two such words, each its own, are headings.
    return (
        len(set(names)) == len(names) > 1
        and all(len(name) > 3 for name in names)
        and any(map(_is_amount, block[index - 1].cells))
    )


def _narrower(block: Sequence[Row], headings: Sequence[str]) -> bool:
    """Several rows that all stop short of the headings are another table."""
    return len(block) > 1 and all(len(row.cells) < len(headings) for row in block)


def _is_headings(row: Row) -> bool:
    return _filled(row) > 1 and not any(map(_is_amount, row.cells))


def _filled(row: Row) -> int:
    return sum(not cell.empty for cell in row.cells)


def _line(cell: Cell) -> str:
    return " ".join(cell.text.split())


def _is_amount(cell: Cell) -> bool:
    text = _line(cell)[:60]
    return bool(_AMOUNT.fullmatch(text)) and not _PERIOD.fullmatch(text)
