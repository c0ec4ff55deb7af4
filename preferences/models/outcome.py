from decimal import Decimal

from django.db import models
from django.db.models import Q

from preferences.base.amounts import Notation
from preferences.gate import OPERATORS, figure_label, show
from preferences.models.decision import Decision
from preferences.models.fields import AmountField, UuidModel
from preferences.models.ledger import Permanent
from preferences.models.user import User


class OutcomeResult(models.TextChoices):
    MET = "met", "Met"
    NOT_MET = "not_met", "Not met"
    TOO_EARLY = "too_early", "Too early to say"


class Review(models.Model):
    """Where the follow-up of a decision stands. It is a row of its own because it changes."""

    decision = models.OneToOneField(
        Decision, primary_key=True, on_delete=models.PROTECT, related_name="review"
    )
    success_test = models.TextField(blank=True)
    review_date = models.DateField(null=True)
    due_on = models.DateField(
        null=True, db_index=True, help_text="The first date, a tripwire's too, with no outcome yet."
    )
    reminded_for = models.DateField(null=True, help_text="The `due_on` that was last mailed.")
    result = models.CharField(
        max_length=9, choices=OutcomeResult, blank=True, help_text="The latest."
    )
    reopened_at = models.DateTimeField(null=True)
    upheld_reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Review of {self.decision}"


#: The figures that are the whole venture's, which each close checks. Any other is the decision's.
VENTURE_FIGURES = {
    "cash": "cash",
    "total_monthly_cost": "monthly cost",
    "total_monthly_revenue": "monthly revenue",
    "runway_months": "runway",
}


def owner_of(figure: str) -> str:
    return "venture" if figure in (*VENTURE_FIGURES, "cash_after") else "decision"


def watched_label(figure: str) -> str:
    """A figure's name, with whose it is."""
    if figure in VENTURE_FIGURES:
        return f"The venture’s {VENTURE_FIGURES[figure]}"
    label = figure_label(figure)
    label = label.lower() if label[1:].islower() else label  # A name such as LTV keeps its case.
    return f"The {owner_of(figure)}’s {label}"


def measured_as(figure: str) -> str:
    """The figure of the gate that has the same unit. The gate has no total revenue."""
    return "monthly_revenue" if figure == "total_monthly_revenue" else figure


class Tripwire(models.Model):
    """It is crossed when, on its date or later, the actual `figure` is `op` `value`."""

    review = models.ForeignKey(Review, on_delete=models.CASCADE, related_name="tripwires")
    figure = models.CharField(max_length=100)
    op = models.CharField(max_length=2)
    value = AmountField()
    date = models.DateField()

    class Meta:
        ordering = ["date", "id"]

    def __str__(self) -> str:
        return self.describe(self.review.decision.chairman.notation, with_owner=True)

    def describe(self, notation: Notation, *, with_owner: bool = False) -> str:
        label = watched_label(self.figure) if with_owner else figure_label(self.figure)
        value = show(measured_as(self.figure), self.value, notation)
        return f"{label} is {OPERATORS[self.op]} {value}"


class Outcome(UuidModel, Permanent):
    """How a decision turned out, as its chairman saw it on one day. The latest one counts."""

    decision = models.ForeignKey(Decision, on_delete=models.PROTECT, related_name="outcomes")
    result = models.CharField(max_length=9, choices=OutcomeResult)
    stored_actuals = models.JSONField(default=dict, help_text="Decimals, as strings.")
    note = models.TextField(blank=True)
    crossed = models.JSONField(default=list, help_text="Each has a kind, a key and a sentence.")
    recorded_by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    entry_number = models.PositiveBigIntegerField()
    created_at = models.DateTimeField()

    class Meta:
        ordering = ["-entry_number"]
        constraints = [
            models.CheckConstraint(
                condition=Q(result__in=OutcomeResult.values), name="known_result"
            )
        ]

    def __str__(self) -> str:
        return f"{self.decision}: {self.get_result_display()}"

    @property
    def actuals(self) -> dict[str, Decimal]:
        return {name: Decimal(text) for name, text in sorted(self.stored_actuals.items())}
