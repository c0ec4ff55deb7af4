"""Preferences as rows of `key`, `value`, `venture` and `type`, in both directions."""

import difflib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from preferences import keys
from preferences.base import capped
from preferences.base.amounts import AmbiguousAmount, AmountError, Notation
from preferences.gate import json_ready, type_of
from preferences.sheets.cells import Cell, Row, SheetError, SheetProblems
from preferences.sheets.records import Records
from preferences.sheets.tables import Amounts, Table, read_table, simple, visible
from preferences.sheets.writing import LONGEST_CELL, Format

HEADER = ("key", "value", "venture", "type")
AS_JSON = "json"
_HEADINGS = {
    **dict.fromkeys(("key", "preference", "preferencekey", "setting"), "key"),
    **dict.fromkeys(("value", "preferencevalue"), "value"),
    **dict.fromkeys(("venture", "venturename", "ventureid", "appliesto"), "venture"),
    **dict.fromkeys(("type", "valuetype"), "type"),
    "scope": "scope",
    "source": "source",
}
_TYPES = ("number", "string", "boolean", "object", "array", AS_JSON)


@dataclass(frozen=True)
class PreferenceLine:
    """One row. `venture` is None where the file says nothing of scope, and "" for global."""

    place: str
    key: str = ""
    value: Any = None
    value_type: str | None = None
    venture: str | None = None
    problem: str = ""
    warning: str = ""
    inferred: bool = False


def read_lines(
    data: bytes, notation: Notation, sheet: str = "", encoding: str = ""
) -> tuple[list[PreferenceLine], list[str]]:
    """Every row, good or bad, and warnings about the file as a whole."""
    # The child loads no app, so it is told the keys, without the apps' own functions.
    known = [keys.KnownKey(each.key, each.label, each.control) for each in keys.known_keys()]
    return capped.run_capped(_lines, data, known, notation, sheet, encoding)


def _lines(
    data: bytes, known_keys: list[keys.KnownKey], notation: Notation, sheet: str, encoding: str
) -> tuple[list[PreferenceLine], list[str]]:
    keys.register(*(known for known in known_keys if not keys.find(known.key)))
    table = read_table(
        data,
        is_heading=lambda text: simple(text[:60]) in _HEADINGS,
        expected="the columns key and value, and may have venture",
        sheet=sheet,
        encoding=encoding,
        unfold=_from_map,
    )
    if not table.header.cells:
        return [], []
    columns, warnings = _columns(table)
    labels = {simple(known.label): known.key for known in known_keys}

    def key_of(row: Row) -> str:
        text = visible(row.cell(columns["key"]).text)
        return text.lower() if "." in text else labels.get(simple(text), text)

    numeric = (
        row.cell(columns["value"])
        for row in table.rows
        if (known := keys.find(key_of(row))) is None or known.unit
        if row.cell(columns.get("type")).text in ("", "number")
    )
    amounts = table.amounts(numeric, notation)
    return [_line(table, columns, row, key_of(row), amounts) for row in table.rows], warnings


def _from_map(document: dict[str, Any]) -> Records:
    """A map from key to value, or to what `preferences list --json` prints."""
    if {"key", "value"} <= {simple(name) for name in document}:
        return [document]
    return [
        {"key": key, **{name: part for name, part in value.items() if name != "id"}}
        if isinstance(value, dict) and "value" in value and value.keys() & {"scope", "value_type"}
        else {"key": key, "value": value}
        for key, value in document.items()
    ]


def _columns(table: Table) -> tuple[dict[str, int], list[str]]:
    columns: dict[str, int] = {}
    problems = []
    warnings = table.notices
    for column, heading in table.headings:
        name = _HEADINGS.get(simple(heading))
        if name in columns:
            problems.append(f"The heading “{heading}” is a second column for the {name}.")
        elif name:
            columns[name] = column
        elif difflib.get_close_matches(simple(heading[:60]), ["venture"], cutoff=0.75):
            problems.append(f"The heading “{heading}” is not known. Did you mean venture?")
        else:
            warnings.append(f"The column “{heading[:60]}” is not read.")
    absent = (name for name in ("key", "value") if name not in columns)
    problems += [f"The file has no column called {name}." for name in absent]
    if problems:
        raise SheetProblems(problems)
    return columns, warnings


def _line(
    table: Table, columns: dict[str, int], row: Row, key: str, amounts: Amounts
) -> PreferenceLine:
    place = table.place(row)
    if problem := table.shape_problem(row):
        return PreferenceLine(place, problem=problem)
    for column in columns.values():
        if flaw := row.cell(column).flaw:
            return PreferenceLine(place, problem=f"{table.place(row, column)}: It {flaw}.")
    if not key:
        return PreferenceLine(
            place, problem=f"{table.place(row, columns['key'])}: The key is missing."
        )
    venture, scope, source, kind = (
        visible(row.cell(columns.get(name)).text) for name in ("venture", "scope", "source", "type")
    )
    if scope.casefold() not in ("", "global", "venture"):
        venture = venture or scope
    says_scope = venture or scope.casefold() == "global" or ("venture" in columns and not scope)
    if scope.casefold() == "venture" and not venture:
        return PreferenceLine(
            place, problem=f"{place}: It is for one venture, and does not say which."
        )
    cell = row.cell(columns["value"])
    kind = kind.casefold()
    try:
        value = _value(key, cell, kind, amounts, typed=table.sheet.from_json)
    except (ValueError, RecursionError) as error:
        return PreferenceLine(
            place, problem=f"{table.place(row, columns['value'])}: {visible(str(error))}"
        )
    return PreferenceLine(
        place,
        key,
        value,
        kind if kind and kind != AS_JSON else None,
        venture if says_scope else None,
        warning=_fraction_warning(key, value, cell),
        inferred=source.casefold() == "inferred",
    )


def _fraction_warning(key: str, value: Any, cell: Cell) -> str:
    known = keys.find(key)
    if known and known.unit == "percent" and "%" not in cell.text and type_of(value) == "number":
        meant = json_ready(Decimal(str(value)) * 100)
        if 0 < value < 1:
            return f"{value} is read as {value}%. If you mean {meant}%, write that."
    return ""


def _value(key: str, cell: Cell, kind: str, amounts: Amounts, *, typed: bool = False) -> Any:
    """`typed` is for JSON, where a string is known to be meant as one."""
    known = keys.find(key)
    if kind not in ("", *_TYPES):
        raise ValueError(f"Its type must be one of {', '.join(_TYPES)}.")
    if typed and isinstance(cell.value, str) and (kind == "string" or not (known or kind)):
        return cell.value
    if cell.empty:
        raise ValueError("The value is missing. An import sets values, and never deletes one.")
    if isinstance(cell.value, list | dict):
        return json_ready(cell.value)
    if kind == AS_JSON or (not known and kind in ("object", "array")):
        return keys.parse_json(cell.text)
    if known:
        if known.unit:
            return json_ready(amounts.read(cell, known.unit, monthly="monthly" in key))
        return known.control.parse(cell.text, amounts.notation)
    if kind == "string":
        return cell.text
    if kind == "boolean" or cell.text.casefold() in ("true", "false"):
        return keys.Checkbox().parse(cell.text, amounts.notation)
    if not kind and re.fullmatch("0[0-9]+", cell.text):
        return cell.text  # A code, such as a postcode, which a number would cut short.
    try:
        return json_ready(amounts.read(cell, None))
    except AmountError as error:
        if kind or isinstance(error, AmbiguousAmount):
            raise
        return keys.parse_value(key, cell.text, amounts.notation)


def written_row(key: str, value: Any, venture: str | None, kind: Format) -> list[Any]:
    """The value as a person would type it, or as JSON where that would not read back the same."""
    value_type = str(type_of(value))
    if kind is Format.JSON:
        return [key, value, venture, value_type]
    exact = json.dumps(value, sort_keys=True)
    for shown in _spellings(key, value):
        cell = Cell(Decimal(f"{shown:.15g}") if type_of(shown) == "number" else shown)
        try:
            read = _value(key, cell, value_type, Amounts(Notation(), True))
        except ValueError:
            continue
        if json.dumps(read, sort_keys=True) == exact:
            row = [key, shown, venture, value_type]
            break
    else:
        row = [key, exact, venture, AS_JSON]
    if kind is Format.XLSX and len(str(row[1])) > LONGEST_CELL:
        raise SheetError(f"{key} is too long for a workbook's cell. Export it as CSV or JSON.")
    return row


def _spellings(key: str, value: Any) -> Iterator[Any]:
    known = keys.find(key)
    if not isinstance(value, list | dict):
        if not (isinstance(value, str) and not value.replace("\n", "").isprintable()):
            yield value
        return
    if known and isinstance(value, list):
        yield keys.show_value(key, value, Notation())
    yield json.dumps(value, ensure_ascii=False)
