from collections.abc import Mapping
from itertools import islice
from typing import Any

from django import forms
from django.utils.text import slugify

from preferences import keys, store
from preferences.audit.replay import Replay
from preferences.base.amounts import Unit
from preferences.base.fields import AmountFormField, errors_into
from preferences.editing import starting_limits
from preferences.editing.editors import editor_for
from preferences.errors import Conflict, Refused
from preferences.gate import RULE_PREFIX, is_limit
from preferences.keys import type_of
from preferences.models import Actor, Chairman, Preference, Venture
from preferences.validation import named


class PreferenceForm(forms.Form):
    """One preference. `key` is "rules." for a new rule and "" for a new unknown key."""

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        chairman: Chairman,
        key: str,
        venture: Venture | None,
        fixed_scope: bool,
    ) -> None:
        super().__init__(data, label_suffix="")
        self.chairman = chairman
        self.key = key
        self.venture = venture
        self.editor = editor_for(key, chairman.notation)
        self.known = self.editor.known
        rows = chairman.preferences.filter(preference_key=key).select_related("venture")
        self.rows = {str(row.venture_id or ""): row for row in rows}
        # Picking a venture that has its own value puts that value in the fields.
        shown = self.rows.get(self.data.get("shown_for", ""))
        self.shown_for = (shown and shown.venture) or venture
        self.in_force = store.get_preference(chairman=chairman, key=key, venture=self.shown_for)
        self.start = self.in_force.value if self.in_force else self.known.default
        # A value stored before its key was known may not fit the key's control.
        control = self.known.control
        if keys.find(key) and (
            type_of(self.start) != control.value_type or control.error(self.start)
        ):
            self.start = self.known.default

        if key == RULE_PREFIX:
            self.fields["name"] = forms.CharField(max_length=100, help_text="Such as “Small team”.")
        elif not key:
            self.fields["key"] = forms.CharField(help_text="Dotted and lower-case: team.motto")
        self.value_fields = self.editor.fields(self.start)
        self.fields.update(self.value_fields)
        if not fixed_scope and not self.known.global_only:
            self.fields["venture"] = forms.ModelChoiceField(
                chairman.ventures.filter(archived_at=None),
                label="Applies to",
                empty_label="All ventures",
                required=False,
            )

    def value_boxes(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "venture"]

    @property
    def replaced(self) -> Preference | None:
        """The row that saving would overwrite."""
        picked = self["venture"].value() if "venture" in self.fields else None
        return self.rows.get(str(picked or (self.venture.pk if self.venture else "")))

    @property
    def replaces(self) -> str:
        """The page sends this back, to say which value it showed as the one to be replaced."""
        return self.replaced.updated_at.isoformat() if self.replaced else ""

    def other_scopes(self) -> dict[str, "PreferenceForm"]:
        """The form as it starts for each scope that has a value, by the picker's value for it."""
        ventures = {"": None} | {name: row.venture for name, row in self.rows.items()}
        return {
            name: PreferenceForm(
                None, chairman=self.chairman, key=self.key, venture=venture, fixed_scope=True
            )
            for name, venture in ventures.items()
        }

    def save(self, by: Actor) -> store.Result[Preference] | None:
        """None if it was refused, with the reason among the form's errors."""
        if self.is_valid():
            with errors_into(self):
                key, value, venture = self._chosen(self.cleaned_data)
                if self.replaced and self.data.get("replaces", self.replaces) != self.replaces:
                    raise Conflict("This would replace a value that you have not seen. Save again.")
                result = store.set_preference(
                    chairman=self.chairman,
                    key=key,
                    value=value,
                    value_type=self.cleaned_data.get("value_type"),
                    venture=venture,
                    by=by,
                )
                result.unwrap()
                return result
        return None

    @property
    def is_limit(self) -> bool:
        return is_limit(self.key)

    def replay(self) -> dict[str, Any] | None:
        """What the value would have changed, with nothing saved. None if it was refused."""
        replay = None
        if self.is_valid():
            with errors_into(self):
                key, value, venture = self._chosen(self.cleaned_data)
                replay = Replay(
                    chairman=self.chairman, changes={key: value}, venture=venture, as_saved=True
                )
        if replay is None:
            return None
        flips = iter(replay)
        latest = list(islice(flips, 50))
        count = len(latest) + sum(1 for _ in flips)
        return {"flips": latest, "count": count, "checked": replay.checked, "venture": venture}

    def _chosen(self, data: Mapping[str, Any]) -> tuple[str, Any, Venture | None]:
        key = self.key or data["key"]
        venture = data.get("venture", self.venture)
        if key == RULE_PREFIX:
            if not (name := slugify(data["name"]).replace("-", "_")):
                raise Refused("A rule's name needs some Latin letters or digits.")
            key += name
        rows = self.chairman.preferences.filter(preference_key=key, venture=venture)
        if key != self.key and rows.exists():
            raise Conflict(f"{named(key)} already exists. Change it from the list of preferences.")
        # Reading back what was shown could lose a detail, such as a comma inside a name.
        untouched = self.start is not None and not self.value_fields.keys() & self.changed_data
        try:
            value = self.start if untouched else self.editor.value(data)
        except ValueError as error:
            raise Refused(f"{named(key)}: {error}") from error
        return key, value, venture


class StartingLimitsForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, *, chairman: Chairman) -> None:
        super().__init__(data)
        self.chairman = chairman
        offers = starting_limits.offers(chairman)
        by_key = {known.key: known for known in keys.known_keys()}
        self.offered = [by_key[key] for key in offers]
        for known in self.offered:
            offer = offers[known.key]
            self.fields[f"use-{known.key}"] = forms.BooleanField(
                label=known.label, required=False, initial=bool(offer.reason)
            )
            amount = self.fields[known.key] = AmountFormField(
                chairman.notation,
                known.unit or Unit.NUMBER,
                initial=offer.value,
                required=False,
                help_text=f"{known.help} {offer.reason}",
            )
            amount.widget.attrs["aria-label"] = f"{known.label}, value"

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"use-{known.key}"], self[known.key]) for known in self.offered]

    def save(self, by: Actor) -> bool:
        if not self.is_valid():
            return False
        data = self.cleaned_data
        chosen = {known.key: data[known.key] for known in self.offered if data[f"use-{known.key}"]}
        with errors_into(self):
            if not chosen:
                raise Refused("Tick each limit that you want, or choose “Not now”.")
            starting_limits.accept(values=chosen, by=by)
        return not self.errors
