from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from django.db import models
from django.db.models import Q

from preferences import forecast
from preferences.models.decision import Decision
from preferences.models.fields import AmountField, StampField, UuidModel
from preferences.models.ledger import Permanent
from preferences.models.venture import Venture


class Baseline(UuidModel, Permanent):
    """A venture's books on one day. The one with the highest entry number is in force."""

    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="baselines")
    cash = AmountField()
    monthly_cost = AmountField()
    monthly_revenue = AmountField()
    cost_growth_pct = AmountField(default=Decimal(0))
    revenue_growth_pct = AmountField(default=Decimal(0))
    revenue_by_month = models.JSONField(default=list, help_text="Twelve decimals as text, or none.")
    carried_over = models.JSONField(default=list, help_text="Decisions that it does not absorb.")
    as_of = models.DateField()
    entry_number = models.PositiveBigIntegerField()
    created_at = StampField(auto_now_add=True)

    class Meta:
        ordering = ["-entry_number"]

    def __str__(self) -> str:
        return f"Baseline of {self.as_of}"

    @property
    def season(self) -> tuple[Decimal, ...]:
        return tuple(map(Decimal, self.revenue_by_month))

    @property
    def books(self) -> forecast.BookedBaseline:
        trend = forecast.Trend(
            self.as_of,
            self.monthly_cost,
            self.monthly_revenue,
            self.cost_growth_pct,
            self.revenue_growth_pct,
            self.season,
        )
        return forecast.BookedBaseline(self.cash, trend)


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
    lines = models.JSONField(default=list, help_text="Empty where the three amounts say it all.")
    agreed_on = models.DateField(null=True)  # Null on the first release's rows.
    last_change_on = models.DateField(null=True)  # When its last line ends or is ramped up.
    closed_as = models.CharField(max_length=10, choices=Closing, blank=True)
    closed_at = models.DateTimeField(null=True)
    closing_reason = models.TextField(blank=True)
    # The day and the ledger entry in which it was ended or superseded.
    stopped_on = models.DateField(null=True)
    stopped_in = models.PositiveBigIntegerField(null=True)
    spent = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["venture"], condition=Q(closed_at=None), name="open_commitments")
        ]

    def __str__(self) -> str:
        return self.decision.title

    @property
    def schedule(self) -> tuple[forecast.Line, ...]:
        """A correction's are net of the one-off money that the corrected decision had moved."""
        return schedule_of(self.lines, self.monthly_cost, self.monthly_revenue, self.one_off_cost)


def schedule_of(lines: Iterable[Mapping[str, Any]], *amounts: Decimal) -> tuple[forecast.Line, ...]:
    """From a commitment's columns: its lines, then its three amounts."""
    cost, revenue, one_off = amounts
    return tuple(map(forecast.Line.restore, lines)) or (
        forecast.Line("", None, None, cost, revenue, one_off),
    )
