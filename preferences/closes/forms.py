"""The forms that close a month, by hand or from a sheet."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.core import signing
from django.utils import dateformat
from pydantic import TypeAdapter

from preferences.base.amounts import Notation, format_amount
from preferences.base.days import long_day
from preferences.base.fields import AmountFormField
from preferences.base.months import last_day
from preferences.closes import importing
from preferences.closes.expectations import part_month
from preferences.errors import Refused
from preferences.models import MonthClose, Venture
from preferences.sheets.profit_and_loss import LineRole, Statement, StatementLine

_STATEMENT = TypeAdapter(Statement)
_ROLES = [
    (LineRole.REVENUE, "Revenue"),
    (LineRole.COST, "Cost"),
    (LineRole.CASH, "Cash"),
    (LineRole.LEFT_OUT, "Left out"),
]


def signed_amount(amount: Decimal, notation: Notation) -> str:
    """In whole units, with a plus or a minus."""
    return f"{'−' if amount < 0 else '+'}{format_amount(abs(amount), notation, places=0)}"


def _baseline_fields(venture: Venture, month: date) -> dict[str, forms.Field]:
    """The questions that only arise for some months, about the baseline that a close becomes."""
    fields: dict[str, forms.Field] = {}
    if venture.closes.filter(month__gt=month).exists():
        return fields
    notation = venture.chairman.notation
    if added := part_month(venture, month):
        changes = " and ".join(
            f"{signed_amount(amount, notation)} of {name}"
            for name, amount in vars(added).items()
            if amount
        )
        fields["full_month"] = forms.BooleanField(
            label=f"Allow for what began or ended during {month:%B}",
            help_text=f"The books hold only part of a month of it. From here on, the forecast "
            f"counts {changes} a month.",
            initial=True,
            required=False,
        )
    baseline = venture.baselines.first()
    if baseline and baseline.as_of > last_day(month):
        fields["keep_baseline"] = forms.BooleanField(
            label=f"Keep the newer baseline of {dateformat.format(baseline.as_of, 'j M Y')}",
            help_text=f"Otherwise the forecast starts again from the end of {month:%B}.",
            initial=True,
            required=False,
        )
    return fields


class BaselineQuestions(forms.Form):
    def questions(self) -> list[forms.BoundField]:
        return [self[name] for name in ("full_month", "keep_baseline") if name in self.fields]

    def answers(self) -> dict[str, bool]:
        return {field.name: self.cleaned_data[field.name] for field in self.questions()}


class CloseForm(BaselineQuestions):
    # The close that the page showed, so that a second tab cannot correct one by accident.
    corrects = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        venture: Venture,
        month: date,
        earlier: MonthClose | None,
    ) -> None:
        super().__init__(data, initial=vars(earlier) | {"corrects": earlier.pk} if earlier else {})
        self.earlier = earlier
        notation = venture.chairman.notation
        self.fields |= {
            "revenue": AmountFormField(
                notation, label="Revenue", help_text="Without loans, grants or investment."
            ),
            "cost": AmountFormField(
                notation, label="Cost", help_text="All that went out, with loan repayments."
            ),
            "cash": AmountFormField(
                notation,
                label="Cash",
                help_text=f"In the bank on {dateformat.format(last_day(month), 'j F')}.",
            ),
            "one_off_cost": AmountFormField(
                notation,
                label="Of the cost, one-off",
                help_text="It is left out of the months to come.",
                required=False,
            ),
        }
        self.fields |= _baseline_fields(venture, month)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("revenue", "cost", "one_off_cost"):
            if (data.get(name) or 0) < 0:
                self.add_error(name, "Write it as 0 or more, without a minus.")
        if "cost" in data and (data.get("one_off_cost") or 0) > data["cost"]:
            self.add_error("one_off_cost", "This is part of the cost, so it cannot be more.")
        if self.earlier and data.get("corrects") != self.earlier.pk:
            self.data = {name: self.data[name] for name in self.data} | {
                "corrects": self.earlier.pk
            }
            raise forms.ValidationError(
                f"{self.earlier} has been closed since this page was opened. Its figures are in "
                "the table below. Send yours again to correct them."
            )
        return data

    def values(self) -> dict[str, Any]:
        """The arguments for `close_month`."""
        amounts = {name: self.cleaned_data[name] for name in ("cash", "cost", "revenue")}
        return amounts | {"one_off_cost": self.cleaned_data["one_off_cost"] or 0} | self.answers()


def pack(statement: Statement) -> str:
    """The sheet as it was read travels in the page, so the server keeps nothing until the end."""
    return signing.dumps(
        _STATEMENT.dump_python(statement, mode="json"), salt=__name__, compress=True
    )


def unpack(text: str) -> Statement:
    try:
        return _STATEMENT.validate_python(signing.loads(text, salt=__name__))
    except signing.BadSignature:
        raise Refused("The sheet did not come back whole. Choose the file again.") from None


class PreviewForm(BaselineQuestions):
    """A role for each line of a sheet, and whatever else closing its months needs."""

    def __init__(self, sent: Mapping[str, Any], *, venture: Venture, statement: Statement) -> None:
        super().__init__(initial={"cash": sent["cash"]} if sent.get("cash") else {})
        self.packed = pack(statement)
        self.field_of = {
            line.key: f"line_{index}"
            for index, line in enumerate(statement.lines)
            if not line.is_heading
        }
        picked = {key: sent.get(name) for key, name in self.field_of.items()}
        choices = {key: LineRole(role) for key, role in picked.items() if role in set(LineRole)}
        self.preview = importing.preview(venture, statement, choices)
        reading = self.preview.reading
        for key, name in self.field_of.items():
            role = reading.roles.get(key)
            options = _ROLES if role else [("", "Choose…"), *_ROLES]
            self.fields[name] = forms.ChoiceField(choices=options, initial=role, required=False)
        if month := self.preview.lacks_cash:
            closed = self.preview.closed.get(month)
            self.fields["cash"] = AmountFormField(
                venture.chairman.notation,
                label=f"Cash in the bank on {long_day(last_day(month))}",
                help_text="The sheet does not say, and the forecast starts from it.",
                initial=closed.cash if closed else None,
            )
        if reading.months:
            self.fields |= _baseline_fields(venture, reading.months[-1].month)
        for question in self.questions():
            # A box that was unticked is not sent, just like one that was never shown.
            if f"asked_{question.name}" in sent:
                self.initial[question.name] = question.name in sent
        if "close" in sent and reading.months and sent.get("digest") == self.digest:
            self.data = sent
            self.is_bound = True

    @property
    def digest(self) -> str:
        """Of the figures on the page. Only those that the person saw are closed."""
        return hashlib.sha256(repr(self.preview.reading.months).encode()).hexdigest()

    def lines(self) -> Iterator[tuple[StatementLine, forms.BoundField | None]]:
        """A heading has no field."""
        for line in self.preview.statement.lines:
            name = self.field_of.get(line.key)
            if name or line.label:
                yield line, self[name] if name else None
