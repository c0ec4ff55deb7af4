from django.db import models

from preferences.models import Chairman


class ReminderAddress(models.Model):
    """Apart from the account's own address, which can reset its password."""

    chairman = models.OneToOneField(Chairman, primary_key=True, on_delete=models.CASCADE)
    email = models.EmailField(blank=True, help_text="Empty for no mail.")

    def __str__(self) -> str:
        return self.email
