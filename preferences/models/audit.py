"""What auditors and directors have said of the record, and the chairman's answers."""

from django.db import models
from django.db.models import F, Q

from preferences.models.decision import Decision
from preferences.models.fields import UuidModel
from preferences.models.ledger import Permanent
from preferences.models.user import Role, User
from preferences.models.venture import Venture


class AuditStep(models.TextChoices):
    ACCEPTED = "accepted"
    QUERIED = "queried"
    ANSWERED = "answered"


class Attestation(UuidModel, Permanent):
    """Said in a person's own name, in the role that they then held."""

    note = models.TextField(blank=True)
    by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    by_name = models.CharField(max_length=150)
    role = models.CharField(max_length=8, choices=Role)
    entry_number = models.PositiveBigIntegerField()
    created_at = models.DateTimeField()

    class Meta:
        abstract = True


class AuditNote(Attestation):
    """One step on an exception. It speaks of the grounds that arose before its own entry."""

    decision = models.ForeignKey(Decision, on_delete=models.PROTECT, related_name="audit_notes")
    step = models.CharField(max_length=8, choices=AuditStep)

    class Meta:
        ordering = ["entry_number"]
        constraints = [
            models.CheckConstraint(condition=Q(step__in=AuditStep.values), name="known_audit_step")
        ]

    def __str__(self) -> str:
        return f"{self.get_step_display()} by {self.by_name}"


class SignOff(Attestation):
    """No exception was open among the decisions of these days."""

    venture = models.ForeignKey(Venture, on_delete=models.PROTECT, related_name="sign_offs")
    since = models.DateField()
    until = models.DateField()
    time_zone = models.CharField(max_length=64, help_text="The chairman's, at the time.")
    decision_count = models.PositiveIntegerField()
    exception_count = models.PositiveIntegerField()

    class Meta:
        verbose_name = "sign-off"
        ordering = ["-created_at", "-entry_number"]
        constraints = [
            models.CheckConstraint(condition=Q(since__lte=F("until")), name="period_runs_forward")
        ]

    def __str__(self) -> str:
        return f"{self.venture}, {self.since} to {self.until}"
