import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class Role(models.TextChoices):
    CHAIRMAN = "chairman"
    TEAMMATE = "teammate"
    AUDITOR = "auditor"


class User(AbstractUser):
    """A person. They may hold any of the roles; a chairman is one with a `Chairman` row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField("name", max_length=150, unique=True)
    is_teammate = models.BooleanField("teammate", default=False)
    is_auditor = models.BooleanField("auditor", default=False)

    # Set on the account that chairs a sample company, which its owner steps into.
    sample_of = models.ForeignKey(
        "self", null=True, editable=False, on_delete=models.PROTECT, related_name="samples"
    )

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_per_name")]

    @property
    def is_chairman(self) -> bool:
        return hasattr(self, "chairman")

    @property
    def roles(self) -> list[Role]:
        held = (self.is_chairman, self.is_teammate, self.is_auditor)
        return [role for role, holds in zip(Role, held, strict=True) if holds]
