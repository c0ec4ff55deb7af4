from collections.abc import Mapping
from typing import Any

from django import forms

from preferences.accounts import chairmen
from preferences.models import Chairman, NumberFormat, Role

_ROLES = {
    Role.TEAMMATE: "Teammate: holds sessions and submits proposals, under your limits",
    Role.AUDITOR: "Auditor: reads every chairman's decisions, and changes nothing",
    Role.CHAIRMAN: "Chairman: has ventures and limits of their own",
}


class InvitationForm(forms.Form):
    def __init__(
        self, data: Mapping[str, Any] | None, *, chairman: Chairman, venture_id: str | None
    ) -> None:
        ventures = chairman.ventures.filter(archived_at=None)
        start = {"role": Role.TEAMMATE, "venture": venture_id or ventures.first()}
        super().__init__(data, initial=start)
        roles = _ROLES if chairman.user.is_superuser else [Role.TEAMMATE]
        self.fields["role"] = forms.TypedChoiceField(
            choices=[(role, _ROLES[role]) for role in roles], coerce=Role, widget=forms.RadioSelect
        )
        self.fields["venture"] = forms.ModelChoiceField(
            ventures,
            required=False,
            empty_label="None",
            help_text="Only a teammate joins one.",
        )

    def clean(self) -> None:
        if self.cleaned_data.get("role") != Role.TEAMMATE:
            self.cleaned_data["venture"] = None


class ChairmanForm(forms.Form):
    currency = forms.CharField(
        max_length=3,
        help_text="Such as USD or EUR. Nothing is converted, and your first decision fixes it.",
    )
    number_format = forms.ChoiceField(choices=NumberFormat, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(choices=lambda: [(name, name) for name in chairmen.time_zones()])
