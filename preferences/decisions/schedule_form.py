"""The fields of an option's money: lines that may have dates, and loans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms

from preferences import gate
from preferences.base.amounts import Notation, Unit, format_number
from preferences.base.fields import BLANK_ROW, AmountFormField, DayField, rows_sent
from preferences.forecast import AMOUNTS, Line

LINE = "line"
LOAN = "loan"
_PARTS = {
    LINE: (*gate.SUMMED, "starts_on", "ends_on", "cash_in", "ramp_months", "label"),
    LOAN: (*gate.LOAN_FIELDS, "starts_on"),
}
_LABELS = {
    "starts_on": "Starts",
    "ends_on": "Ends",
    "cash_in": "Money in",
    "ramp_months": "Revenue builds up over",
    "label": "Name of this line",
    "amount": "Amount borrowed",
    "yearly_rate_pct": "Yearly rate",
    "term_months": "Term",
}
_UNITS = {"ramp_months": Unit.MONTHS, "term_months": Unit.MONTHS, "yearly_rate_pct": Unit.PERCENT}
_HELP = {
    "monthly_cost": "A saving is negative.",
    "monthly_revenue": "Left empty, it counts as 0.",
    "one_off_cost": "Enter 0 if there is none.",
    "starts_on": "Left empty, now.",
    "ends_on": "Left empty, never.",
    "cash_in": "A grant or an investment.",
}


@dataclass(frozen=True)
class ScheduleRow:
    form: forms.Form
    kind: str
    index: int | str

    def name(self, part: str) -> str:
        """The first line's amounts are the plain figures, and have their names."""
        is_first = (self.kind, self.index) == (LINE, 0)
        return part if is_first else f"{self.kind}_{self.index}_{part}"

    @property
    def number(self) -> int | str:
        return self.index + 1 if isinstance(self.index, int) else "__number__"

    def boxes(self) -> list[forms.BoundField]:
        return [self.form[self.name(part)] for part in _PARTS[self.kind]]

    def amounts(self) -> list[forms.BoundField]:
        return self.boxes()[: len(gate.SUMMED)]

    def extras(self) -> list[forms.BoundField]:
        return self.boxes()[len(gate.SUMMED) :]

    def has_extras(self) -> bool:
        return any(box.value() for box in self.extras())

    def given(self) -> dict[str, Any]:
        """What was filled in, once the form is cleaned."""
        values = {part: self.form.cleaned_data.get(self.name(part)) for part in _PARTS[self.kind]}
        return {part: value for part, value in values.items() if value not in (None, "")}

    def as_line(self) -> dict[str, Any]:
        given = self.given()
        if self.kind == LINE:
            return given
        terms = {part: given.get(part) for part in gate.LOAN_FIELDS}
        return {"label": "Loan", "starts_on": given.get("starts_on"), "loan": terms}


class ScheduleForm(forms.Form):
    """`preferences/decisions/figure_fields.html` renders it. A row that is left empty is no row."""

    most = gate.MOST_LINES

    no_money = forms.BooleanField(
        label="No money is involved",
        required=False,
        help_text="Limits on the figures that you leave empty then do not apply.",
    )

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        notation: Notation,
        start: gate.OptionInput,
        prefix: str | None,
    ) -> None:
        super().__init__(data, prefix=prefix)
        self.notation = notation
        known = [line for line in start.schedule if isinstance(line, Line)]
        self.lines = self._rows(LINE, least=1 if self.is_bound else max(len(known), 1))
        self.loans = self._rows(LOAN, least=0)
        self.blank_line = ScheduleRow(self, LINE, BLANK_ROW)
        self.blank_loan = ScheduleRow(self, LOAN, BLANK_ROW)
        for row in (*self.lines, *self.loans, self.blank_line, self.blank_loan):
            self.fields |= {row.name(part): self._field(row, part) for part in _PARTS[row.kind]}

        self.fields["no_money"].initial = start.no_money
        for name in gate.SUMMED:
            self.fields[name].initial = start.figures.get(name)
        for row, line in zip(self.lines, known, strict=False):
            for part in _PARTS[LINE]:
                # Empty boxes could turn one line back into plain figures that are unknown.
                is_zero_shown = part in gate.SUMMED and len(known) == 1
                value = getattr(line, part)
                self.fields[row.name(part)].initial = value if value or is_zero_shown else None

    def _rows(self, kind: str, *, least: int) -> list[ScheduleRow]:
        field = self.add_prefix(ScheduleRow(self, kind, "{}").name("starts_on"))
        count = rows_sent(self.data, field, least=least, most=self.most)
        return [ScheduleRow(self, kind, index) for index in range(count)]

    def _field(self, row: ScheduleRow, part: str) -> forms.Field:
        options: dict[str, Any] = {
            "label": _LABELS.get(part) or gate.figure_label(part),
            "help_text": _HELP.get(part, "") if row.name(part) == part else "",
            "required": False,
        }
        if part == "label":
            return forms.CharField(**options)
        if part.endswith("_on"):
            return DayField(**options)
        return AmountFormField(self.notation, _UNITS.get(part, Unit.MONEY), **options)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data["no_money"]:  # The page hides the rows, so they count for nothing.
            for row in (*self.lines, *self.loans):
                for part in _PARTS[row.kind]:
                    self.errors.pop(row.name(part), None)
                    self.cleaned_data[row.name(part)] = None
        for row in self.loans:
            for part in gate.LOAN_FIELDS if row.given() else ():
                if part not in row.given() and row.name(part) not in self.errors:
                    self.add_error(row.name(part), "A loan needs this.")
        return self.cleaned_data

    def scheduled_rows(self) -> list[ScheduleRow]:
        """The row of each line of the schedule. There is none where plain figures say it all."""
        if not self.is_bound:
            return self.lines if len(self.lines) > 1 or self.lines[0].has_extras() else []
        used = [row for row in (*self.lines, *self.loans) if row.given()]
        first = self.lines[0]
        return [] if used == [first] and first.given().keys() <= set(gate.SUMMED) else used

    def blame(self, error: gate.ScheduleError) -> None:
        """Put the gate's refusal on the box that caused it."""
        row = None if error.line is None else self.scheduled_rows()[error.line]
        if row and error.field in _PARTS[row.kind]:
            self.add_error(
                row.name(error.field), f"This {error.rule.replace('starts_on', 'the start')}."
            )
        else:
            self.add_error(None, str(error))

    def retyped(self, before: Sequence[Line], after: Sequence[Line]) -> dict[str, str]:
        """What to type, by field id, to change the one schedule into the other.

        It is empty where there is no box for the change, such as a loan's repayment.
        """
        typed = {}
        rows = self.scheduled_rows() or self.lines[:1]
        for place, (row, line) in enumerate(zip(rows, after, strict=False)):
            for part in (*(AMOUNTS if before else ()), "starts_on", "ends_on"):
                value = getattr(line, part)
                old = getattr(before[place], part) if before else None
                if value != old and part in _PARTS[row.kind]:
                    is_amount = isinstance(value, Decimal)
                    text = format_number(value, self.notation) if is_amount else str(value)
                    typed[self[row.name(part)].auto_id] = text
        return typed
