from django.db import models

from preferences.gate import limit_label
from preferences.models.decision import Decision
from preferences.models.fields import StampField, UuidModel
from preferences.models.ledger import Permanent
from preferences.models.venture import Venture


class Waiver(UuidModel, Permanent):
    """Lifts one limit for one venture, through `ends_on` in the chairman's time zone."""

    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="waivers")
    key = models.CharField(max_length=200)
    reason = models.TextField()
    ends_on = models.DateField()
    entry_number = models.PositiveBigIntegerField()
    created_at = StampField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{limit_label(self.key)}, waived for {self.venture}"

    @property
    def in_force(self) -> bool:
        return not hasattr(self, "ending") and self.ends_on >= self.venture.chairman.today()


class WaiverEnding(Permanent):
    """A waiver ended before its date."""

    waiver = models.OneToOneField(
        Waiver, primary_key=True, on_delete=models.PROTECT, related_name="ending"
    )
    entry_number = models.PositiveBigIntegerField()
    created_at = StampField(auto_now_add=True)

    def __str__(self) -> str:
        return f"The end of {self.waiver_id}"


class WaiverUse(Permanent):
    """A decision proceeded on a breach that the waiver covered."""

    waiver = models.ForeignKey(Waiver, on_delete=models.PROTECT, related_name="uses")
    decision = models.ForeignKey(Decision, on_delete=models.PROTECT, related_name="waiver_uses")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["waiver", "decision"], name="one_use_per_decision")
        ]

    def __str__(self) -> str:
        return self.decision.title


class WaiverReview(UuidModel, Permanent):
    """The chairman looked again at a decision whose waiver had ended, and let it stand."""

    waiver = models.ForeignKey(Waiver, on_delete=models.PROTECT, related_name="reviews")
    decision = models.ForeignKey(Decision, on_delete=models.PROTECT, related_name="waiver_reviews")
    reason = models.TextField()
    entry_number = models.PositiveBigIntegerField()
    created_at = StampField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["waiver", "decision"], name="one_review_per_use")
        ]

    def __str__(self) -> str:
        return f"The review of {self.decision}"
