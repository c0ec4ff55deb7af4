"""Comparisons, and the custom rules that are made of them."""

import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from preferences.base.amounts import Notation, Unit
from preferences.base.numbers import to_decimal
from preferences.gate.figures import (
    FIGURES,
    LONGEST_NAME,
    UNLIMITED,
    FigureError,
    Value,
    figure_label,
    show,
)
from preferences.gate.names import fold, join_names, names_within, split_names

OPERATORS: Mapping[str, str] = {
    "<=": "at most",
    "<": "under",
    ">=": "at least",
    ">": "over",
    "==": "exactly",
    "in": "one of",
    "not_in": "none of",
}
ORDERINGS: Mapping[str, Callable[[Decimal, Decimal], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}
_FIELDS = ("figure", "op", "limit", "on_breach", "enabled", "unit")
_KINDS: Mapping[type, str] = {Decimal: "a number", bool: "a boolean", str: "text"}


def exact(limit: Any) -> Any:
    """A stored limit, with decimals for its numbers."""
    if isinstance(limit, list | tuple):
        return [exact(item) for item in limit]
    number = to_decimal(limit)
    return limit if number is None else number


def holds(figure: str, actual: Value, op: str, limit: Any) -> bool:
    if figure == "runway_months" and actual == UNLIMITED:
        actual = Decimal("Infinity")
    if op in ORDERINGS:
        if not isinstance(actual, Decimal):
            raise FigureError(figure, "must be a number, because a rule compares it with one")
        return ORDERINGS[op](actual, limit)
    return not offenders(figure, actual, op, limit)


def offenders(figure: str, actual: Value, op: str, limit: Any) -> list[Value]:
    """The values that break an `==`, `in` or `not_in` comparison."""
    listed = {_comparable(item) for item in ([limit] if op == "==" else limit)}
    values: tuple[Value, ...] = actual if isinstance(actual, tuple) else (actual,)
    kinds = {kind for kind, _ in listed}
    # Otherwise the text "5" would slip past a rule that forbids the number 5.
    if kinds and any(type(value) not in kinds for value in values):
        wanted = " or ".join(sorted(_KINDS[kind] for kind in kinds))
        raise FigureError(figure, f"must be {wanted}, to be compared with its rule")
    return [value for value in values if (_comparable(value) in listed) == (op == "not_in")]


def itemised(actual: Value, op: str, limit: Any) -> tuple[Value, Any]:
    """The figure and the limit, with each text read as the list that it may be."""
    names = (actual,) if isinstance(actual, str) else actual
    if op not in ("in", "not_in") or not isinstance(names, tuple):
        return actual, limit
    if op == "not_in":
        return tuple(part for name in names for part in names_within(name)), _banned(limit)
    allowed = {fold(item) for item in limit if isinstance(item, str)}
    items: list[str] = []
    for name in names:
        items += [name] if fold(name) in allowed else split_names(name) or [name]
    return tuple(items), limit


def _banned(limit: list[Any]) -> list[Any]:
    parts = (names_within(item) if isinstance(item, str) else [item] for item in limit)
    return [part for several in parts for part in several]


def _comparable(value: Value) -> tuple[type, Value]:
    return type(value), fold(value) if isinstance(value, str) else value


def rule_unit(rule: Mapping[str, Any]) -> Unit | None:
    return Unit(rule["unit"]) if "unit" in rule else None


def describe_rule(rule: Mapping[str, Any], notation: Notation) -> str:
    figure = rule["figure"]
    bound = exact(rule["limit"])
    limit = show(figure, bound, notation, rule_unit(rule))
    if bound and isinstance(bound, list):
        items = _banned(bound) if rule["op"] == "not_in" else bound
        limit = join_names(show(figure, item, notation) for item in items)
    text = f"{figure_label(figure)} must be {OPERATORS[rule['op']]} {limit}"
    if rule.get("on_breach") == "kill":
        text += ", or kill review"
    return text if rule.get("enabled", True) else f"{text} (switched off)"


def rule_error(rule: object) -> str | None:
    """Why this is not a custom rule, as the end of a sentence, or None."""
    if not isinstance(rule, dict) or not {"figure", "op", "limit"} <= rule.keys():
        return "must be an object with a figure, an op and a limit"
    if extra := sorted(rule.keys() - set(_FIELDS)):
        return f"has no field “{extra[0]}”: its fields are {', '.join(_FIELDS)}"
    name = rule["figure"]
    op = rule["op"]
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        return f"must name its figure, in at most {LONGEST_NAME} characters"
    if not isinstance(op, str) or op not in OPERATORS:
        return f"must have one of these as its op: {', '.join(OPERATORS)}"
    if rule.get("on_breach", "fail") not in ("fail", "kill"):
        return "must have fail or kill as its on_breach"
    if not isinstance(rule.get("enabled", True), bool):
        return "must have true or false as its enabled"
    if rule.get("unit", Unit.NUMBER) not in list(Unit):
        return f"must have one of these as its unit: {', '.join(Unit)}"
    return _limit_error(name, op, exact(rule["limit"]))


def _limit_error(name: str, op: str, limit: Any) -> str | None:
    takes_list = op in ("in", "not_in")
    if takes_list != isinstance(limit, list):
        return f"must have {'a list' if takes_list else 'one value'} as its limit for {op}"
    kinds = {type(item) for item in (limit if takes_list else [limit])}
    figure = FIGURES.get(name)
    if figure and figure.unit is None:
        if not takes_list or kinds - {str}:
            return f"must compare {name} with a list of names, by in or not_in"
    elif (figure or op in ORDERINGS) and kinds - {Decimal}:
        return "must have a number as its limit"
    if kinds - _KINDS.keys():
        return "must have a number, text or a boolean as its limit"
    return None
