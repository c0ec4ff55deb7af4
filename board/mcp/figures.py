"""A plan's figures as a model gives them: an amount may be text, and a name may be made up."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from board.mcp.arguments import CheckArguments, PlanWithFigures, ProposedOption
from preferences import gate
from preferences.base.amounts import AmountError, Notation
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.limits import limits_in_force
from preferences.models import Venture

Costed = TypeVar("Costed", CheckArguments, PlanWithFigures, ProposedOption)
Parser = Callable[[str, str, Notation], gate.Value]


def readable(plan: Costed, venture: Venture) -> Costed:
    """The plan with text such as "2k" read as a form reads it. Raises Refused."""
    _require_known_names(plan.figures or {}, venture)
    notation = venture.chairman.notation
    figures = plan.figures and _read(plan.figures, _parse_figure, notation)
    schedule = [_read_line(line, notation) for line in plan.schedule]
    return plan.model_copy(update={"figures": figures, "schedule": schedule})


def _require_known_names(figures: Mapping[str, Any], venture: Venture) -> None:
    """A `setup_cost` that no rule reads would be spent unchecked, and the plan could pass."""
    if not (others := figures.keys() - gate.FIGURES.keys()):
        return
    limits = limits_in_force(chairman=venture.chairman, venture=venture)
    ruled = [limit.value["figure"] for limit in limits if limit.key not in gate.LIMITS]
    if unknown := others.difference(ruled):
        usual = [name for name, figure in gate.FIGURES.items() if not figure.formula]
        known = ", ".join(usual + [name for name in ruled if name not in gate.FIGURES])
        name = clean_line(min(unknown))[: gate.LONGEST_NAME]
        raise Refused(f"No limit reads a figure called “{name}”. The figures are {known}.")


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
