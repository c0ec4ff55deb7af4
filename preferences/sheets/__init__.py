"""Reading and writing CSV, XLSX and JSON as people save them. Nothing here touches the database.

`figures`, `preferences` and `profit_and_loss` each read one kind of table, in the capped child.
The rest is generic.
"""

from preferences.sheets.cells import MOST_BYTES, Cell, Row, Sheet, SheetError, SheetProblems
from preferences.sheets.encodings import ENCODINGS, decode
from preferences.sheets.reading import read_sheets
from preferences.sheets.writing import Format, write_table
