"""The form of every page that takes a spreadsheet."""

from django import forms

from preferences.sheets import ENCODINGS, MOST_BYTES


class SheetForm(forms.Form):
    file = forms.FileField(
        label="A CSV, XLSX or JSON file",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.json,.jsonl"}),
    )
    sheet = forms.CharField(required=False, help_text="Only if a workbook has several tables.")
    encoding = forms.ChoiceField(
        choices=[("", "Work it out"), *ENCODINGS.items()],
        required=False,
        help_text="Only if the letters of a CSV file came out wrong.",
    )

    def content(self) -> bytes:
        return bytes(self.cleaned_data["file"].read(MOST_BYTES + 1))
