from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django import forms

from preferences.base.amounts import (
    AmountError,
    Notation,
    Unit,
    format_number,
    parse_amount,
    unit_label,
)
from preferences.errors import Conflict, Refused, TooLarge

#: In the names of the fields that site.js copies to add a row, this stands for the row's index.
BLANK_ROW = "__row__"


def rows_sent(data: Mapping[str, Any] | None, field: str, *, least: int, most: int) -> int:
    """How many rows a form has, with those that the page added. `field` has {} for the index."""
    sent = [row + 1 for row in range(most) if field.format(row) in (data or {})]
    return min(max([least, *sent]), most)


class UnitInput(forms.TextInput):
    template_name = "preferences/widgets/unit.html"

    def __init__(self, unit: str) -> None:
        super().__init__({"autocomplete": "off"})
        self.unit = unit

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"unit": self.unit}


class SuggestingInput(forms.TextInput):
    template_name = "preferences/widgets/suggesting.html"

    def __init__(self, suggestions: list[str]) -> None:
        super().__init__({"autocomplete": "off"})
        self.suggestions = suggestions

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, {**(attrs or {}), "list": f"{name}_list"})
        return context | {"suggestions": self.suggestions}


class AmountFormField(forms.Field):
    """Takes `15%`, `$5,000` or `5k`, and cleans to a Decimal, or None when empty."""

    def __init__(self, notation: Notation, unit: Unit | None = Unit.MONEY, **options: Any) -> None:
        super().__init__(widget=UnitInput(unit_label(unit or Unit.NUMBER, notation)), **options)
        self.notation = notation
        self.unit = unit
        self.monthly = True

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        # `$3,100/mo` in the box for a sum that is paid once would be counted once.
        self.monthly = not any(word in field_name for word in ("one_off", "cash", "cac", "ltv"))
        return super().get_bound_field(form, field_name)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, int | float | Decimal):
            return format_number(Decimal(str(value)), self.notation, unit=self.unit)
        return value

    def to_python(self, value: Any) -> Decimal | None:
        if value is None or not str(value).strip():
            return None
        try:
            return parse_amount(str(value), self.notation, self.unit, monthly=self.monthly)
        except AmountError as error:
            raise forms.ValidationError(str(error)) from error


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)


@contextmanager
def errors_into(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, so that what was typed is not lost."""
    try:
        yield
    except (Conflict, Refused, TooLarge) as error:
        form.add_error(None, str(error))
