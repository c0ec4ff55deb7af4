from django.db import models


class SignInTally(models.Model):
    """Recent tries at a sign-in, or a one-time code that is spent. See `config.cache`."""

    digest = models.CharField(max_length=64, primary_key=True)
    value = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest
