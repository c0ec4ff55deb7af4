import uuid

from django.db import models

from board.models.session import Message
from preferences.models import User


class Note(models.Model):
    """What a member remembers. It goes when the speech that it came from does."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    message = models.ForeignKey(Message, on_delete=models.CASCADE, related_name="notes")
    text = models.TextField()
    follows_position = models.BooleanField(
        default=False, help_text="The member's next position in that session replaces it."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text


class MemorySetting(models.Model):
    user = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE)
    enabled = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Memory for {self.user}"
