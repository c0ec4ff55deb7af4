from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django import forms

from preferences.base.amounts import format_amount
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


class BaselineForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, *, venture: Venture) -> None:
        super().__init__(data)
        notation = venture.chairman.notation
        last = venture.baselines.first()
        for name, label in (
            ("cash", "Cash in the bank"),
            ("monthly_cost", "Monthly cost"),
            ("monthly_revenue", "Monthly revenue"),
        ):
            was = (
                f"The last baseline: {format_amount(getattr(last, name), notation)}."
                if last
                else ""
            )
            self.fields[name] = AmountFormField(notation, label=label, help_text=was)
        self.fields["as_of"] = DayField(required=True, initial=venture.chairman.today())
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
                help_text="The figures above absorb each commitment that you leave unticked.",
                choices=commitments,
                coerce=UUID,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
