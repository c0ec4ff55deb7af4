"""The kinds of value that a known key can hold: how each is checked, shown and typed."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar

from preferences.base.amounts import Notation, Unit, format_amount, parse_amount
from preferences.gate import (
    LARGEST,
    describe_rule,
    join_names,
    json_ready,
    range_error,
    rule_error,
    snake_case,
    split_names,
    to_decimal,
)


def words(name: str) -> str:
    return name.replace("_", " ")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("It is not valid JSON.") from None


class Control(ABC):
    value_type: ClassVar[str]

    def error(self, value: Any) -> str | None:
        """The rule that a value of the right type breaks, such as "must be 0 or more"."""
        return None

    def show(self, value: Any, notation: Notation) -> str:
        return str(value)

    @abstractmethod
    def parse(self, text: str, notation: Notation) -> Any:
        """Read a typed value, or raise ValueError with a sentence."""


@dataclass(frozen=True)
class Number(Control):
    value_type = "number"
    unit: Unit = Unit.NUMBER
    least: float | None = None
    most: float | None = None
    whole: bool = False
    #: Whether money may be typed as `$3,100/mo`.
    monthly: bool = False

    def error(self, value: Any) -> str | None:
        if to_decimal(value) is None:
            return f"must be no larger than {LARGEST:,}"
        if self.whole and value != int(value):
            return "must be a whole number"
        return range_error(value, self.least, self.most)

    def show(self, value: Any, notation: Notation) -> str:
        return format_amount(Decimal(str(value)), notation, self.unit)

    def parse(self, text: str, notation: Notation) -> Any:
        return json_ready(parse_amount(text, notation, self.unit, monthly=self.monthly))


@dataclass(frozen=True)
class Checkbox(Control):
    value_type = "boolean"

    def show(self, value: Any, notation: Notation) -> str:
        return "yes" if value else "no"

    def parse(self, text: str, notation: Notation) -> bool:
        word = text.strip().casefold()
        if word not in ("yes", "true", "on", "1", "no", "false", "off", "0"):
            raise ValueError("It must be yes or no.")
        return word in ("yes", "true", "on", "1")


@dataclass(frozen=True)
class Text(Control):
    value_type = "string"

    def error(self, value: Any) -> str | None:
        return None if value.strip() else "cannot be blank"

    def parse(self, text: str, notation: Notation) -> str:
        return text.replace("\r\n", "\n").strip()


@dataclass(frozen=True)
class Choice(Control):
    value_type = "string"
    options: Sequence[str]

    def error(self, value: Any) -> str | None:
        return None if value in self.options else f"must be one of {', '.join(self.options)}"

    def show(self, value: Any, notation: Notation) -> str:
        return words(value)

    def parse(self, text: str, notation: Notation) -> str:
        matches = (option for option in self.options if snake_case(option) == snake_case(text))
        return next(matches, text)


@dataclass(frozen=True)
class NameList(Control):
    value_type = "array"

    def error(self, value: Any) -> str | None:
        named = all(isinstance(item, str) and item.strip() for item in value)
        return None if named else "must be a list of names"

    def show(self, value: Any, notation: Notation) -> str:
        return join_names(value) or "none"

    def parse(self, text: str, notation: Notation) -> Any:
        return parse_json(text) if text.lstrip().startswith("[") else split_names(text)


@dataclass(frozen=True)
class MultipleChoice(Control):
    value_type = "array"
    options: Sequence[str]

    def error(self, value: Any) -> str | None:
        listed = all(item in self.options for item in value)
        return None if listed else f"can hold only {', '.join(self.options)}"

    def show(self, value: Any, notation: Notation) -> str:
        return ", ".join(map(words, value)) or "none"

    def parse(self, text: str, notation: Notation) -> Any:
        one = Choice(self.options)
        return [one.parse(str(item), notation) for item in NameList().parse(text, notation)]


@dataclass(frozen=True)
class Weights(Control):
    """A weight for each name. With no `names`, the chairman chooses them."""

    value_type = "object"
    names: Sequence[str] = ()

    def error(self, value: Any) -> str | None:
        if self.names and (other := sorted(value.keys() - set(self.names))):
            return f"has no weight called {other[0]}: its weights are {', '.join(self.names)}"
        if any(not name.strip() for name in value):
            return "needs a name for each weight"
        if any(to_decimal(weight) is None or weight < 0 for weight in value.values()):
            return "must have a number, 0 or more, for each weight"
        return None if any(value.values()) else "needs at least one weight over 0"

    def show(self, value: Any, notation: Notation) -> str:
        total = sum(value.values()) or 1
        ranked = sorted(value.items(), key=lambda item: (-item[1], item[0]))
        return ", ".join(f"{words(name)} {weight / total:.0%}" for name, weight in ranked)

    def parse(self, text: str, notation: Notation) -> Any:
        """`growth 40%, safety 60%`, or `growth: 0.4; safety: 0.6`."""
        if text.lstrip().startswith("{"):
            return parse_json(text)
        weights = {}
        for part in re.split(r"[;\n]|,(?![0-9])", text):
            if match := re.fullmatch(r"(.*[^:=\s])[:=\s]+([-0-9.,]+ ?%?)", part.strip()[:200]):
                weights[snake_case(match[1])] = self.parse_weight(match[2], notation)
            elif part.strip():
                raise ValueError("Give each name with its weight, as in “growth 40%, safety 60%”.")
        return weights

    @staticmethod
    def parse_weight(text: str, notation: Notation) -> Any:
        weight = parse_amount(text, notation, Unit.PERCENT)
        return json_ready(weight / 100 if "%" in text else weight)


@dataclass(frozen=True)
class Rule(Control):
    value_type = "object"

    def error(self, value: Any) -> str | None:
        return rule_error(value)

    def show(self, value: Any, notation: Notation) -> str:
        return describe_rule(value, notation)

    def parse(self, text: str, notation: Notation) -> Any:
        return parse_json(text)
