"""The form fields for each kind of control, and the way back from them to a value."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms

from preferences import keys
from preferences.base.amounts import (
    Notation,
    Unit,
    find_amounts,
    format_number,
    parse_amount,
    unit_label,
)
from preferences.base.fields import SuggestingInput, UnitInput
from preferences.gate import (
    FIGURES,
    OPERATORS,
    ORDERINGS,
    exact,
    figure_label,
    join_names,
    json_ready,
    parse_figure,
    rule_unit,
    show,
    snake_case,
    split_names,
)
from preferences.keys import type_of, words
from preferences.models import ValueType

Fields = dict[str, forms.Field]

_LIST_HELP = "Part names with commas or lines. Put quotes around one that has a comma in it."


def _lines(label: str, initial: str, help_text: str = "") -> forms.Field:
    widget = forms.Textarea({"rows": 5})
    return forms.CharField(
        label=label, initial=initial, help_text=help_text, required=False, widget=widget
    )


@dataclass
class Editor(ABC):
    """No field is required: the store, not the form, says which empty values are values."""

    known: keys.KnownKey
    notation: Notation

    @abstractmethod
    def fields(self, value: Any) -> Fields:
        """`value` is None where nothing is set."""

    def value(self, data: Mapping[str, Any]) -> Any:
        """Raises ValueError with a sentence."""
        return data["value"]

    def _number(self, value: float | Decimal) -> str:
        return format_number(Decimal(str(value)), self.notation)


class TypedEditor(Editor):
    def fields(self, value: Any) -> Fields:
        if self.known.unit is None:
            shown = "" if value is None else self.known.control.show(value, self.notation)
            return {"value": _lines(self.known.label, shown)}
        field = forms.CharField(
            label=self.known.label,
            initial="" if value is None else self._number(value),
            required=False,
            widget=UnitInput(unit_label(self.known.unit, self.notation)),
        )
        return {"value": field}

    def value(self, data: Mapping[str, Any]) -> Any:
        return self.known.control.parse(data["value"], self.notation)


class CheckboxEditor(Editor):
    def fields(self, value: Any) -> Fields:
        return {"value": forms.BooleanField(label=self.known.label, initial=value, required=False)}


class ChoiceEditor(Editor):
    def fields(self, value: Any) -> Fields:
        control = self.known.control
        assert isinstance(control, keys.Choice | keys.MultipleChoice)
        options: dict[str, Any] = {
            "label": self.known.label,
            "initial": value,
            "required": False,
            "choices": [(option, words(option).capitalize()) for option in control.options],
        }
        if isinstance(control, keys.Choice):
            return {"value": forms.ChoiceField(widget=forms.RadioSelect, **options)}
        return {"value": forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, **options)}


class ListEditor(Editor):
    def fields(self, value: Any) -> Fields:
        names = join_names(value or [], "\n")
        return {"value": _lines(self.known.label, names, _LIST_HELP)}

    def value(self, data: Mapping[str, Any]) -> Any:
        return self.known.control.parse(data["value"], self.notation)


class WeightsEditor(Editor):
    """A row for each weight. Where the chairman names them, there are spare rows."""

    SPARE_ROWS = 3

    def fields(self, value: Any) -> Fields:
        assert isinstance(self.known.control, keys.Weights)
        self.names = self.known.control.names
        weights = value or {}
        rows = self.names or [*sorted(weights), *[""] * self.SPARE_ROWS]
        fields: Fields = {}
        for row, name in enumerate(rows):
            if not self.names:
                fields[f"name_{row}"] = forms.CharField(
                    label=f"Name {row + 1}", initial=words(name), required=False
                )
            fields[f"weight_{row}"] = forms.CharField(
                label=words(name).capitalize() if self.names else f"Weight {row + 1}",
                initial=self._number(Decimal(str(weights[name])) * 100) if name in weights else "",
                required=False,
                widget=UnitInput("%"),
            )
        self.stored_names = {words(name): name for name in weights}
        self.rows = len(rows)
        return fields

    def value(self, data: Mapping[str, Any]) -> Any:
        weights = {}
        for row in range(self.rows):
            typed = data[f"weight_{row}"]
            if name := self.names[row] if self.names else self._name(data[f"name_{row}"]):
                if name in weights:
                    raise ValueError(f"“{words(name)}” is named twice.")
                share = f"{typed.removesuffix('%') or 0}%"
                weights[name] = keys.Weights.parse_weight(share, self.notation)
        return weights

    def _name(self, typed: str) -> str:
        return self.stored_names.get(typed) or snake_case(typed)


class RuleEditor(Editor):
    def fields(self, value: Any) -> Fields:
        rule = value or {"figure": "", "op": "<=", "limit": ""}
        return {
            "figure": forms.CharField(
                initial=figure_label(rule["figure"]),
                help_text="Pick one, or name a figure of your own, such as “headcount”.",
                widget=SuggestingInput([figure.label for figure in FIGURES.values()]),
            ),
            "op": forms.ChoiceField(label="Must be", initial=rule["op"], choices=OPERATORS.items()),
            "limit": forms.CharField(
                initial=self._limit_text(rule),
                help_text="A number, yes or no, or text. Put commas or semicolons between several.",
            ),
            "on_breach": forms.ChoiceField(
                label="If it is broken",
                initial=rule.get("on_breach", "fail"),
                choices=[("fail", "The option fails"), ("kill", "Flag for kill review")],
            ),
            "enabled": forms.BooleanField(
                label="Switched on", initial=rule.get("enabled", True), required=False
            ),
        }

    def _limit_text(self, rule: Mapping[str, Any]) -> str:
        self.stored_figure = rule["figure"]
        limit = exact(rule["limit"])
        if not isinstance(limit, list):
            return show(rule["figure"], limit, self.notation, rule_unit(rule))
        return join_names((show(rule["figure"], item, self.notation) for item in limit), "; ")

    def _items(self, figure: str, text: str) -> list[Any]:
        parts = split_names(text) or [text]
        if len(parts) == 1 and re.fullmatch(r"\d+(,\d+)+", text):
            raise ValueError(
                f"{text} could be one number or several. Put a semicolon after each number."
            )
        return [parse_figure(figure, part, self.notation) for part in parts]

    def value(self, data: Mapping[str, Any]) -> Any:
        labelled = {figure_label(name).casefold(): name for name in (*FIGURES, self.stored_figure)}
        typed = data["figure"].casefold()
        figure = labelled.get(typed) or snake_case(typed)
        op = data["op"]
        limit: Any
        if figure in FIGURES and (FIGURES[figure].unit is None or op not in ("in", "not_in")):
            limit = parse_figure(figure, data["limit"], self.notation)
        elif op in ORDERINGS:
            limit = parse_amount(data["limit"], self.notation)
        elif op == "==":
            limit = parse_figure(figure, data["limit"], self.notation)
        else:
            limit = self._items(figure, data["limit"])
        rule = {"figure": figure, "op": op, "limit": json_ready(limit)}
        if figure not in FIGURES and isinstance(limit, Decimal):
            found = next(find_amounts(data["limit"], self.notation), None)
            if found and found.unit is not Unit.NUMBER:
                rule["unit"] = found.unit.value
        return rule | {"on_breach": data["on_breach"], "enabled": data["enabled"]}


class UnknownKeyEditor(Editor):
    def fields(self, value: Any) -> Fields:
        if isinstance(value, int | float) and not isinstance(value, bool):
            text = self._number(value)
        elif value is None or isinstance(value, str):
            text = value or ""
        else:
            text = json.dumps(value, ensure_ascii=False, indent=2)
        return {
            "value_type": forms.ChoiceField(
                label="Type", choices=ValueType.choices, initial=type_of(value) or "string"
            ),
            "value": _lines("Value", text, "An object or an array is written as JSON."),
        }

    def value(self, data: Mapping[str, Any]) -> Any:
        controls = {"string": keys.Text(), "boolean": keys.Checkbox()}
        if data["value_type"] == "number":
            return json_ready(parse_amount(data["value"], self.notation))
        return controls.get(data["value_type"], keys.Rule()).parse(data["value"], self.notation)


_EDITORS: Mapping[type[keys.Control], type[Editor]] = {
    keys.Checkbox: CheckboxEditor,
    keys.Choice: ChoiceEditor,
    keys.MultipleChoice: ChoiceEditor,
    keys.NameList: ListEditor,
    keys.Weights: WeightsEditor,
    keys.Rule: RuleEditor,
}


def editor_for(key: str, notation: Notation) -> Editor:
    known = keys.find(key)
    if known is None:
        return UnknownKeyEditor(keys.KnownKey(key, key or "Another key", keys.Text()), notation)
    return _EDITORS.get(type(known.control), TypedEditor)(known, notation)
