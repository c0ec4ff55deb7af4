"""Telling what kind of file this is, and handing it to its reader."""

import re
from collections.abc import Callable
from dataclasses import replace

from preferences.errors import TooLarge
from preferences.sheets.cells import MOST_BYTES, Sheet, SheetError
from preferences.sheets.delimited import read_delimited, separator_of
from preferences.sheets.encodings import decode
from preferences.sheets.records import JSON_START, Unfold, read_records

_FENCED = re.compile(r"```\w*\r?\n(.*)```", re.DOTALL)  # As copied from a chat.
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old XLS file, or a workbook with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_sheets(
    data: bytes,
    *,
    is_heading: Callable[[str], bool] | None = None,
    unfold: Unfold | None = None,
    encoding: str = "",
) -> list[Sheet]:
    """The visible sheets of a CSV, XLSX or JSON file. Its content says which, not its name.

    `is_heading` knows the expected headings, which settles a doubtful separator. Call it only in
    the capped child. Raises SheetError or TooLarge.
    """
    if len(data) > MOST_BYTES:
        raise TooLarge("A file can be at most 25 MB.")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        # openpyxl takes a quarter of a second to import, which only a workbook should cost.
        from preferences.sheets.workbook import read_workbook

        return read_workbook(data)
    for start, kind in _NOT_READ.items():
        if data.startswith(start):
            raise SheetError(f"The file is {kind}. Save it as XLSX, CSV or JSON.")
    decoded = decode(data, encoding)
    text = decoded.text
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if not text.strip():
        raise SheetError("The file is empty.")
    if JSON_START.match(text):
        sheet = read_records(text, unfold)
    else:
        sheet = read_delimited(text, separator_of(text, is_heading))
    return [replace(sheet, notice=f"{decoded.notice} {sheet.notice}".strip())]
