from django.db import models
from django.db.models import Q

from preferences import keys
from preferences.models.chairman import Chairman
from preferences.models.credentials import ApiToken
from preferences.models.fields import StampField, UuidModel
from preferences.models.user import User
from preferences.models.venture import Venture


class ValueType(models.TextChoices):
    NUMBER = "number"
    STRING = "string"
    BOOLEAN = "boolean"
    OBJECT = "object"
    ARRAY = "array"


class Source(models.TextChoices):
    DIRECTIVE = "chairman_directive", "Your directive"
    SYSTEM = "system", "Set by the system"
    INFERRED = "inferred", "Suggestion"


class Scope(models.TextChoices):
    VENTURE = "venture"
    GLOBAL = "global"


class Preference(UuidModel):
    """Written only by `preferences.store`, which keeps the history and the ledger."""

    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="preferences")
    venture = models.ForeignKey(
        Venture, null=True, blank=True, on_delete=models.PROTECT, related_name="preferences"
    )
    preference_key = models.CharField("key", max_length=200)
    preference_value = models.JSONField("value", blank=True)
    value_type = models.CharField(max_length=7, choices=ValueType)
    source = models.CharField(max_length=18, choices=Source, default=Source.DIRECTIVE)
    created_at = StampField(auto_now_add=True)
    updated_at = StampField("changed", auto_now=True)

    class Meta:
        db_table = "chairman_preferences"
        constraints = [
            # NULLs are distinct in a unique index, so global rows need their own.
            models.UniqueConstraint(
                fields=["chairman", "preference_key"],
                condition=Q(venture=None),
                name="one_global_row_per_key",
            ),
            models.UniqueConstraint(
                fields=["chairman", "venture", "preference_key"],
                condition=Q(venture__isnull=False),
                name="one_venture_row_per_key",
            ),
            models.CheckConstraint(
                condition=Q(value_type__in=ValueType.values), name="known_value_type"
            ),
            models.CheckConstraint(condition=Q(source__in=Source.values), name="known_source"),
        ]

    def __str__(self) -> str:
        return keys.key_label(self.preference_key)

    @property
    def scope(self) -> Scope:
        return Scope.VENTURE if self.venture_id else Scope.GLOBAL

    @property
    def text(self) -> str:
        return keys.show_value(self.preference_key, self.preference_value, self.chairman.notation)

    @property
    def sentence(self) -> str:
        return f"{self} is now {self.text} for {self.venture or 'all ventures'}."


class Action(models.TextChoices):
    SET = "set"
    DELETED = "deleted"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"
    CLEARED = "cleared", "Cleared by a directive"
    REVERTED = "reverted"


class PreferenceChange(UuidModel):
    """One step of history. A value is null, and its source blank, where there was no row."""

    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="changes")
    venture = models.ForeignKey(Venture, null=True, on_delete=models.PROTECT, related_name="+")
    version = models.PositiveBigIntegerField(help_text="The chairman's version after this change.")
    preference_key = models.CharField("key", max_length=200)
    action = models.CharField(max_length=9, choices=Action)
    value_before = models.JSONField(null=True)
    value_after = models.JSONField(null=True)
    source_before = models.CharField(max_length=18, choices=Source, blank=True)
    source_after = models.CharField(max_length=18, choices=Source, blank=True)
    by = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    token = models.ForeignKey(ApiToken, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = StampField("when", auto_now_add=True)

    class Meta:
        ordering = ["-version"]
        verbose_name = "change"
        indexes = [models.Index(fields=["chairman", "preference_key"], name="changes_by_key")]
        constraints = [
            models.UniqueConstraint(fields=["chairman", "version"], name="one_change_per_version")
        ]

    def __str__(self) -> str:
        return f"{keys.key_label(self.preference_key)}: {self.get_action_display().lower()}"

    @property
    def before_text(self) -> str:
        return self._text(self.value_before, self.source_before)

    @property
    def after_text(self) -> str:
        return self._text(self.value_after, self.source_after)

    def _text(self, value: object, source: str) -> str:
        if not source:
            return "not set"
        text = keys.show_value(self.preference_key, value, self.chairman.notation)
        return f"{text} (suggested)" if source == Source.INFERRED else text
