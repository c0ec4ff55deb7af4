"""Forms that describe a recommendation or a plan without any JSON."""

from typing import Any

from django import forms

from coordinator.scoring.fit import Method
from coordinator.scoring.plans import Task, read_plan
from coordinator.scoring.recommendations import FIELDS, Recommendation, read_recommendation
from coordinator.scoring.traits import ASPECTS, CONFIRMATION_KINDS, LEVELS, words
from preferences.keys import key_label

_UNSAID = ("", "Not given")


def _pick(label: str, options: tuple[str, ...]) -> forms.Field:
    choices = [_UNSAID, *((option, words(option).capitalize()) for option in options)]
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _level(name: str) -> forms.Field:
    return _pick(key_label(FIELDS[name]), LEVELS[FIELDS[name]])


def _flag(label: str) -> forms.Field:
    choices = [_UNSAID, ("true", "Yes"), ("false", "No")]
    return forms.NullBooleanField(label=label, required=False, widget=forms.Select(choices=choices))


def _number(label: str, most: int) -> forms.Field:
    return forms.FloatField(label=label, min_value=0, max_value=most, required=False)


class RecommendationForm(forms.Form):
    verbosity = _level("verbosity")
    comment_level = _level("comment_level")
    doc_level = _level("doc_level")
    tests = _number("Tests", 100)
    documentation = _number("Documentation", 100)
    code_quality = _number("Code quality", 100)
    performance = _number("Performance", 100)
    security = _number("Security", 100)
    auto_fix_confidence = _number("Auto-fix confidence, 0 to 1", 1)
    expected_quality = _number("Expected quality, 0 to 100", 100)
    breaking_changes = _flag("Breaks something")
    parallel_safe = _flag("Safe in parallel")
    detail_level = _level("detail_level")
    technical_depth = _level("technical_depth")
    needs_explanation = _flag("Comes with an explanation")
    pattern = forms.CharField(
        max_length=200, required=False, help_text="A short name for the approach."
    )
    method = forms.ChoiceField(
        choices=[(method.value, method.title()) for method in Method],
        required=False,
        help_text="Classic is an older formula.",
    )

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        fields = list(self)
        return [
            ("Coding style", fields[:3]),
            ("Where its effort goes, in percent", fields[3:8]),
            ("Workflow", fields[8:12]),
            ("Communication", fields[12:15]),
            ("Other", fields[15:]),
        ]

    def recommendation(self) -> Recommendation:
        given = {
            k: v for k, v in self.cleaned_data.items() if v not in (None, "") and k != "method"
        }
        focus = {aspect: given.pop(aspect) / 100 for aspect in ASPECTS if aspect in given}
        return read_recommendation(given | {"quality_focus": focus})

    def chosen_method(self) -> Method:
        return Method(self.cleaned_data["method"] or Method.OVERLAP)


class TaskForm(forms.Form):
    task = forms.CharField(max_length=200)
    aspect = _pick("Kind of work", ASPECTS)
    minutes = _number("Minutes", 1_000_000)
    auto_fix_confidence = _number("Auto-fix confidence", 1)
    kinds = forms.MultipleChoiceField(
        label="Involves",
        choices=[(kind, words(kind).capitalize()) for kind in CONFIRMATION_KINDS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


PlanForm = forms.formset_factory(TaskForm, extra=2, max_num=40, validate_max=True)


def tasks_of(rows: list[dict[str, Any]]) -> list[Task]:
    tasks = [
        row
        | {"aspect": row["aspect"] or None, "auto_fix": row["auto_fix_confidence"] is not None}
        | dict.fromkeys(row["kinds"], True)
        for row in rows
    ]
    return read_plan({"execution_priorities": tasks})
