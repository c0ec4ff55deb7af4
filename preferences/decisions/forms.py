import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.text import capfirst

from preferences import gate
from preferences.base.amounts import format_number
from preferences.base.fields import AmountFormField
from preferences.checks import Standing
from preferences.decisions import advice
from preferences.decisions.schedule_form import ScheduleForm
from preferences.errors import Refused
from preferences.gate import advise, number
from preferences.models import Ruling

_HELP = {
    "drawdown_pct": "The most of today’s cash that it uses up in its first year.",
    "cash": "In the bank today, since there is no baseline.",
    "technologies": "With commas between, or “none”.",
    "vendors": "With commas between, or “none”.",
}


@dataclass(frozen=True)
class Shortcut:
    """What a finding's button types into the form, by field id. Only a fix leaves a note."""

    verb: str
    typed: Mapping[str, str]
    note: str = ""

    @property
    def as_json(self) -> str:
        return json.dumps(self.typed)


class FiguresForm(ScheduleForm):
    """An option's money and figures. Those that a limit reads are `asked`; the rest `others`."""

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        standing: Standing,
        start: gate.GateInput | gate.OptionInput | None = None,
        prefix: str | None = None,
    ) -> None:
        option = start.option if isinstance(start, gate.GateInput) else start
        self.start = option or gate.OptionInput({})
        super().__init__(data, notation=standing.notation, start=self.start, prefix=prefix)
        self.standing = standing
        self.field_of = {name: name for name in gate.SUMMED}
        self.needed: set[str] = set()
        # Why what it starts with can no longer be checked, such as a line that has ended since.
        self.start_refused = ""
        for name, figure in gate.FIGURES.items():
            is_known = figure.formula or (name == "cash" and standing.position.cash is not None)
            if not is_known and name not in gate.SUMMED:
                self._add(name, name, self._known_field(figure))
        optional = []
        for finding in standing.check({}).findings:
            known = gate.FIGURES.get(finding.figure)
            self.needed.update((known and known.sources) or [finding.figure])
            if finding.figure not in self.field_of and known is None:
                field_name = f"own_{finding.figure.encode().hex()}"
                self._add(finding.figure, field_name, self._own_field(finding))
            if finding.key not in gate.LIMITS or not gate.LIMITS[finding.key].always_applies:
                optional.append((finding.key, finding.label))
        self.optional = dict(optional)
        self.fields["not_applicable"] = _AnyChoices(
            label="Does not apply to this option",
            help_text="A tick counts only while the figure is empty, and it is kept on record.",
            choices=optional,
            initial=self.start.not_applicable,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def _add(self, figure: str, name: str, field: forms.Field) -> None:
        field.label = gate.figure_label(figure)
        field.required = False
        field.help_text = _HELP.get(figure, "")
        value = self.start.figures.get(figure)
        field.initial = (", ".join(value) or "none") if isinstance(value, list | tuple) else value
        self.fields[name] = field
        self.field_of[figure] = name

    def _known_field(self, figure: gate.Figure) -> forms.Field:
        return (
            AmountFormField(self.standing.notation, figure.unit)
            if figure.unit
            else forms.CharField()
        )

    def _own_field(self, finding: gate.Finding) -> forms.Field:
        limit = finding.limit
        sample = next(iter(limit), "") if isinstance(limit, list) else limit
        if isinstance(sample, bool):
            return forms.NullBooleanField()
        if isinstance(sample, str):
            return forms.CharField()
        return AmountFormField(self.standing.notation, finding.unit)

    def asked(self) -> list[forms.BoundField]:
        return self._beside_the_money(needed=True)

    def others(self) -> list[forms.BoundField]:
        return self._beside_the_money(needed=False)

    def _beside_the_money(self, *, needed: bool) -> list[forms.BoundField]:
        return [
            self[name]
            for figure, name in self.field_of.items()
            if figure not in gate.SUMMED and (figure in self.needed) == needed
        ]

    def option(self) -> gate.OptionInput:
        """What was sent, which must be valid, or else what the form starts with."""
        if not self.is_bound:
            figures = self.start.figures.items()
            return replace(
                self.start,
                figures={name: value for name, value in figures if name in self.field_of},
                not_applicable=tuple(self.optional.keys() & set(self.start.not_applicable)),
            )
        schedule = [row.as_line() for row in self.scheduled_rows()]
        typed = {}
        for figure, name in self.field_of.items():
            value = None if schedule and figure in gate.SUMMED else self.cleaned_data[name]
            if isinstance(value, str) and value and figure in gate.FIGURES:
                value = gate.parse_figure(figure, value, self.notation)
            if value is not None and value != "":
                typed[figure] = value
        no_money = self.cleaned_data["no_money"]
        marked = [] if no_money else self.cleaned_data["not_applicable"]
        applicable = tuple(key for key in marked if key in self.optional)
        return gate.OptionInput(typed, applicable, schedule, no_money)

    def result(self) -> gate.GateResult | None:
        """None if a figure is invalid, with the reason among the form's errors."""
        if self.is_bound and not self.is_valid():
            return None
        try:
            return self.standing.result_of(self.option())
        except Refused as error:
            if self.is_bound and isinstance(error, gate.ScheduleError):
                self.blame(error)
            elif self.is_bound:
                self.add_error(None, str(error))
            else:
                self.start_refused = str(error)
            return None

    def shortcuts(self, result: gate.GateResult, finding: gate.Finding) -> Iterator[Shortcut]:
        for fix in advice.fixes_for(finding):
            fixed = fix.applied_to(result.inputs)
            if fix.starts_on or fix.line is not None:
                typed = self.retyped(result.inputs.lines, result.inputs.with_option(fixed).lines)
            else:
                typed = self._typed(fix.figure, number(result.figures, fix.figure) + fix.change)
            if typed:
                verb = "Start later" if fix.starts_on else "Apply"
                yield Shortcut(verb, typed, capfirst(advise(fix, self.notation)))
        if (computed := advice.drawdown_to_offer(result, finding)) is not None:
            verb = f"Use {gate.show(advice.DRAWDOWN, computed, self.notation)}, from the forecast"
            yield Shortcut(verb, self._typed(advice.DRAWDOWN, computed))

    def _typed(self, figure: str, value: Decimal) -> dict[str, str]:
        if figure not in self.field_of:
            return {}
        return {self[self.field_of[figure]].auto_id: format_number(value, self.notation)}


class _AnyChoices(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return True  # The limit may have been deleted while the page was open.


class DecisionForm(forms.Form):
    title = forms.CharField(label="What are you deciding?", max_length=200)
    decision = forms.ChoiceField(
        label="Your decision",
        choices=Ruling,
        help_text="Only Proceed commits the money. Decline is no to this, and the venture goes on.",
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
