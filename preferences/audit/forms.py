from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q, QuerySet

from preferences import gate
from preferences.accounts import access
from preferences.audit.exceptions import OPEN, Ground
from preferences.audit.search import Filters
from preferences.audit.status import ExceptionStatus
from preferences.base.fields import DayField
from preferences.models import Chairman, Preference, User, Venture
from preferences.validation import is_key


def _select(label: str, choices: Any, coerce: Any = str, blank: str = "Any") -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        choices=[("", blank), *choices],
        coerce=coerce,
        empty_value=None,
        required=False,
    )


def _choices(
    ventures: QuerySet[Venture], chairmen: Iterable[Chairman] = ()
) -> tuple[list[tuple[UUID, str]], list[tuple[UUID, str]]]:
    """The chairmen and the ventures to choose from. A chairman may have no venture yet."""
    rows = ventures.select_related("chairman__user").order_by(
        "chairman__user__username", "created_at"
    )
    names = {one.pk: str(one) for one in (*chairmen, *(venture.chairman for venture in rows))}
    return list(names.items()), [
        (venture.pk, f"{venture} ({venture.chairman})" if len(names) > 1 else venture.name)
        for venture in rows
    ]


def _ledger_choices(user: User) -> tuple[list[tuple[UUID, str]], list[tuple[UUID, str]]]:
    chairmen = access.chairmen_on_record(user)
    return _choices(Venture.objects.filter(chairman__in=chairmen), chairmen)


def quarters(today: date) -> dict[str, tuple[date, date]]:
    start = today.replace(month=today.month - (today.month - 1) % 3, day=1)
    end = start - timedelta(1)
    return {"this": (start, today), "last": (end.replace(month=end.month - 2, day=1), end)}


class FilterForm(forms.Form):
    def __init__(self, data: Mapping[str, Any], *, user: User, grounds: bool = False) -> None:
        super().__init__(data, label_suffix="")
        on_record = access.ventures_on_record(user)
        chairmen, ventures = _choices(on_record, access.all_chairmen() if user.is_auditor else ())
        rules = Preference.objects.filter(
            Q(venture=None, chairman__in=[pk for pk, _ in chairmen]) | Q(venture__in=on_record),
            preference_key__startswith=gate.RULE_PREFIX,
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
            self.fields["status"] = _select(
                "Status", [(OPEN, "Still open"), *ExceptionStatus.choices]
            )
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


class PeriodForm(forms.Form):
    def __init__(self, data: Mapping[str, Any], *, user: User) -> None:
        super().__init__(data, label_suffix="")
        _, ventures = _choices(access.ventures_on_record(user))
        self.fields["venture_id"] = forms.TypedChoiceField(
            label="Venture", choices=ventures, coerce=UUID
        )
        self.fields["since"] = DayField(label="From", required=True)
        self.fields["until"] = DayField(label="To", required=True)


class NoteForm(forms.Form):
    """The services say what a note must be. `seen` is the last entry that the page showed."""

    note = forms.CharField(required=False)
    seen = forms.IntegerField(required=False, min_value=0)


class MomentForm(forms.Form):
    def __init__(self, data: Mapping[str, Any], *, user: User, zone: str) -> None:
        super().__init__(data, label_suffix="")
        chairmen, ventures = _ledger_choices(user)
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
        chairmen, _ = _ledger_choices(user)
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
