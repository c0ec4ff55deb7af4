import uuid
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar

from django.db import models

from preferences.base import clock
from preferences.base.amounts import plain

Value = TypeVar("Value")


class _DecimalAsText(models.Field[Value, Value]):
    """An exact decimal, stored as text: SQLite would keep a decimal column as a float."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *args: Any) -> Decimal | None:
        return self.to_python(value)

    def to_python(self, value: Any) -> Decimal | None:
        return None if value is None else Decimal(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else plain(Decimal(value))


class AmountField(_DecimalAsText[Decimal]):
    pass


class OptionalAmountField(_DecimalAsText[Decimal | None]):
    """For `null=True`, so that the type checker knows."""


class UuidModel(models.Model):
    """For a row whose id appears in an address or in the ledger, where a count would leak."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True


class StampField(models.DateTimeField[datetime, datetime]):
    """Its `auto_now` and `auto_now_add` read the ledger's clock, which verifying compares it to."""

    def pre_save(self, model_instance: models.Model, add: bool) -> datetime:
        if self.auto_now or (self.auto_now_add and add):
            setattr(model_instance, self.attname, clock.now())
        stamp: datetime = getattr(model_instance, self.attname)
        return stamp
