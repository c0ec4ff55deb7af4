"""One cell of a workbook, as a value to reckon with or as the text that it shows."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from openpyxl.utils.escape import unescape
from xlfmt import format_value

from preferences.base.amounts import plain
from preferences.base.currencies import is_currency
from preferences.sheets.cells import EMPTY, Cell

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s*([A-Z]{3})\s*"|(?<![\[_])([$€£¥₹₩₪₺₦₴₽₱₫฿])')
_SHOWN_TEXT = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|([$€£¥])')
_SCALE = re.compile(r"[$€£¥]? ?(k|m|mn|mio|bn|thousands?|millions?) ?[$€£¥]?", re.IGNORECASE)


def shown_cell(cell: Any, source: Any) -> Cell:
    """A date stays in ISO form, since how it shows depends on who opens the workbook."""
    found = _stored(cell, source)
    if found.empty:
        return found
    if _is_struck(cell):
        return Cell(f"[struck out: {_as_formatted(cell, found).text}]")
    return _as_formatted(cell, found)


def _as_formatted(cell: Any, found: Cell) -> Cell:
    if not isinstance(found.value, Decimal) or cell.number_format in (None, "General", "@"):
        return found
    try:
        shown = format_value(cell.value, cell.number_format)
        # Some formats show a loss only by turning it red.
        if cell.value < 0 and shown == format_value(-cell.value, cell.number_format):
            shown = f"-{shown.strip()}" if re.search("[1-9]", shown) else shown
        return Cell(" ".join(shown.split()))
    except (ValueError, ArithmeticError):  # Excel too shows the bare number for a broken format.
        return found


def value_cell(cell: Any, source: Any) -> Cell:
    found = _stored(cell, source)
    if not found.empty and _is_struck(cell):
        return replace(found, flaw="is struck out. Delete it, or remove the strikethrough")
    return found


def _is_struck(cell: Any) -> bool:
    return bool(cell.font and cell.font.strike)


def _stored(cell: Any, source: Any) -> Cell:
    value = cell.value
    if value is None:
        if source.data_type == "f" and cell.data_type not in ("s", "str"):
            flaw = "holds a formula that was never worked out. Open the file and save it"
            return Cell(flaw=flaw)
        return EMPTY
    if cell.data_type == "e":
        return Cell(value, flaw=f"holds the error {value}")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return Cell(f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    if isinstance(value, date | time):
        return Cell(str(value))
    if isinstance(value, str):
        return Cell(unescape(value).replace("\r\n", "\n").replace("\r", "\n"))
    if isinstance(value, bool):
        return Cell(value)
    # A spreadsheet shows 15 digits, and what lies past them is the noise of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    shown = cell.number_format or ""
    if "%" in _LITERAL.sub("", shown):
        return Cell(number * 100, "%")
    first = shown.partition(";")[0]
    words = "".join(map("".join, _SHOWN_TEXT.findall(first))).strip(" ()-")
    # A comma after the digits divides what is shown, and then the number is already whole.
    if (scale := _SCALE.fullmatch(words)) and not re.search(r"[0#],(?![0#])", first):
        flaw = f"holds {plain(number)} but shows {plain(number)}{scale[1]}. Write the whole number"
        return Cell(number, flaw=flaw)
    if is_currency(words):
        return Cell(number, words)
    currency = _CURRENCY.search(shown)
    return Cell(number, "".join(currency.groups("")) if currency else "")
