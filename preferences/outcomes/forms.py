from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms

from preferences import gate
from preferences.base.amounts import AmountError, Notation, format_number, parse_amount
from preferences.base.fields import BLANK_ROW, AmountFormField, DayField, SuggestingInput, rows_sent
from preferences.gate import ORDERINGS, show
from preferences.models import Decision, OutcomeResult, Review
from preferences.models.outcome import VENTURE_FIGURES, measured_as, watched_label
from preferences.outcomes.services import MOST_TRIPWIRES, TripwireSpec
from preferences.sheets.tables import simple

_NUMBERS = {name: figure for name, figure in gate.FIGURES.items() if figure.unit}
_NUMBERS |= {name: _NUMBERS[measured_as(name)] for name in VENTURE_FIGURES}


class PlanForm(forms.Form):
    """A review date and tripwires. `preferences/outcomes/review_plan_fields.html` renders it."""

    review_date = DayField(label="Review it on", help_text="It comes back on the home page then.")

    most = MOST_TRIPWIRES

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        notation: Notation,
        review: Review | None = None,
        review_date: date | None = None,
    ) -> None:
        super().__init__(
            data, initial={"review_date": review.review_date if review else review_date}
        )
        self.notation = notation
        if review and not review.success_test:
            self.fields["success_test"] = forms.CharField(
                label="It is a success if",
                required=False,
                help_text="Once it is on record, it stays as it is.",
            )
        known = list(review.tripwires.all()) if review else []
        self.has_tripwires = bool(known) or any(
            value for name, value in (data or {}).items() if name.startswith("wire_figure")
        )
        self.count = rows_sent(data, "wire_figure_{}", least=len(known) + 2, most=self.most)
        self.wires: list[TripwireSpec] = []
        labels = [watched_label(name) for name in VENTURE_FIGURES | _NUMBERS]
        comparisons = [(op, gate.OPERATORS[op]) for op in ("<", ">", "<=", ">=")]
        for row in (*range(self.count), BLANK_ROW):
            self.fields |= {
                f"wire_figure_{row}": forms.CharField(
                    label="Reopen if", required=False, widget=SuggestingInput(labels)
                ),
                f"wire_op_{row}": forms.ChoiceField(
                    label="is", required=False, choices=comparisons
                ),
                f"wire_value_{row}": forms.CharField(label="this value", required=False),
                f"wire_date_{row}": DayField(label="on or after"),
            }
        for row, wire in enumerate(known):
            self.initial |= {  # type: ignore[operator]
                f"wire_figure_{row}": watched_label(wire.figure),
                f"wire_op_{row}": wire.op,
                f"wire_value_{row}": format_number(wire.value, notation),
                # Left empty, it takes the review's date, wherever that is moved to.
                f"wire_date_{row}": None if wire.date == wire.review.review_date else wire.date,
            }
        self.names = {
            simple(label(name)): name
            for name in (*(wire.figure for wire in known), *_NUMBERS)
            for label in (gate.figure_label, watched_label)
        }

    def rows(self) -> Iterator[list[forms.BoundField]]:
        return map(self.row, range(self.count))

    def row(self, row: int | str = BLANK_ROW) -> list[forms.BoundField]:
        return [self[f"wire_{part}_{row}"] for part in ("figure", "op", "value", "date")]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for row in range(self.count):
            typed = data.get(f"wire_figure_{row}")
            text = data.get(f"wire_value_{row}")
            op = data.get(f"wire_op_{row}", "")
            day = data.get(f"wire_date_{row}")
            if not typed:
                if text:
                    self.add_error(f"wire_figure_{row}", "Name the figure.")
                continue
            name = self.names.get(simple(typed), gate.snake_case(typed))
            unit = _NUMBERS[name].unit if name in _NUMBERS else None
            if not text or op not in ORDERINGS:
                self.add_error(f"wire_value_{row}", "Give a comparison and a value.")
            elif not (day or data.get("review_date")):
                self.add_error(f"wire_date_{row}", "Give a date here, or a review date.")
            else:
                try:
                    self.wires.append(
                        TripwireSpec(name, op, parse_amount(text, self.notation, unit), day)
                    )
                except AmountError as error:
                    self.add_error(f"wire_value_{row}", str(error))
        return data


class OutcomeForm(forms.Form):
    """It asks for each number that was planned, and each that a tripwire watches."""

    result = forms.ChoiceField(
        label="Was the test of success met?", choices=OutcomeResult, widget=forms.RadioSelect
    )
    note = forms.CharField(
        label="What happened", required=False, widget=forms.Textarea({"rows": 2})
    )
    next_review_date = DayField(
        label="Look again on",
        help_text="Optional. “Too early” comes back by itself.",
    )

    def __init__(
        self, data: Mapping[str, Any] | None, *, decision: Decision, review: Review, **options: Any
    ) -> None:
        super().__init__(data, **options)
        if not review.success_test:
            self.fields["result"].label = "Were your expectations met?"
        notation = decision.chairman.notation
        planned = {
            name: value
            for name, value in decision.inputs.figures.items()
            if isinstance(value, Decimal) and name != "cash"
        }
        wanted = planned.keys() | {wire.figure for wire in review.tripwires.all()}
        order = [*_NUMBERS, *sorted(wanted - _NUMBERS.keys())]
        self.field_of = {name: f"actual_{name.encode().hex()}" for name in order if name in wanted}
        for name, field in self.field_of.items():
            self.fields[field] = AmountFormField(
                notation,
                _NUMBERS[name].unit if name in _NUMBERS else None,
                label=watched_label(name) if name in VENTURE_FIGURES else gate.figure_label(name),
                required=False,
                help_text=f"Planned: {show(name, planned[name], notation)}"
                if name in planned
                else "A tripwire watches this.",
            )

    def figures(self) -> list[forms.BoundField]:
        return [self[field] for field in self.field_of.values()]

    def values(self) -> dict[str, Any]:
        """The arguments for `record_outcome`."""
        data = dict(self.cleaned_data)
        actuals = {name: data.pop(field) for name, field in self.field_of.items()}
        return data | {"actuals": actuals}
