"""A new account, its email address and its API tokens."""

from django import forms
from django.contrib.auth.password_validation import validate_password

from preferences.models import TokenScope, User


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
