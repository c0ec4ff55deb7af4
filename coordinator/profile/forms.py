"""Forms that describe a recommendation or a plan without any JSON."""

from typing import Any

from django import forms

from coordinator.scoring.schemas import Method, Plan, Recommendation, parse
from coordinator.scoring.traits import ASPECTS, CONFIRMATION_KINDS, words

_NOT_GIVEN = ("", "Not given")
_PROPERTIES = Recommendation.model_json_schema()["properties"]


def _choices(names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name, words(name).capitalize()) for name in names]


def _field(name: str, label: str) -> forms.Field:
    """The control for a field of `Recommendation`, with the levels or bounds that it has there."""
    schema, _null = _PROPERTIES[name]["anyOf"]
    if "enum" in schema:
        choices = [_NOT_GIVEN, *_choices(schema["enum"])]
        return forms.ChoiceField(label=label, choices=choices, required=False)
    if schema["type"] == "boolean":
        select = forms.Select(choices=[_NOT_GIVEN, ("true", "Yes"), ("false", "No")])
        return forms.NullBooleanField(label=label, required=False, widget=select)
    return _number(label, schema["maximum"])


def _number(label: str, most: int) -> forms.Field:
    return forms.FloatField(label=label, min_value=0, max_value=most, required=False)


class RecommendationForm(forms.Form):
    verbosity = _field("verbosity", "Verbosity")
    comment_level = _field("comment_level", "Comments")
    doc_level = _field("doc_level", "Documentation")
    tests = _number("Tests", 100)
    documentation = _number("Documentation", 100)
    code_quality = _number("Code quality", 100)
    performance = _number("Performance", 100)
    security = _number("Security", 100)
    auto_fix_confidence = _field("auto_fix_confidence", "Auto-fix confidence, 0 to 1")
    expected_quality = _field("expected_quality", "Expected quality, 0 to 100")
    breaking_changes = _field("breaking_changes", "Breaks something")
    parallel_safe = _field("parallel_safe", "Safe in parallel")
    detail_level = _field("detail_level", "Detail")
    technical_depth = _field("technical_depth", "Technical depth")
    needs_explanation = _field("needs_explanation", "Comes with an explanation")
    pattern = forms.CharField(
        max_length=200, required=False, help_text="A short name for the approach."
    )
    method = forms.ChoiceField(
        choices=_choices(tuple(Method)), required=False, help_text="Classic is an older formula."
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
        given = {name: value for name, value in self.cleaned_data.items() if value != ""}
        given.pop("method", None)
        focus = {aspect: (given.pop(aspect) or 0) / 100 for aspect in ASPECTS}
        return parse(Recommendation, given | {"quality_focus": focus})


class TaskForm(forms.Form):
    task = forms.CharField(max_length=200)
    aspect = forms.ChoiceField(
        label="Kind of work", choices=[_NOT_GIVEN, *_choices(ASPECTS)], required=False
    )
    minutes = _number("Minutes", 1_000_000)
    auto_fix_confidence = _field("auto_fix_confidence", "Auto-fix confidence")
    kinds = forms.MultipleChoiceField(
        label="Involves",
        choices=_choices(CONFIRMATION_KINDS),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


PlanForm = forms.formset_factory(TaskForm, extra=2, max_num=40, validate_max=True)


def plan_of(rows: list[dict[str, Any]]) -> Plan:
    tasks = [
        row
        | {"aspect": row["aspect"] or None, "auto_fix": row["auto_fix_confidence"] is not None}
        | dict.fromkeys(row["kinds"], True)
        for row in rows
    ]
    return parse(Plan, {"execution_priorities": tasks})
