"""The checks that every preference passes before it is stored."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from preferences import keys
from preferences.base.amounts import Notation
from preferences.base.text import clean_line, clean_text
from preferences.errors import Refused, TooLarge
from preferences.keys import type_of
from preferences.models import ValueType

LONGEST_KEY = 200
MOST_BYTES = 64 * 1024
DEEPEST = 20
# Past this, JSON readers and the two databases disagree about a number.
LARGEST_NUMBER = 2**53 - 1

_KEY = re.compile(r"[a-z][a-z0-9_-]*(\.[a-z0-9_-]+)+")


def is_key(key: object) -> bool:
    return isinstance(key, str) and len(key) <= LONGEST_KEY and _KEY.fullmatch(key) is not None


def check_key(key: object) -> None:
    if not is_key(key):
        raise Refused(
            f"“{clean_line(str(key))[:80]}” is not a key. A key is a dotted, lower-case name of "
            f"at most {LONGEST_KEY} characters, such as risk.max_drawdown_pct."
        )


def named(key: str) -> str:
    known = keys.find(key)
    return f"{known.label} ({key})" if known else key


def read_value(key: str, text: str, notation: Notation, value_type: str | None = None) -> Any:
    """What a person typed, as a value. An unknown key takes it as it is if it is a `string`."""
    check_key(key)
    if value_type == ValueType.STRING and not keys.find(key):
        return text
    try:
        return keys.parse_value(key, text, notation)
    except ValueError as error:
        raise Refused(f"{named(key)}: {clean_line(str(error))}") from error


def checked_value(
    key: str, value: object, value_type: object = None, *, for_venture: bool = False
) -> tuple[Any, ValueType]:
    """The value as it will be stored, and its type. Raises a sentence that names the key."""
    check_key(key)
    name = named(key)
    known = keys.find(key)
    if value_type is not None and value_type not in ValueType.values:
        raise Refused(f"The type of {name} must be one of {', '.join(ValueType.values)}.")

    if value is None:
        raise Refused(f"{name} needs a value, and null is not one.")
    stored = _storable(name, value, 1)
    actual = ValueType(str(type_of(stored)))
    for wanted in (value_type, known and known.control.value_type):
        if wanted and wanted != actual:
            raise Refused(
                f"{name} must be {_with_article(str(wanted))}, not {_with_article(actual)}."
            )
    if len(json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()) > MOST_BYTES:
        raise TooLarge(f"{name} can be at most 64 KB.")

    if known and (rule := known.error(stored)):
        raise Refused(f"{name} {rule.removesuffix('.')}.")
    if known and known.global_only and for_venture:
        raise Refused(f"{name} is global only, and cannot be set for one venture.")
    return stored, actual


def _with_article(type_name: str) -> str:
    return f"an {type_name}" if type_name in ("object", "array") else f"a {type_name}"


def _storable(name: str, value: object, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        if clean_text(value) != value.replace("\r", ""):
            raise Refused(f"{name} cannot hold control characters or broken Unicode.")
        return str(value)
    if isinstance(value, int | float | Decimal):
        return _number(name, value)
    if depth > DEEPEST:
        raise Refused(f"{name} can be at most {DEEPEST} levels deep.")
    if isinstance(value, list | tuple):
        return [_storable(name, item, depth + 1) for item in value]
    if isinstance(value, dict) and all(isinstance(field, str) for field in value):
        fields = [_storable(name, field, depth) for field in value]
        return {field: _storable(name, value[field], depth + 1) for field in fields}
    raise Refused(f"{name} must be JSON: a number, string, boolean, object or array.")


def _number(name: str, value: float | Decimal) -> float:
    if isinstance(value, Decimal):
        value = float(value) if value.is_finite() else math.nan
    if isinstance(value, float) and not math.isfinite(value):
        raise Refused(f"{name} must be a finite number: NaN and infinity are not values.")
    if abs(value) > LARGEST_NUMBER:
        raise Refused(f"{name} cannot hold a number larger than {LARGEST_NUMBER:,}.")
    return int(value) if value == int(value) else float(value)
