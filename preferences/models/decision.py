from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from preferences.gate import GateInput, Verdict, forecast_for
from preferences.models.chairman import Chairman
from preferences.models.credentials import ApiToken
from preferences.models.fields import UuidModel
from preferences.models.ledger import LedgerEntry, Permanent
from preferences.models.user import User
from preferences.models.venture import Stage, Venture


class Ruling(models.TextChoices):
    """What was decided, or what the gate recommended."""

    PROCEED = "proceed"
    PIVOT = "pivot"
    FIX = "fix"
    KILL = "kill"
    PAUSE = "pause"
    DECLINE = "decline"  # No to this, and the venture goes on.


class Health(models.TextChoices):
    GREEN = "green"
    YELLOW = "yellow"
    RED = "red"


class Decision(UuidModel, Permanent):
    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="decisions")
    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="decisions")
    title = models.CharField(max_length=200)
    lifecycle_stage = models.CharField(max_length=10, choices=Stage)
    decision = models.CharField(max_length=7, choices=Ruling)
    override_reason = models.TextField(blank=True)
    risks_acknowledged = models.JSONField(default=list)
    quick_fixes_applied = models.JSONField(default=list)
    supersedes = models.OneToOneField(
        "self", null=True, on_delete=models.PROTECT, related_name="superseded_by"
    )

    verdict = models.CharField(
        max_length=10, choices=[(kind.value, kind.label) for kind in Verdict]
    )
    health_score = models.CharField(max_length=6, choices=Health)
    recommendation = models.CharField(max_length=7, choices=Ruling)
    findings = models.JSONField()
    currency = models.CharField(max_length=3)
    figures = models.JSONField(help_text="For reading, with the derived ones.")
    gate_inputs = models.JSONField(help_text="Exact, and complete but for the snapshot.")
    gate_version = models.CharField(max_length=64)

    preference_key = models.CharField(max_length=200, null=True)  # noqa: DJ001 - no limit was set
    preference_ref_id = models.UUIDField(null=True)  # Not a foreign key: it outlives the row.
    preference_snapshot = models.JSONField(default=dict)

    # Null when the system decided. The name is kept because an account can be renamed.
    decided_by = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    decided_by_name = models.CharField("decided by", max_length=150, blank=True)
    token = models.ForeignKey(ApiToken, null=True, on_delete=models.PROTECT, related_name="+")
    entry_number = models.PositiveBigIntegerField()
    search_text = models.TextField(help_text="Case-folded, since SQLite folds only ASCII.")
    created_at = models.DateTimeField("when", default=timezone.now)

    class Meta:
        db_table = "chairman_decisions"
        ordering = ["-created_at", "-id"]
        indexes = [
            models.Index(fields=["-created_at", "-id"], name="decisions_by_time"),
            models.Index(fields=["chairman", "-created_at", "-id"], name="decisions_by_chairman"),
            models.Index(fields=["venture", "-entry_number"], name="decisions_by_venture"),
            models.Index(
                fields=["venture", "-created_at", "-id"], name="venture_decisions_by_time"
            ),
            models.Index(fields=["verdict", "-created_at", "-id"], name="decisions_by_verdict"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["chairman", "entry_number"], name="one_decision_per_entry"
            ),
            models.CheckConstraint(condition=Q(decision__in=Ruling.values), name="known_ruling"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("decision", args=[self.pk])

    @property
    def inputs(self) -> GateInput:
        """All that the gate read, from this row alone."""
        return GateInput.restore(self.gate_inputs, self.preference_snapshot)

    @property
    def forecast(self) -> dict[str, Any] | None:
        """As JSON, like its findings. It follows from the inputs, so it is not stored."""
        found = forecast_for(self.inputs)
        return found.as_json() if found else None

    @property
    def overridden(self) -> bool:
        return bool(self.risks_acknowledged)

    @cached_property
    def entry(self) -> LedgerEntry:
        return LedgerEntry.objects.get(chairman=self.chairman_id, number=self.entry_number)
