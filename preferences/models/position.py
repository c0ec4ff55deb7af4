from django.db import models
from django.db.models import Q

from preferences.models.decision import Decision
from preferences.models.fields import AmountField, UuidModel
from preferences.models.ledger import Permanent
from preferences.models.venture import Venture


class Baseline(UuidModel, Permanent):
    """A venture's books on one day. The one with the highest entry number is in force."""

    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="baselines")
    cash = AmountField()
    monthly_cost = AmountField()
    monthly_revenue = AmountField()
    as_of = models.DateField()
    entry_number = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-entry_number"]

    def __str__(self) -> str:
        return f"Baseline of {self.as_of}"


class Closing(models.TextChoices):
    ENDED = "ended"
    SUPERSEDED = "superseded"
    ABSORBED = "absorbed", "Absorbed by a newer baseline"


class Commitment(models.Model):
    """The money that a decision to proceed adds to its venture's position, until it is closed.

    It is a row of its own because a decision never changes.
    """

    decision = models.OneToOneField(
        Decision, primary_key=True, on_delete=models.PROTECT, related_name="commitment"
    )
    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="commitments")
    monthly_cost = AmountField()
    monthly_revenue = AmountField()
    one_off_cost = AmountField()
    closed_as = models.CharField(max_length=10, choices=Closing, blank=True)
    closed_at = models.DateTimeField(null=True)
    closing_reason = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["venture"], condition=Q(closed_at=None), name="open_commitments")
        ]

    def __str__(self) -> str:
        return self.decision.title
