import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms

from preferences.base.amounts import (
    AmountError,
    Notation,
    Unit,
    format_amount,
    format_number,
    parse_amount,
)
from preferences.base.fields import AmountFormField, DayField
from preferences.models import Stage, Venture
from preferences.ventures import positions


class VentureForm(forms.Form):
    name = forms.CharField(max_length=120)
    description = forms.CharField(
        required=False,
        help_text="The board reads this in every session.",
        widget=forms.Textarea({"rows": 3}),
    )
    stage = forms.ChoiceField(choices=Stage)


class SeasonField(forms.CharField):
    def __init__(self, notation: Notation, amounts: Sequence[Decimal]) -> None:
        super().__init__(
            label="Revenue by month",
            help_text="Only for a seasonal business: twelve amounts from January, with semicolons "
            "between them or pasted from a spreadsheet.",
            required=False,
            initial="; ".join(format_number(amount, notation) for amount in amounts),
            widget=forms.Textarea({"rows": 2}),
        )
        self.notation = notation

    def clean(self, value: Any) -> tuple[Decimal, ...]:
        parts = filter(str.strip, re.split(r"[;\t\n]|, ", super().clean(value)))
        try:
            amounts = tuple(parse_amount(part, self.notation, Unit.MONEY) for part in parts)
        except AmountError as error:
            raise forms.ValidationError(str(error)) from error
        if len(amounts) not in (0, 12):
            raise forms.ValidationError(f"Give twelve amounts, not {len(amounts)}.")
        return amounts


class BaselineForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, *, venture: Venture) -> None:
        super().__init__(data)
        notation = venture.chairman.notation
        last = venture.baselines.first()
        position = positions.position_of(venture)
        expected = "" if position.cash is None else format_amount(position.cash, notation)
        self.fields["cash"] = AmountFormField(
            notation,
            label="Cash in the bank",
            help_text=expected and f"The forecast for today is {expected}.",
        )
        for name in ("monthly_cost", "monthly_revenue"):
            now = format_amount(getattr(position, name), notation)
            self.fields[name] = AmountFormField(
                notation, required=False, help_text=f"Left empty, the position stays at {now}."
            )
        self.fields["as_of"] = DayField(required=True, initial=venture.chairman.today())
        for name in ("revenue_growth_pct", "cost_growth_pct"):
            self.fields[name] = AmountFormField(
                notation,
                Unit.PERCENT,
                label=f"{name.partition('_')[0].capitalize()} growth a month",
                required=False,
                initial=(last and getattr(last, name)) or None,
            )
        self.season = last.season if last else ()
        self.fields["revenue_by_month"] = SeasonField(notation, self.season)
        commitments = [
            (
                commitment.pk,
                f"{commitment}: {format_amount(commitment.monthly_cost, notation)} a month, "
                f"{format_amount(commitment.one_off_cost, notation)} once",
            )
            for commitment in positions.open_commitments(venture)
        ]
        if commitments:
            self.fields["carry_over"] = forms.TypedMultipleChoiceField(
                label="Carry over what is not yet paid",
                help_text="The figures above absorb what had started by then, unless ticked.",
                choices=commitments,
                coerce=UUID,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def clean(self) -> dict[str, Any]:
        """A growth or a season that was emptied is gone, where the service would keep it."""
        data = self.cleaned_data
        for name in ("revenue_growth_pct", "cost_growth_pct"):
            data[name] = data.get(name) or 0
        season = data.get("revenue_by_month")
        if season and (data.get("monthly_revenue") is not None or data["revenue_growth_pct"]):
            message = "Empty this, or empty the monthly revenue and its growth."
            self.add_error("revenue_by_month", message)
        elif season == self.season:
            data["revenue_by_month"] = None
        return data
