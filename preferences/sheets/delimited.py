"""CSV, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from preferences.sheets.cells import (
    EMPTY,
    MOST_BYTES,
    Cell,
    Row,
    Sheet,
    SheetError,
    check_width,
    filled_rows,
)

SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^"\r\n ])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
# A spreadsheet runs text that starts like this. An apostrophe before it keeps it text.
FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]|'*[\t\r]")
_CUT_SHORT = "The last row has fewer cells than those above. The file may have been cut short."

csv.field_size_limit(MOST_BYTES)


def separator_of(text: str, is_heading: Callable[[str], bool] | None) -> str:
    """Only the start of the text is looked at, so the cost does not grow with the file."""
    if declared := _DECLARED.match(text):
        return declared[1]
    return max(SEPARATORS, key=lambda mark: _score(text[:200_000], mark, is_heading))


def read_delimited(text: str, separator: str) -> Sheet:
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    rows = filled_rows(_rows(text, separator))
    is_cut = not text.endswith(("\r", "\n")) and _only_the_last_is_short(rows)
    return Sheet("", rows, separator, notice=_CUT_SHORT * is_cut)


def _only_the_last_is_short(rows: list[Row]) -> bool:
    """A program writes every row to one width. A person who types them does not."""
    above = {row.width for row in rows[-6:-1]}
    return len(rows) > 2 and len(above) == 1 and rows[-1].width < above.pop()


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[Cell]]]:
    # A quote that is never closed swallows every later row, and this last one with them.
    end = "\x00"
    for number, fields in enumerate(_reader(f"{text}\n{end}", separator), 1):
        if fields == [end]:
            return
        if fields and fields[-1].endswith(end):
            raise SheetError(f"Row {number} opens a quotation mark that is never closed.")
        check_width(len(fields))
        if any(fields):
            yield number, [Cell(_unescaped(field)) if field else EMPTY for field in fields]


def _unescaped(field: str) -> str:
    return field[1:] if field.startswith("'") and FORMULA.match(field) else field


def _only(text: str, separator: str) -> int:
    """Where no row is split: a file of nothing but separators has that one, and else not commas."""
    return 2 if not text.strip(f"{separator}\r\n") else separator != ","


def _score(text: str, separator: str, is_heading: Callable[[str], bool] | None) -> tuple[int, ...]:
    """Rank a separator by the known headings that it gives, then by rows of equal width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, _reader(text, separator)), 200))
    if is_heading and rows:
        is_heading = cache(is_heading)
        header = max(rows, key=lambda row: (sum(map(is_heading, row[:300])), len(row)))
        if known := sum(map(is_heading, header[:300])):
            return known, len(header), sum(len(row) == len(header) for row in rows)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return (0, count, separator != ",", width) if count else (0, 0, _only(text, separator))
