import uuid
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress
from django.contrib.auth import models as auth_models
from django.db import models, transaction
from django.db.models.functions import Coalesce, Lower


class Role(models.TextChoices):
    CHAIRMAN = "chairman"
    TEAMMATE = "teammate"
    AUDITOR = "auditor"
    DIRECTOR = "director"


class UserManager(auth_models.UserManager["User"]):
    use_in_migrations = False

    def get_queryset(self) -> models.QuerySet["User"]:
        """`email` is no column, but a query can name it as on any Django user."""
        return _with_email(self.model).using(self._db)


@cache
def _with_email(model: type["User"]) -> models.QuerySet["User"]:
    """Cached because every request asks, and building it costs more than running it."""
    address = EmailAddress.objects.filter(user=models.OuterRef("pk")).values("email")[:1]
    email = Coalesce(models.Subquery(address), models.Value(""), output_field=models.CharField())
    return models.QuerySet["User"](model).alias(email=email)  # type: ignore[no-redef]


class User(auth_models.AbstractUser):
    """A person, who may hold any of the roles. A chairman has a `Chairman` row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField("name", max_length=150, unique=True)
    is_teammate = models.BooleanField("teammate", default=False)
    is_auditor = models.BooleanField("auditor", default=False)
    # The `Chairman` row owns a ledger, so it stays when the role is taken off.
    is_former_chairman = models.BooleanField("former chairman", default=False)

    # Set on the account that chairs a sample company, which its owner steps into.
    sample_of = models.ForeignKey(
        "self", null=True, editable=False, on_delete=models.PROTECT, related_name="samples"
    )

    objects = UserManager()  # type: ignore[misc]
    REQUIRED_FIELDS = []
    _unsaved_email: str | None = None

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_per_name")]

    @transaction.atomic
    def save(self, **options: Any) -> None:
        if fields := options.get("update_fields"):
            options["update_fields"] = set(fields) - {"email"}
        super().save(**options)
        if self._unsaved_email is not None and (fields is None or "email" in fields):
            EmailAddress.objects.filter(user=self).delete()
            if self._unsaved_email:
                EmailAddress.objects.create(user=self, email=self._unsaved_email, primary=True)
            self._unsaved_email = None

    @property
    def email(self) -> str:
        """Kept only in allauth's table, which resets read: a second copy could outlive a change."""
        if self._unsaved_email is not None:
            return self._unsaved_email
        addresses = EmailAddress.objects.filter(user=self.pk)
        return addresses.values_list("email", flat=True).first() or ""

    @email.setter
    def email(self, address: str) -> None:
        self._unsaved_email = address.lower()

    @property
    def is_chairman(self) -> bool:
        return not self.is_former_chairman and hasattr(self, "chairman")

    @property
    def is_director(self) -> bool:
        return self.directed_ventures.exists()

    @property
    def zone(self) -> ZoneInfo:
        """The zone in which their dates are meant: their own, or a director's chairman's."""
        if self.is_chairman:
            return ZoneInfo(self.chairman.time_zone)
        directed = self.directed_ventures.values_list("chairman__time_zone", flat=True)
        return ZoneInfo("UTC" if self.is_auditor else directed.first() or "UTC")

    @property
    def roles(self) -> list[Role]:
        held = (self.is_chairman, self.is_teammate, self.is_auditor, self.is_director)
        return [role for role, holds in zip(Role, held, strict=True) if holds]
