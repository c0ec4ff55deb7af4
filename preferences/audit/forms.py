from collections.abc import Mapping
from dataclasses import fields
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django import forms

from preferences import gate
from preferences.accounts import access
from preferences.audit.exceptions import Ground
from preferences.audit.search import Filters
from preferences.base.fields import DayField
from preferences.models import Preference, User
from preferences.validation import is_key


def _select(label: str, choices: Any, coerce: Any = str, blank: str = "Any") -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        choices=[("", blank), *choices],
        coerce=coerce,
        empty_value=None,
        required=False,
    )


def _chairmen_and_ventures(user: User) -> tuple[list[tuple[UUID, str]], list[tuple[UUID, str]]]:
    chairmen = list(access.chairmen_on_record(user).prefetch_related("ventures"))
    ventures = [
        (venture.pk, f"{venture} ({chairman})" if len(chairmen) > 1 else venture.name)
        for chairman in chairmen
        for venture in chairman.ventures.all()
    ]
    return [(chairman.pk, str(chairman)) for chairman in chairmen], ventures


def quarters(today: date) -> dict[str, tuple[date, date]]:
    start = today.replace(month=today.month - (today.month - 1) % 3, day=1)
    end = start - timedelta(1)
    return {"this": (start, today), "last": (end.replace(month=end.month - 2, day=1), end)}


class FilterForm(forms.Form):
    def __init__(self, data: Mapping[str, Any], *, user: User, grounds: bool = False) -> None:
        super().__init__(data, label_suffix="")
        chairmen, ventures = _chairmen_and_ventures(user)
        rules = Preference.objects.filter(
            chairman__in=[pk for pk, _ in chairmen], preference_key__startswith=gate.RULE_PREFIX
        ).values_list("preference_key", flat=True)
        asked = [data["key"]] if is_key(data.get("key")) else []  # It may since have been deleted.
        keys = dict.fromkeys([*gate.LIMITS, gate.CASH, *sorted(rules), *asked])
        if len(chairmen) > 1:
            self.fields["chairman_id"] = _select("Chairman", chairmen, UUID)
        self.fields["venture_id"] = _select("Venture", ventures, UUID)
        self.fields["since"] = DayField(label="From")
        self.fields["until"] = DayField(label="To")
        self.fields["verdict"] = _select(
            "Verdict", [(verdict.value, verdict.label) for verdict in reversed(gate.Verdict)]
        )
        self.fields["key"] = _select("Limit", [(key, gate.limit_label(key)) for key in keys])
        if grounds:
            self.fields["ground"] = _select("Ground", Ground.choices)
        else:
            self.fields["overridden"] = _select(
                "Against the gate",
                [("true", "Overridden"), ("false", "Not overridden")],
                "true".__eq__,
            )
        self.fields["text"] = forms.CharField(label="Words", required=False)

    def clean(self) -> None:
        since = self.cleaned_data.get("since")
        until = self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first day.")

    @property
    def filters(self) -> Filters:
        return Filters(
            **{field.name: self.cleaned_data.get(field.name) for field in fields(Filters)}
        )


class MomentForm(forms.Form):
    def __init__(self, data: Mapping[str, Any], *, user: User, zone: str) -> None:
        super().__init__(data, label_suffix="")
        chairmen, ventures = _chairmen_and_ventures(user)
        if len(chairmen) > 1:
            self.fields["chairman_id"] = _select("Chairman", chairmen, UUID, "The venture's")
        self.fields["venture_id"] = _select("Venture", ventures, UUID, "Global values only")
        self.fields["at"] = forms.DateTimeField(
            label=f"At, in {zone}",
            required=False,
            widget=forms.DateTimeInput({"type": "datetime-local", "step": "1"}),
        )


class EntriesForm(forms.Form):
    before = forms.IntegerField(required=False, min_value=1, max_value=10**15)

    def __init__(self, data: Mapping[str, Any], *, user: User) -> None:
        super().__init__(data, label_suffix="")
        chairmen, _ = _chairmen_and_ventures(user)
        if len(chairmen) > 1:
            self.fields["chairman_id"] = _select("Chairman", chairmen, UUID, "Choose one")


class VerifyForm(forms.Form):
    file = forms.FileField(
        label="An export to verify",
        required=False,
        help_text="Leave it empty to verify the database. Past 25 MB, use the command.",
    )
    since = forms.FileField(label="An earlier export that you kept", required=False)
    receipt = forms.CharField(
        label="A receipt", required=False, help_text="An entry's hash, as printed in the minutes."
    )
    key = forms.CharField(label="The key's fingerprint, as you hold it", required=False)
