"""A figure or a rating, with where it came from. Only code gives a label."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from preferences import gate
from preferences.base.amounts import plain

FORM = "the form"
CONVERSATION = "the conversation"


class Label(StrEnum):
    STATED = "stated"
    COMPUTED = "computed"
    ASSUMED = "assumed"


@dataclass(frozen=True)
class Traced:
    value: gate.Value
    label: Label
    #: The form, the conversation, or a place in a document. For a computed figure, its formula.
    source: str = ""
    excerpt: str = ""
    author: str = ""
    confirmed_by: str = ""

    @property
    def unconfirmed(self) -> bool:
        return self.label == Label.ASSUMED and not self.confirmed_by

    @property
    def provenance(self) -> str:
        if self.label == Label.ASSUMED:
            checked = f"confirmed by {self.confirmed_by}" if self.confirmed_by else "not confirmed"
            return f"The model’s guess, {checked}"
        if self.label == Label.COMPUTED:
            return self.source[:1].upper() + self.source[1:]
        if not self.excerpt:
            return f"Entered by {self.author}"
        if self.source == CONVERSATION:
            return f"{self.author} said: “{self.excerpt}”"
        return f"{self.source}, from {self.author}: “{self.excerpt}”"


def store(values: Mapping[str, Traced]) -> dict[str, Any]:
    """A number is kept as a string, which no database rewrites."""
    stored = {}
    for name, traced in values.items():
        stored[name] = entry = asdict(traced) | {"label": traced.label.value}
        if isinstance(traced.value, Decimal):
            entry["number"] = plain(traced.value)
            del entry["value"]
        elif isinstance(traced.value, tuple):
            entry["value"] = list(traced.value)
    return stored


def restore(stored: Mapping[str, Any]) -> dict[str, Traced]:
    values = {}
    for name in in_order(stored):
        entry = dict(stored[name])
        value = Decimal(entry.pop("number")) if "number" in entry else entry.pop("value")
        entry["label"] = Label(entry["label"])
        values[name] = Traced(tuple(value) if isinstance(value, list) else value, **entry)
    return values


def in_order(names: Mapping[str, object]) -> list[str]:
    """The gate's own figures first, then the rest by name."""
    known = [name for name in gate.FIGURES if name in names]
    return known + sorted(names.keys() - gate.FIGURES.keys())


def values_of(traced: Mapping[str, Traced]) -> dict[str, gate.Value]:
    return {name: figure.value for name, figure in traced.items()}


def with_computed(given: Mapping[str, Traced], result: gate.GateResult) -> dict[str, Traced]:
    """Every figure that the gate read or derived."""
    figures = {}
    for name in in_order(result.figures):
        value = result.figures[name]
        if name == "cash" and result.inputs.position.cash is not None:
            figures[name] = Traced(value, Label.COMPUTED, "the baseline, less what is committed")
        elif name in gate.SUMMED and name not in given:
            why = "no money is involved" if result.inputs.no_money else "the sum of its lines"
            figures[name] = Traced(value, Label.COMPUTED, why)
        else:
            figures[name] = given.get(name) or Traced(
                value, Label.COMPUTED, result.inputs.formula(name)
            )
    return figures
