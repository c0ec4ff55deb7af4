"""A check as the transcript shows it, and the form that changes its amounts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from board.models import PlanCheck
from board.plans import schemas, stored
from board.plans.check_facts import verdict_in_words
from board.plans.preview import StatedPosition, is_settled, stated_position
from board.plans.reading.amounts import AmountRole, PlanAmount, Recurrence
from preferences import gate
from preferences.base.amounts import Notation, format_amount
from preferences.base.fields import AmountFormField

_BLANK = PlanAmount("", -1, -1, gate.ZERO, AmountRole.INCOME, Recurrence.MONTH)
_DATE = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class PlanAmountForm(forms.Form):
    role = forms.ChoiceField(
        label="What it is", choices=[(role, role.label) for role in AmountRole]
    )
    recurrence = forms.ChoiceField(
        label="How often", choices=[(often, often.label.capitalize()) for often in Recurrence]
    )
    starts_on = forms.DateField(label="Starts", required=False, widget=_DATE)
    ends_on = forms.DateField(label="Ends", required=False, widget=_DATE)

    def __init__(self, amount: PlanAmount, notation: Notation, **options: Any) -> None:
        whole = amount.value * amount.count if amount.text else None
        super().__init__(initial=vars(amount) | {"value": whole}, label_suffix="", **options)
        self.amount = amount
        self.notation = notation
        value = AmountFormField(label="Amount", notation=notation, required=False)
        value.widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        self.fields["value"] = value
        self.order_fields(["value"])

    def changed_amount(self) -> PlanAmount | None:
        """None where the box was emptied."""
        given = self.cleaned_data
        if not given["value"]:
            return None
        if not self.has_changed():
            return self.amount
        recurrence = Recurrence(given["recurrence"])
        amount = replace(
            self.amount,
            role=AmountRole(given["role"]),
            recurrence=recurrence,
            starts_on=given["starts_on"],
            ends_on=given["ends_on"] if recurrence is not Recurrence.ONCE else None,
            assumed="",
        )
        if given["value"] == amount.value * amount.count:
            return amount
        # It is no longer what the message says, so it no longer links there.
        text = format_amount(given["value"], self.notation)
        return replace(amount, value=given["value"], count=1, text=text, message=0)


@dataclass
class CheckCard:
    check: PlanCheck
    #: What was sent from its form, if that was refused.
    sent: QueryDict | None = None
    problem: str = ""

    roles = list(AmountRole)

    @cached_property
    def result(self) -> gate.GateResult | None:
        return stored.result_of(self.check)

    @cached_property
    def amounts(self) -> list[PlanAmount]:
        return stored.amounts_in(self.check)

    @property
    def headline(self) -> str:
        return schemas.headline(self.check, self.result) if self.result else ""

    @property
    def verdict(self) -> str:
        return verdict_in_words(self.result) if self.result else ""

    @property
    def sentences(self) -> list[tuple[str, str]]:
        return schemas.sentences(self.check, self.result) if self.result else []

    @property
    def asks(self) -> bool:
        return not is_settled(self.amounts)

    @property
    def quoted(self) -> list[PlanAmount]:
        """The amounts that count, and that come from the user's words."""
        uses_stated = not self._has_baseline and stated_position(self.amounts)
        counted = (one for one in self.amounts if one.is_planned or (uses_stated and one.subject))
        return list({one.place: one for one in counted if one.message}.values())

    @property
    def is_chairmans(self) -> bool:
        chairman = self.check.session.chairman
        return bool(chairman and chairman.user_id == self.check.session.owner_id)

    @property
    def baseline_on_offer(self) -> StatedPosition | None:
        may_set = self.check.session.venture and self.is_chairmans and not self._has_baseline
        return stated_position(self.amounts) if self.result and may_set else None

    @property
    def _has_baseline(self) -> bool:
        outlook = self.result and self.result.inputs.position.outlook
        return bool(outlook and outlook.trend)

    @cached_property
    def forms(self) -> list[PlanAmountForm]:
        """One for each amount, and an empty one for another."""
        notation = stored.notation_of(self.check.session)
        ids = f"check-{self.check.pk}-%s"
        return [
            PlanAmountForm(amount, notation, data=self.sent, prefix=str(place), auto_id=ids)
            for place, amount in enumerate([*self.amounts, _BLANK])
        ]
