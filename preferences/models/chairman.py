from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from preferences.base import clock
from preferences.base.amounts import Notation
from preferences.models.fields import UuidModel
from preferences.models.user import User


class NumberFormat(models.TextChoices):
    """Named for the decimal mark."""

    POINT = "point", "1,234.50"
    COMMA = "comma", "1.234,50"


class Chairman(UuidModel):
    """The owner of ventures, preferences and decisions."""

    user = models.OneToOneField(User, on_delete=models.PROTECT, related_name="chairman")
    currency = models.CharField(max_length=3, default="USD")
    number_format = models.CharField(max_length=5, choices=NumberFormat, default=NumberFormat.POINT)
    time_zone = models.CharField(max_length=64, default="UTC")
    # Every preference write adds one, so that a cache in any process can tell that it is stale.
    preferences_version = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name_plural = "chairmen"

    def __str__(self) -> str:
        return self.user.username

    @property
    def notation(self) -> Notation:
        # The default is an enum of Django's, which the capped child could not load.
        return Notation(self.currency, str(self.number_format))

    def today(self) -> date:
        return self.day_of(clock.now())

    def day_of(self, moment: datetime) -> date:
        """The date that the record gives a moment, whoever reads it."""
        return timezone.localdate(moment, ZoneInfo(self.time_zone))

    def lock(self) -> "Chairman":
        """Hold off this chairman's other writers until the transaction ends; return a fresh row.

        On SQLite the transaction itself already holds the only write lock.
        """
        return Chairman.objects.select_for_update(no_key=True).get(pk=self.pk)
