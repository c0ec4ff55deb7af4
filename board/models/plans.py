import uuid

from django.db import models

from board.models.session import USER, Exchange, Session


class PlanCheck(models.Model):
    """A preview of what a plan in the talk would do. It is no part of the record."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    session = models.ForeignKey(Session, on_delete=models.CASCADE, related_name="plan_checks")
    exchange = models.ForeignKey(Exchange, on_delete=models.CASCADE, related_name="plan_checks")
    after = models.PositiveIntegerField(help_text="The number of the message that it follows.")
    asked_by = models.CharField(max_length=40, default=USER)
    asked_by_name = models.CharField(max_length=150, blank=True)
    amounts = models.JSONField()
    gate_inputs = models.JSONField(
        null=True, blank=True, help_text="None while the user is asked what an amount is."
    )
    limits = models.JSONField(default=dict, blank=True)
    assumed = models.JSONField(default=list, blank=True)
    heard = models.BooleanField(default=False, help_text="The board was told it as it now stands.")
    revision = models.PositiveIntegerField(help_text="The session's checks_revision when written.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["after", "created_at"]

    def __str__(self) -> str:
        return f"Check after message {self.after}"

    @property
    def is_users(self) -> bool:
        return self.asked_by == USER
