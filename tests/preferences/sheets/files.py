"""One table, saved as each kind of file."""

import csv
import io
import json

from openpyxl import Workbook


def as_csv(rows, separator=",", encoding="utf-8", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, change=lambda sheet: None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()


def as_json(rows):
    return json.dumps([dict(zip(rows[0], row, strict=False)) for row in rows[1:]]).encode()
