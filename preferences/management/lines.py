"""NAME=VALUE arguments: an option's figures, and the lines of its schedule."""

from collections.abc import Callable, Sequence

from preferences import gate
from preferences.base.amounts import AmountError, Notation
from preferences.base.days import DayError, parse_day
from preferences.base.text import clean_line
from preferences.errors import Refused


def read_figures(pairs: Sequence[str], notation: Notation) -> dict[str, object]:
    return _read(pairs, "figure", lambda name, text: gate.parse_figure(name, text, notation))


def read_line(pairs: Sequence[str], notation: Notation) -> dict[str, object]:
    """The terms of a loan stand beside the line's own fields."""
    line = _read(pairs, "field", lambda name, text: _field(name, text, notation))
    terms = {name: line.pop(name) for name in gate.LOAN_FIELDS if name in line}
    return line | {"loan": terms} if terms else line


def _field(name: str, text: str, notation: Notation) -> object:
    if name in ("starts_on", "ends_on"):
        return parse_day(text)
    return gate.parse_line_field(name, text, notation)


def _read(
    pairs: Sequence[str], noun: str, parse: Callable[[str, str], object]
) -> dict[str, object]:
    values: dict[str, object] = {}
    for pair in pairs:
        name, equals, text = clean_line(pair).partition("=")
        if not equals or name in values:
            raise Refused(f"Give each {noun} once, as NAME=VALUE, not “{clean_line(pair)}”.")
        try:
            values[name] = parse(name, text)
        except (AmountError, DayError) as error:
            raise Refused(f"The {noun} {name}: {error}") from error
    return values
