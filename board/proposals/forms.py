from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms

from board.models.proposals import LETTERS, Option, Proposal
from board.models.traced import values_of
from board.proposals import fit, writing
from board.proposals.deciding import DecisionChoice
from board.proposals.writing import RATINGS, OptionText, ProposalText
from preferences import checks, gate
from preferences.base.fields import DayField
from preferences.decisions.forms import FiguresForm
from preferences.models import Ruling, Venture
from preferences.outcomes.forms import PlanForm

NONE = "none"
_USUAL_REVIEW = timedelta(days=90)
_MEANINGS = {
    Ruling.PROCEED: "go ahead, and commit the money",
    Ruling.FIX: "change it first",
    Ruling.PIVOT: "take another direction",
    Ruling.PAUSE: "not now",
    Ruling.DECLINE: "no to this, and the venture goes on",
    Ruling.KILL: "end the whole venture",
}


class OptionForm(forms.Form):
    """One of the editor's four places. Left empty, it is no option."""

    id = forms.UUIDField(required=False, widget=forms.HiddenInput)
    title = forms.CharField(required=False, max_length=writing.LONGEST_TITLE)
    summary = forms.CharField(
        required=False, max_length=writing.LONGEST_SUMMARY, widget=forms.Textarea({"rows": 3})
    )
    risks = forms.CharField(
        required=False, help_text="One a line.", widget=forms.Textarea({"rows": 2})
    )
    remove = forms.BooleanField(label="Remove this option", required=False)

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        letter: str,
        option: Option | None,
        standing: checks.Standing,
        criteria: tuple[str, ...],
    ) -> None:
        super().__init__(data, prefix=letter)
        self.letter = letter
        self.option = option
        self.criteria = criteria
        impact = values_of(option.impact) if option else {}
        if option:
            self.initial = {"id": option.pk, "title": option.title, "summary": option.summary}
            self.initial["risks"] = "\n".join(option.risks)
        start = option.gate_input if option else None
        self.figures = FiguresForm(data, standing=standing, start=start, prefix=letter)
        for name in criteria:
            self.fields[_rating(name)] = forms.DecimalField(
                label=gate.figure_label(name),
                required=False,
                min_value=0,
                max_value=1,
                initial=impact.get(name),
                widget=forms.NumberInput({"step": "0.05"}),
            )

    def ratings(self) -> list[forms.BoundField]:
        return [self[_rating(name)] for name in self.criteria]

    @property
    def used(self) -> bool:
        if not self.is_bound:
            return self.option is not None
        if self["remove"].value():
            return False
        return bool(self.option or self.has_changed() or self.figures.has_changed())

    def clean_title(self) -> str:
        title: str = self.cleaned_data["title"]
        if self.used and not title:
            raise forms.ValidationError("An option needs a title.")
        return title

    def text(self) -> OptionText:
        """What the form has no field for stays as it was."""
        data = self.cleaned_data
        option = self.option
        figures = values_of(option.figures) if option else {}
        kept = {name: v for name, v in figures.items() if name not in self.figures.field_of}
        typed = self.figures.option()
        impact: dict[str, object] = {**values_of(option.impact)} if option else {}
        return OptionText(
            data["title"],
            data["summary"],
            data["risks"].splitlines(),
            {**kept, **typed.figures},
            impact | {name: data[_rating(name)] for name in self.criteria},
            typed.not_applicable,
            option.engineering if option else {},
            option.pk if option else None,
            typed.schedule,
            typed.no_money,
        )


def _rating(criterion: str) -> str:
    """A field's name. It is in hex, because a criterion's name can hold any character."""
    return f"rating_{criterion.encode().hex()}"


class ProposalForm(forms.Form):
    question = forms.CharField(label="What must be decided?", max_length=writing.LONGEST_QUESTION)
    success_test = forms.CharField(
        label="Test of success",
        required=False,
        max_length=writing.LONGEST_TEST,
        help_text="Plainly true or false later, such as “The shop covers its costs”.",
    )
    success_by = DayField(label="By when")
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Mapping[str, Any] | None, venture: Venture, proposal: Proposal | None
    ) -> None:
        initial = {name: getattr(proposal, name) for name in self.base_fields} if proposal else {}
        super().__init__(data, initial=initial)
        standing = checks.standing(chairman=venture.chairman, venture=venture)
        stored = list(proposal.options.all()) if proposal else []
        criteria = fit.criteria_for(venture)
        if data:  # Each place is the option that it was when the page was drawn.
            options = [
                next((o for o in stored if str(o.pk) == data.get(f"{letter}-id")), None)
                for letter in LETTERS
            ]
        else:
            options = [*stored, *[None] * (len(LETTERS) - len(stored))]
        self.options = [
            OptionForm(data, letter, option, standing, criteria)
            for letter, option in zip(LETTERS, options, strict=True)
        ]

    def text(self) -> ProposalText | None:
        """None if anything is invalid, with the reasons among the forms' errors."""
        used = [form for form in self.options if form.used]
        valid = [all([form.is_valid(), form.figures.result()]) for form in used if self.is_bound]
        if not self.is_valid() or not all(valid):
            return None
        data = self.cleaned_data
        options = [form.text() for form in used]
        return ProposalText(data["question"], options, data["success_test"], data["success_by"])


class DecideForm(forms.Form):
    option = forms.ChoiceField()
    decision = forms.ChoiceField(
        label="What do you decide?",
        choices=[(ruling, f"{ruling.label}: {meaning}") for ruling, meaning in _MEANINGS.items()],
        initial=Ruling.PROCEED,
        widget=forms.RadioSelect,
    )
    override_reason = forms.CharField(
        label="Your reason",
        required=False,
        help_text="It goes in the minutes. Needed when a limit is breached or not checked.",
        widget=forms.Textarea({"rows": 3}),
    )
    revision = forms.IntegerField(required=False)
    ratings = forms.BooleanField(
        label="The assumed ratings are fair, so learn from my choice", required=False
    )

    def __init__(self, data: Mapping[str, Any] | None, proposal: Proposal) -> None:
        notation = proposal.venture.chairman.notation
        today = proposal.venture.chairman.today()
        by = proposal.success_by
        super().__init__(data)
        review_date = by if by and by > today else today + _USUAL_REVIEW
        self.plan = PlanForm(data, notation=notation, review_date=review_date)
        keys = [*(str(option.pk) for option in proposal.options.all()), NONE]
        errors = dict.fromkeys(("required", "invalid_choice"), "Choose an option, or none.")
        self.fields["option"] = forms.ChoiceField(
            choices=[(key, key) for key in keys], error_messages=errors
        )

    @property
    def ticked(self) -> list[str]:
        """The chosen option's assumed figures that were accepted."""
        prefix = f"confirm-{self['option'].value()}-"
        return [value for name, value in self.data.items() if name.startswith(prefix)]

    def choice(self) -> DecisionChoice | None:
        if not all([self.is_valid(), self.plan.is_valid()]):
            return None
        data = self.cleaned_data
        key = self.cleaned_data["option"]
        return DecisionChoice(
            None if key == NONE else UUID(key),
            data["decision"],
            data["override_reason"],
            self.ticked + [RATINGS] * data["ratings"],
            self.data.get(f"gate_version-{key}", ""),
            self.plan.cleaned_data["review_date"],
            self.plan.wires,
            data["revision"],
        )
