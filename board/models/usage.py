"""How the board is used. These rows hold no conversation, and outlive a deleted session."""

from django.db import models

from preferences.models import User


class ModelRequest(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    purpose = models.CharField(max_length=16)
    model = models.TextField()
    input_tokens = models.PositiveIntegerField(help_text="Beyond the two cache counts.")
    output_tokens = models.PositiveIntegerField()
    cache_read_tokens = models.PositiveIntegerField()
    cache_write_tokens = models.PositiveIntegerField()
    first_word_ms = models.PositiveIntegerField(null=True, blank=True)
    stop_reason = models.TextField(blank=True)
    fell_back = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["user", "created_at"])]

    def __str__(self) -> str:
        return f"Request to {self.model}"


class ExchangeStart(models.Model):
    """A user's latest starts, which the rate limit counts in every process."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Start at {self.at}"
