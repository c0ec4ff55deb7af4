from collections.abc import Mapping
from typing import Any

from django import forms

from preferences.base.fields import DayField
from preferences.limits import IS_LIMIT
from preferences.models import Chairman, Source


class WaiverForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, *, chairman: Chairman, **rest: Any) -> None:
        super().__init__(data, **rest)
        limits = chairman.preferences.filter(IS_LIMIT).exclude(source=Source.INFERRED)
        labels = {row.preference_key: str(row) for row in limits.order_by("preference_key")}
        ventures = chairman.ventures.filter(archived_at=None)
        self.has_choices = bool(labels) and ventures.exists()
        self.fields["venture"] = forms.ModelChoiceField(ventures, empty_label=None)
        self.fields["key"] = forms.ChoiceField(label="Limit", choices=list(labels.items()))
        self.fields["reason"] = forms.CharField(widget=forms.Textarea({"rows": 3}))
        self.fields["ends_on"] = DayField(
            label="Last day",
            required=True,
            help_text="After it, each decision that leaned on it comes back for review.",
        )
