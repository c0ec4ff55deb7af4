from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from preferences.accounts import chairmen, links
from preferences.models import Chairman, NumberFormat, Role, TokenScope, User

_ROLES = {
    Role.TEAMMATE: "Teammate: holds sessions and submits proposals, under your limits",
    Role.DIRECTOR: "Director: reads one venture's figures and record, and signs it off",
    Role.AUDITOR: "Auditor: reads every chairman's record, and signs it off",
    Role.CHAIRMAN: "Chairman: has ventures and limits of their own",
}


class NewAccountForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=150,
        help_text="You sign in with it.",
        widget=forms.TextInput({"autocomplete": "username"}),
    )
    password = forms.CharField(
        strip=False,
        help_text="At least eight characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, User(username=self.cleaned_data.get("name", "")))
        return password


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=150, help_text="Others see it, and the record keeps it."
    )


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="Email address",
        required=False,
        max_length=254,
        help_text="Leave it empty to have none.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=80)
    scope = forms.TypedChoiceField(label="It can reach", choices=TokenScope, coerce=TokenScope)


class AgentForm(forms.Form):
    agent = forms.CharField(
        label="The agent’s name",
        max_length=80,
        help_text="Such as Claude Code. Its sessions and proposals carry this name.",
    )


class InvitationForm(forms.Form):
    def __init__(
        self, data: Mapping[str, Any] | None, *, chairman: Chairman, asked: Mapping[str, Any]
    ) -> None:
        ventures = chairman.ventures.filter(archived_at=None)
        start = {
            "role": asked.get("role", Role.TEAMMATE),
            "venture": asked.get("venture") or ventures.first(),
        }
        super().__init__(data, initial=start)
        self.fields["invitee"] = forms.CharField(
            label="Whom it is for",
            required=False,
            max_length=150,
            help_text="A name or an address, for your list. You send the link yourself.",
        )
        roles = _ROLES if chairman.user.is_superuser else links.TO_A_VENTURE
        self.fields["role"] = forms.TypedChoiceField(
            choices=[(role, _ROLES[role]) for role in roles], coerce=Role, widget=forms.RadioSelect
        )
        self.fields["venture"] = forms.ModelChoiceField(
            ventures,
            required=False,
            empty_label="None",
            help_text="Only a teammate or a director joins one.",
        )

    def clean(self) -> None:
        if self.cleaned_data.get("role") not in links.TO_A_VENTURE:
            self.cleaned_data["venture"] = None


class ChairmanForm(forms.Form):
    currency = forms.CharField(
        max_length=3,
        help_text="Such as USD or EUR. Nothing is converted, and your first decision fixes it.",
    )
    number_format = forms.ChoiceField(choices=NumberFormat, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(choices=lambda: [(name, name) for name in chairmen.time_zones()])
