from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from preferences import gate
from preferences.base.amounts import format_number
from preferences.base.fields import AmountFormField
from preferences.checks import Standing
from preferences.errors import Refused
from preferences.gate import advise, number
from preferences.models import Ruling

_ALWAYS_ASKED = ("monthly_cost", "monthly_revenue", "one_off_cost")
_HELP = {
    "monthly_cost": "A saving is negative.",
    "monthly_revenue": "Left empty, it counts as 0.",
    "one_off_cost": "Enter 0 if there is none.",
    "cash": "In the bank today, since there is no baseline.",
    "technologies": "With commas between, or “none”.",
    "vendors": "With commas between, or “none”.",
}


@dataclass(frozen=True)
class Shortcut:
    """What a finding's Apply button types into the form."""

    field_id: str
    text: str
    note: str


class FiguresForm(forms.Form):
    """An option's figures. Those that the limits in force read are `asked`; the rest `others`."""

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        standing: Standing,
        start: gate.GateInput | None = None,
    ) -> None:
        super().__init__(data)
        self.standing = standing
        self.start = start
        self.field_of: dict[str, str] = {}
        self.needed = set(_ALWAYS_ASKED)
        for name, figure in gate.FIGURES.items():
            if not figure.formula and (name != "cash" or standing.position.cash is None):
                self._add(name, name, self._known_field(figure))
        optional = []
        for finding in standing.check({}).findings:
            known = gate.FIGURES.get(finding.figure)
            self.needed.update((known and known.sources) or [finding.figure])
            if finding.figure not in self.field_of and known is None:
                field_name = f"own_{finding.figure.encode().hex()}"
                self._add(finding.figure, field_name, self._own_field(finding.limit))
            if finding.key not in gate.LIMITS or not gate.LIMITS[finding.key].always_applies:
                optional.append((finding.key, finding.label))
        self.optional = dict(optional)
        self.fields["not_applicable"] = _AnyChoices(
            label="Does not apply to this option",
            help_text="A tick counts only while the figure is empty, and it is kept on record.",
            choices=optional,
            initial=start and start.not_applicable,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def _add(self, figure: str, name: str, field: forms.Field) -> None:
        field.label = gate.figure_label(figure)
        field.required = False
        field.help_text = _HELP.get(figure, "")
        value = self.start.figures.get(figure) if self.start else None
        field.initial = (", ".join(value) or "none") if isinstance(value, list) else value
        self.fields[name] = field
        self.field_of[figure] = name

    def _known_field(self, figure: gate.Figure) -> forms.Field:
        return (
            AmountFormField(self.standing.notation, figure.unit)
            if figure.unit
            else forms.CharField()
        )

    def _own_field(self, limit: Any) -> forms.Field:
        sample = next(iter(limit), "") if isinstance(limit, list) else limit
        if isinstance(sample, bool):
            return forms.NullBooleanField()
        if isinstance(sample, str):
            return forms.CharField()
        return AmountFormField(self.standing.notation, unit=None)

    def asked(self) -> Iterator[forms.BoundField]:
        return (self[name] for figure, name in self.field_of.items() if figure in self.needed)

    def others(self) -> list[forms.BoundField]:
        return [self[name] for figure, name in self.field_of.items() if figure not in self.needed]

    def figures(self) -> dict[str, object]:
        figures = {}
        for figure, name in self.field_of.items():
            value = self.cleaned_data[name]
            if isinstance(value, str) and value and figure in gate.FIGURES:
                value = gate.parse_figure(figure, value, self.standing.notation)
            if value is not None and value != "":
                figures[figure] = value
        return figures

    def marked(self) -> list[str]:
        return [key for key in self.cleaned_data["not_applicable"] if key in self.optional]

    def result(self) -> gate.GateResult | None:
        """None if a figure is invalid, with the reason among the form's errors."""
        if self.is_bound and not self.is_valid():
            return None
        try:
            if self.is_bound:
                return self.standing.check(self.figures(), self.marked())
            start = self.start or gate.GateInput({}, {})
            figures = {
                name: value for name, value in start.figures.items() if name in self.field_of
            }
            return self.standing.check(figures, self.optional.keys() & set(start.not_applicable))
        except Refused as error:
            if self.is_bound:
                self.add_error(None, str(error))
            return None

    def shortcut(self, result: gate.GateResult, finding: gate.Finding) -> Shortcut | None:
        fix = finding.fix
        notation = self.standing.notation
        # More cash is not a change to the option.
        if not (fix and fix.possible) or fix.figure == "cash" or fix.figure not in self.field_of:
            return None
        text = format_number(number(result.figures, fix.figure) + fix.change, notation)
        note = advise(fix, notation)
        return Shortcut(f"id_{self.field_of[fix.figure]}", text, note[0].upper() + note[1:])


class _AnyChoices(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return True  # The limit may have been deleted while the page was open.


class DecisionForm(forms.Form):
    title = forms.CharField(label="What are you deciding?", max_length=200)
    decision = forms.ChoiceField(
        label="Your decision",
        choices=Ruling,
        help_text="Only Proceed commits the money. Kill is for the whole venture.",
        widget=forms.RadioSelect,
    )
    override_reason = forms.CharField(
        label="Your reason",
        required=False,
        help_text="Needed to proceed when a limit is breached or not checked.",
        widget=forms.Textarea({"rows": 2}),
    )
    quick_fixes_applied = forms.CharField(
        label="Changes made to get it through",
        required=False,
        help_text="One a line.",
        widget=forms.Textarea({"rows": 2}),
    )
    # What check.js needs to take a note back. Only the notes are recorded.
    applied = forms.CharField(required=False, widget=forms.HiddenInput)

    def values(self) -> dict[str, Any]:
        """The arguments for `record_decision`."""
        return {name: value for name, value in self.cleaned_data.items() if name != "applied"}

    def clean_quick_fixes_applied(self) -> list[str]:
        lines = self.cleaned_data["quick_fixes_applied"].splitlines()
        return [line for line in lines if line.strip()]
