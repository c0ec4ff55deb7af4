"""A sheet with its header found, and its cells read as amounts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, takewhile

from preferences.base.amounts import (
    COMMA,
    POINT,
    AmountError,
    Notation,
    Unit,
    format_shown_by,
    parse_amount,
    plain,
)
from preferences.base.currencies import is_currency
from preferences.base.text import clean_line
from preferences.gate import is_legal_form
from preferences.sheets.cells import Cell, Row, Sheet, SheetError
from preferences.sheets.reading import read_sheets
from preferences.sheets.records import Unfold

_HEADER_WITHIN = 50
# Two cells, joined by a unit separator, that were one amount until its comma split it.
_THOUSANDS = r"(?:^|\x1f)[-($€£ ]*([1-9][0-9]{0,2})\x1f"
_SPLIT_NUMBER = re.compile(_THOUSANDS + "([0-9]{3})(?![0-9])")
_LOST_THOUSANDS = re.compile(_THOUSANDS + "(0[0-9]{2})(?![0-9])")
# Only one of the two has the currency's sign: `$5` and `500`, or `12` and `50 €`.
_SPLIT_MONEY = re.compile(
    r"(?:^|\x1f)(?:([-( ]*[$€£][-( ]*[1-9][0-9]{0,2})\x1f([0-9]{3}(?:\.[0-9]+)?\)?)"
    r"|(-?[0-9.]+)\x1f([0-9]{2,3} ?€))(?=\x1f|$)"
)
_ACCOUNTING_ZERO = re.compile(r"([$€£¥]) ?[-–]|[-–] ?([$€£¥])")
# What a title says of the amounts under it: "in thousands", "$000s", "(EUR)".
_TITLE_SCALE = re.compile(
    r"(?:\bin |\()(?:\S{1,3} )?(?:thousands|millions|billions)\b"
    r"|(?:[$€£¥(]|\b(?:in|USD|EUR|GBP) )['’]?000(?![0-9])|[$€£¥] ?[km]\b|\bk[$€£]",
    re.IGNORECASE,
)
_TITLE_MARK = re.compile(r"(?:\b(?:in|currency:?) |\()(?=([^\s().,;:]+))", re.IGNORECASE)


def simple(text: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def visible(text: str) -> str:
    """One line, without the invisible characters that pasting leaves."""
    line = clean_line(re.sub("[\u200b\u2060\ufeff\u00ad]", "", text))
    return unicodedata.normalize("NFC", line)


@dataclass(frozen=True)
class Amounts:
    """How one file writes numbers. It is `settled` where a cell proves the format."""

    notation: Notation
    settled: bool

    def read(self, cell: Cell, unit: Unit | None, *, monthly: bool = True) -> Decimal:
        """Raises AmountError."""
        if not isinstance(cell.value, Decimal):
            if dash := _ACCOUNTING_ZERO.fullmatch(visible(cell.text)):
                return parse_amount(f"0 {dash[1] or dash[2]}", self.notation, unit)
            # `$5,000` is five thousand, even beside cells that have decimal commas.
            settled = self.settled and not re.search("[$£€]", cell.text)
            return parse_amount(
                visible(cell.text), self.notation, unit, settled=settled, monthly=monthly
            )
        if cell.mark:
            # Only to refuse another unit or currency. A number's own text has a decimal point.
            parse_amount(cell.text, Notation(self.notation.currency, POINT), unit, settled=True)
        return Decimal(plain(cell.value))


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: Row
    rows: list[Row]
    # How many columns at the left need no heading. Data frames write their index in the first.
    unheaded: int = 1

    @property
    def notices(self) -> list[str]:
        """What a person must be told of how the file was read, with its result or its problems."""
        hidden = "The sheet has hidden rows or columns, and they were read too."
        return [text for text in (self.sheet.notice, hidden * self.sheet.hides) if text]

    @property
    def top_rows(self) -> list[Row]:
        """Any titles, and then the header."""
        return [row for row in self.sheet.rows if row.number <= self.header.number]

    @property
    def headings(self) -> Iterator[tuple[int, str]]:
        cells = enumerate(self.header.cells)
        return ((column, visible(cell.text)) for column, cell in cells if not cell.empty)

    def place(self, row: Row, column: int | None = None) -> str:
        """Such as `Row 4, cell B4 (value)`."""
        start = f"{'Item' if self.sheet.from_json else 'Row'} {row.number}"
        if column is None:
            return start
        heading = visible(self.header.cell(column).text)[:60]
        if self.sheet.from_json:
            return f"{start}, {heading}"
        return f"{start}, cell {_letters(column)}{row.number}{heading and f' ({heading})'}"

    def cell_name(self, row: Row, column: int) -> str:
        """Such as `Cell B4`."""
        if not self.sheet.from_json:
            return f"Cell {_letters(column)}{row.number}"
        return "The JSON" if row is self.header else self.place(row, column)

    def shape_problem(self, row: Row) -> str | None:
        """Why a row's cells cannot be trusted to stand under their headings."""
        hint = ""
        if self.sheet.separator:
            hint = f" If a value holds a “{self.sheet.separator}”, put it in quotation marks."
        for column, cell in enumerate(row.cells):
            if column >= self.unheaded and not cell.empty and self.header.cell(column).empty:
                return f"{self.place(row, column)}: it has a value but no heading.{hint}"
        if self.sheet.separator == "," and (doubt := self._split_by_a_comma(row, hint)):
            return f"{self.place(row)}: {doubt}"
        return None

    def _split_by_a_comma(self, row: Row, hint: str) -> str | None:
        """An unquoted `5,000` shifts the later cells, and would silently be read as 5."""
        texts = [cell.text for cell in row.cells]
        joined = "\x1f".join(texts)
        if found := _SPLIT_MONEY.search(joined):
            return (
                f"{','.join(filter(None, found.groups()))} could be one number or two cells.{hint} "
                "If they are two, leave out the currency's sign."
            )
        split = _SPLIT_NUMBER if row.width > self.header.width else _LOST_THOUSANDS
        if found := split.search(joined):
            return f"{','.join(found.groups())} could be one number or two cells.{hint}"
        for name, ending in pairwise(texts):
            if name and is_legal_form(ending):
                return f"“{visible(name)[:60]}, {ending}” is split over two cells.{hint}"
        return None

    def amounts(self, cells: Iterable[Cell], usual: Notation) -> Amounts:
        """The format that these cells prove, else the usual one unless the file hints otherwise."""
        self.check_notes(takewhile(lambda row: row is not self.header, self.sheet.rows), usual)
        texts = (cell.text for cell in cells if isinstance(cell.value, str))
        shown = set(map(format_shown_by, texts)) - {None}
        if len(shown) == 1:
            return Amounts(Notation(usual.currency, shown.pop()), True)
        hinted = {";": COMMA, ",": POINT}.get(self.sheet.separator, usual.number_format)
        in_doubt = shown or hinted != usual.number_format
        return Amounts(Notation(usual.currency, None) if in_doubt else usual, False)

    def check_notes(self, notes: Iterable[Row], usual: Notation) -> None:
        """Refuse a title or a footnote that gives the amounts another unit."""
        said = [(self.place(row), " ".join(cell.text[:300] for cell in row.cells)) for row in notes]
        for place, text in (*said, ("The printed page", self.sheet.margins)):
            if needs_converting(title := visible(text), usual):
                raise SheetError(
                    f"{place} says “{title[:120]}”, and nothing is converted. Give whole "
                    f"values, with money in {usual.currency}, and remove that line."
                )


def needs_converting(note: str, usual: Notation) -> bool:
    """Whether these words say that the amounts are scaled, or in another currency."""
    marks = _TITLE_MARK.findall(note)
    return bool(_TITLE_SCALE.search(note)) or any(_is_foreign(mark, usual) for mark in marks)


def _is_foreign(mark: str, usual: Notation) -> bool:
    try:
        parse_amount(f"1 {mark}", usual)
    except AmountError:
        return is_currency(mark) and mark != "PHP"  # In a title, more likely the language.
    return False


def read_table(
    data: bytes,
    *,
    is_heading: Callable[[str], bool],
    expected: str,
    sheet: str = "",
    unfold: Unfold | None = None,
    encoding: str = "",
) -> Table:
    """The one table whose header has known headings. `expected` describes them in a refusal."""
    sheets = read_sheets(data, is_heading=is_heading, unfold=unfold, encoding=encoding)
    if sheet:
        names = ", ".join(visible(found.name) for found in sheets if found.name) or "none"
        sheets = [found for found in sheets if found.name.casefold() == sheet.strip().casefold()]
        if not sheets:
            raise SheetError(f"There is no sheet called {visible(sheet)}. The file has: {names}.")
    tables = [table for found in sheets if (table := _table(found, is_heading))]
    tables = [table for table in tables if table.rows] or tables[:1]
    if len(tables) > 1:
        names = ", ".join(visible(table.sheet.name) for table in tables)
        raise SheetError(f"More than one sheet has such a table: {names}. Name the one to read.")
    if tables:
        return tables[0]
    if sheets and sheets[0].from_json and not sheets[0].rows:
        return Table(sheets[0], Row(0, ()), [])
    notice = sheets[0].notice if sheets else ""
    raise SheetError(f"No header row was found. It needs {expected}. {notice}".strip())


def _table(sheet: Sheet, is_heading: Callable[[str], bool]) -> Table | None:
    top = sheet.rows[: 1 if sheet.from_json else _HEADER_WITHIN]
    known = [sum(is_heading(cell.text) for cell in row.cells) for row in top]
    if not any(known):
        return None
    start = known.index(max(known))
    header = top[start]
    # Printed reports repeat their header, and some exports end with a comment.
    rows = [
        row
        for row in sheet.rows[start + 1 :]
        if row.cells != header.cells and not (len(row.cells) == 1 and row.cells[0].text[:2] == "# ")
    ]
    return Table(sheet, header, rows)


def _letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)
