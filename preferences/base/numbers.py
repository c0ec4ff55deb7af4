"""Arithmetic on money: exact decimals, to twelve places, whatever the caller's context."""

from collections.abc import Mapping
from datetime import date
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Any

from preferences.base.amounts import json_number

LARGEST = 10**15
ZERO = Decimal(0)
EXACT = Context(prec=80, rounding=ROUND_HALF_EVEN)
CENT = Decimal("0.01")
_STEP = Decimal("1e-12")
# A boolean is also an int, so it comes first.
_JSON_TYPES = {bool: "boolean", int | float: "number", str: "string", dict: "object", list: "array"}


def to_decimal(value: object) -> Decimal | None:
    """The number as a decimal, or None for a boolean, text, NaN or anything too large."""
    if type(value) is int:
        return Decimal(value) if -LARGEST <= value <= LARGEST else None
    if isinstance(value, float):
        value = Decimal(str(value))
    if not isinstance(value, Decimal) or not value.is_finite() or value.copy_abs() > LARGEST:
        return None
    return rounded(value)


def rounded(value: Decimal) -> Decimal:
    nearest = value.quantize(_STEP, context=EXACT)
    return value if nearest == value else nearest


def quotient(numerator: Decimal, denominator: Decimal) -> Decimal:
    """Rounded down, so that it reaches an "at least" limit exactly when the true ratio does."""
    return EXACT.divide(numerator, denominator).quantize(_STEP, ROUND_FLOOR, EXACT)


def range_error(value: Decimal | float, least: float | None, most: float | None) -> str | None:
    """The rule that a value outside its range breaks, such as "must be 0 or more"."""
    if (least is None or value >= least) and (most is None or value <= most):
        return None
    if least is None:
        return f"must be at most {most}"
    return f"must be {least} or more" if most is None else f"must be between {least} and {most}"


def type_of(value: object) -> str | None:
    return next((name for kind, name in _JSON_TYPES.items() if isinstance(value, kind)), None)


def json_ready(value: object) -> Any:
    """The same data with JSON numbers for decimals, text for dates, and lists for tuples."""
    if isinstance(value, Decimal):
        return json_number(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {key: json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    return value
