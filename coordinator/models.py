import uuid
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils import timezone

from coordinator.scoring.kinds import Kind
from preferences.models import ApiToken, Chairman, Venture
from preferences.models.ledger import Permanent

# Every command loads the models, and learning would bring numpy and pydantic with it.
if TYPE_CHECKING:
    from coordinator.learning.predictions import Prediction
    from coordinator.learning.schemas import Answer


class Evidence(Permanent):
    """Something that a chairman did. It is never rewritten, only struck out or restored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="evidence")
    venture = models.ForeignKey(Venture, null=True, on_delete=models.PROTECT, related_name="+")
    number = models.PositiveBigIntegerField()
    task_id = models.CharField(max_length=200)
    title = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.title()) for kind in Kind])
    format = models.PositiveSmallIntegerField(default=1, help_text="The version of `content`.")
    content = models.JSONField()
    # What was predicted before the answer was known, which no later rebuild could tell.
    credit = models.FloatField(null=True)
    alignment = models.FloatField(null=True)
    token = models.ForeignKey(ApiToken, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        verbose_name = "piece of evidence"
        verbose_name_plural = "evidence"
        constraints = [
            models.UniqueConstraint(fields=["chairman", "task_id"], name="a_task_counts_once"),
            models.UniqueConstraint(fields=["chairman", "number"], name="evidence_in_one_order"),
            models.CheckConstraint(
                condition=Q(kind__in=[kind.value for kind in Kind]), name="known_evidence_kind"
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.task_id

    @cached_property
    def answer(self) -> "Answer":
        from coordinator.learning.schemas import Answer

        return Answer.model_validate(self.content)

    @cached_property
    def prediction(self) -> "Prediction":
        from coordinator.learning.predictions import Prediction

        return Prediction(Kind(self.kind), self.credit, self.alignment)

    @property
    def struck_at(self) -> datetime | None:
        return self.strike.created_at if hasattr(self, "strike") else None


class Strike(models.Model):
    """While this row exists, its piece of evidence does not count."""

    evidence = models.OneToOneField(
        Evidence, primary_key=True, on_delete=models.PROTECT, related_name="strike"
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.evidence)


class EvidenceVersion(models.Model):
    """Changes with a chairman's evidence, so that a cache in any process can tell it is stale."""

    chairman = models.OneToOneField(
        Chairman, primary_key=True, on_delete=models.CASCADE, related_name="evidence_version"
    )
    stamp = models.UUIDField()

    def __str__(self) -> str:
        return str(self.stamp)


class Dismissal(models.Model):
    """A suggestion to change a directive that was turned down. The store notes the other kind."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    chairman = models.ForeignKey(Chairman, on_delete=models.CASCADE, related_name="dismissals")
    venture = models.ForeignKey(Venture, null=True, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    value = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
