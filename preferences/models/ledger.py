import json
from typing import Any

from django.db import models
from django.utils.encoding import force_bytes

from preferences.errors import Conflict
from preferences.models.chairman import Chairman


class Permanent(models.Model):
    """A row that is written once. `ledger.triggers` has the database hold to that too."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise Conflict(f"A {self._meta.verbose_name} never changes.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        raise Conflict(f"A {self._meta.verbose_name} is never deleted.")


class LedgerEntry(Permanent):
    """`body` is the bytes that were hashed. The other columns repeat parts of it, for look-ups."""

    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="entries")
    number = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=40)
    subject_id = models.UUIDField(db_index=True)
    body = models.BinaryField()
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()

    class Meta:
        db_table = "chairman_ledger"
        verbose_name_plural = "ledger entries"
        indexes = [models.Index(fields=["chairman", "kind", "number"], name="entries_by_kind")]
        constraints = [
            models.UniqueConstraint(fields=["chairman", "number"], name="one_entry_per_number")
        ]

    def __str__(self) -> str:
        return f"Entry {self.number}"

    @property
    def stored(self) -> bytes:
        """The body as bytes, even where an edit in SQLite has left text in its place."""
        return force_bytes(self.body)

    @property
    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.stored)
        return document


class SigningKey(models.Model):
    """A key that this installation has used. Its data folder must hold the newest."""

    fingerprint = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.fingerprint
