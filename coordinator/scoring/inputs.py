"""Checks on what callers send. Each error names the field and what is allowed there."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real

from preferences.base.text import clean_line, clean_text
from preferences.errors import Refused

LARGEST_NUMBER = 1e12


class InvalidInput(Refused, ValueError):
    """A value was refused. The message is a sentence for the person who sent it."""


def refuse(field: str, allowed: str, value: object) -> InvalidInput:
    return InvalidInput(f"{field} must be {allowed}, not {_shown(value)}.")


def read_object(value: object, field: str) -> Mapping[str, object]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise refuse(field, "an object", value)
    return value


def read_list(value: object, field: str, *, longest: int) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise refuse(field, "a list", value)
    if len(value) > longest:
        raise InvalidInput(f"{field} may hold at most {longest:,} items, not {len(value):,}.")
    return value


def read_text(value: object, field: str, *, longest: int, blank: bool = True) -> str:
    if not isinstance(value, str):
        raise refuse(field, "text", value)
    if len(value) > longest:
        raise InvalidInput(f"{field} may be at most {longest:,} characters, not {len(value):,}.")
    text = clean_text(value).strip()
    if not blank and not text:
        raise InvalidInput(f"{field} must be text that is not blank.")
    return text


def read_boolean(value: object, field: str) -> bool:
    if not isinstance(value, bool):
        raise refuse(field, "true or false", value)
    return value


def read_level(value: object, field: str, levels: Collection[str]) -> str:
    if not isinstance(value, str) or value not in levels:
        raise refuse(field, f"one of {', '.join(levels)}", value)
    return value


def read_number(value: object, field: str, *, highest: float = LARGEST_NUMBER) -> float:
    """Read a number from 0 to `highest`. NaN fails the comparison, and so is refused too."""
    if isinstance(value, Real) and not isinstance(value, bool) and value <= highest:
        if not value < 0:
            return float(value)
        if highest == LARGEST_NUMBER:
            raise refuse(field, "a number of 0 or more", value)
    raise refuse(field, f"a number from 0 to {highest:,.0f}", value)


def read_ratings(value: object, field: str) -> dict[str, float]:
    """Read a map from criterion to a rating between 0 and 1."""
    return {
        read_text(name, f"A criterion of {field}", longest=100, blank=False): read_number(
            rating, f"{field}.{clean_text(name)}", highest=1
        )
        for name, rating in read_object(value, field).items()
        if rating is not None
    }


def unknown_names(given: Iterable[str], known: Collection[str], where: str) -> tuple[str, ...]:
    """A caller may send more than is read, so these are listed and not refused."""
    return tuple(f"{where}.{clean_line(name[:100])}" for name in given if name not in known)


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    text = clean_text(json.dumps(value, ensure_ascii=False, default=str))
    return text if len(text) <= 60 else f"{text[:59]}…"
