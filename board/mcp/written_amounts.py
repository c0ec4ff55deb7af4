"""A model often writes an amount as it read it, such as "2k". It is read as a form reads it."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from board.mcp.arguments import CheckArguments, PlanWithFigures, ProposedOption
from preferences import gate
from preferences.base.amounts import AmountError, Notation
from preferences.base.text import clean_line
from preferences.errors import Refused

Costed = TypeVar("Costed", CheckArguments, PlanWithFigures, ProposedOption)
Parser = Callable[[str, str, Notation], gate.Value]


def with_numbers(plan: Costed, notation: Notation) -> Costed:
    figures = plan.figures and _read(plan.figures, _parse_figure, notation)
    schedule = [_read_line(line, notation) for line in plan.schedule]
    return plan.model_copy(update={"figures": figures, "schedule": schedule})


def _parse_figure(name: str, text: str, notation: Notation) -> gate.Value:
    """Text is a valid value for a figure of the chairman's own, so there it is taken as meant."""
    return gate.parse_figure(name, text, notation) if name in gate.FIGURES else text


def _read_line(line: Mapping[str, Any], notation: Notation) -> dict[str, Any]:
    read = _read(line, gate.parse_line_field, notation)
    if isinstance(read.get("loan"), Mapping):
        read["loan"] = _read(read["loan"], gate.parse_line_field, notation)
    return read


def _read(given: Mapping[str, Any], parse: Parser, notation: Notation) -> dict[str, Any]:
    read = dict(given)
    for name, value in given.items():
        if isinstance(value, str):
            try:
                read[name] = parse(name, value, notation)
            except AmountError as error:
                raise Refused(clean_line(f"The figure {name}: {error}")) from error
    return read
