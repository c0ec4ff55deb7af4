from datetime import date
from decimal import Decimal

from django.db import models

from preferences.base.months import last_day
from preferences.models.fields import AmountField, OptionalAmountField, UuidModel
from preferences.models.ledger import Permanent
from preferences.models.venture import Venture


class MonthClose(UuidModel, Permanent):
    """What a venture's books say of a month. Of one month's closes, the latest counts."""

    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="closes")
    month = models.DateField(help_text="Its first day.")
    cash = OptionalAmountField(
        null=True, help_text="Only an imported month before the last can lack it."
    )
    cost = AmountField()
    revenue = AmountField()
    one_off_cost = AmountField(help_text="The part of the cost that will not recur.")
    expected_cash = OptionalAmountField(null=True)
    expected_cost = OptionalAmountField(null=True)
    expected_revenue = OptionalAmountField(null=True)
    crossed = models.JSONField(default=list, help_text="A decision, a figure and a sentence each.")
    corrects = models.OneToOneField(
        "self", null=True, on_delete=models.PROTECT, related_name="corrected_by"
    )
    entry_number = models.PositiveBigIntegerField()
    created_at = models.DateTimeField()

    class Meta:
        ordering = ["-month", "-entry_number"]
        constraints = [
            models.UniqueConstraint(
                fields=["venture", "month"],
                condition=models.Q(corrects=None),
                name="one_first_close_per_month",
            )
        ]

    def __str__(self) -> str:
        return f"{self.month:%B %Y}"

    @property
    def last_day(self) -> date:
        return last_day(self.month)

    @property
    def recurring_cost(self) -> Decimal:
        return self.cost - self.one_off_cost


class CloseRoutine(models.Model):
    """What is remembered from one month's close to the next. It is no part of the record."""

    venture = models.OneToOneField(
        Venture, primary_key=True, on_delete=models.CASCADE, related_name="close_routine"
    )
    line_roles = models.JSONField(default=dict, help_text="What each line of its sheets is.")
    reminded_for = models.DateField(null=True, help_text="The last month over, when last mailed.")

    def __str__(self) -> str:
        return f"Closing {self.venture}"
