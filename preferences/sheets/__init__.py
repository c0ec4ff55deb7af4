"""Reading and writing CSV, XLSX and JSON as people save them. Nothing here touches the database.

Import from here. The modules inside are internal.
"""

from preferences.sheets.cells import MOST_BYTES, Cell, Row, Sheet, SheetError, SheetProblems
from preferences.sheets.encodings import decode_text
from preferences.sheets.reading import read_sheets
from preferences.sheets.writing import Format, write_table

__all__ = [
    "MOST_BYTES",
    "Cell",
    "Format",
    "Row",
    "Sheet",
    "SheetError",
    "SheetProblems",
    "decode_text",
    "read_sheets",
    "write_table",
]
