"""JSON and JSON Lines, laid out as a sheet with one record a row."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from preferences.errors import TooLarge
from preferences.sheets.cells import MOST_ROWS, Cell, Sheet, SheetError, check_width, filled_rows

FORMAT = 1
Records = list[dict[str, Any]]
#: Turns an object that is not a list of records into one.
Unfold = Callable[[dict[str, Any]], Records]

JSON_START = re.compile(r'\s*(?:\{|\[\s*[\[{\]"])')
_SPACE = re.compile(r"\s*")


def read_records(text: str, unfold: Unfold | None = None) -> Sheet:
    documents = _documents(text)
    found = documents[0] if len(documents) == 1 else documents
    if isinstance(found, dict):
        found = _records_in(found, unfold)
    if not isinstance(found, list):
        raise SheetError("The JSON must be a list of objects.")
    if len(found) > MOST_ROWS:
        raise TooLarge(f"A sheet can have at most {MOST_ROWS:,} rows.")
    records = [_flattened(number, record) for number, record in enumerate(found, 1)]
    names = list(dict.fromkeys(name for record in records for name in record))
    check_width(len(names))
    header = filled_rows([(0, [Cell(name) for name in names])])
    rows = (
        (number, [Cell(record.get(name)) for name in names])
        for number, record in enumerate(records, 1)
    )
    return Sheet("", header + filled_rows(rows), from_json=True)


def _records_in(document: dict[str, Any], unfold: Unfold | None) -> Any:
    """An export wraps its one list of records. A name with a dot is a preference's key."""
    lists = [
        value
        for name, value in document.items()
        if isinstance(value, list)
        and "." not in name
        and (value or "format" in document)
        and all(isinstance(item, dict) for item in value)
    ]
    if len(lists) != 1:
        return unfold(document) if unfold else [document]
    version = document.get("format")
    if isinstance(version, Decimal) and version > FORMAT:
        raise SheetError(f"A file of format {version} needs a newer Boardroom.")
    return lists[0]


def _flattened(number: int, record: object) -> dict[str, Any]:
    """A record may hold its figures under `figures`, as the API does."""
    if not isinstance(record, dict):
        raise SheetError(f"Item {number} of the JSON is not an object.")
    if not isinstance(record.get("figures"), dict):
        return record
    return _object([*record.pop("figures").items(), *record.items()])


def _documents(text: str) -> list[Any]:
    decoder = json.JSONDecoder(
        parse_float=_number, parse_int=_number, parse_constant=_number, object_pairs_hook=_object
    )
    documents = []
    position = 0
    try:
        while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
            document, position = decoder.raw_decode(text, gap.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise SheetError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise SheetError("The JSON is nested too deeply.") from None
    return documents


def _number(text: str) -> Decimal:
    if not re.fullmatch(r"-?[0-9.]{1,60}(?:[eE][-+]?[0-9]{1,3})?", text):
        raise SheetError(f"The JSON holds {text[:30]}, which is not a number that can be used.")
    return Decimal(text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise SheetError(f"The JSON gives {json.dumps(name[:80])} twice in one object.")
        found[name] = value
    return found
