"""Secrets that stand for a person. Only a digest is stored, so each is shown just once."""

import hashlib

from django.db import models

from preferences.models.fields import UuidModel
from preferences.models.user import Role, User
from preferences.models.venture import Venture


class Credential(UuidModel):
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(secret: str) -> str:
        """The secrets are long and random, so a fast hash is enough."""
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class TokenScope(models.TextChoices):
    FULL = "full", "Everything that you can do"
    READ = "read", "Reading only"
    AGENT = "agent", "What an AI agent needs: it checks and proposes, and never decides"
    COORDINATOR = "coordinator", "The coordinator only"


class ApiToken(Credential):
    """Revoked and never deleted, because a decision names the token that made it."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    scope = models.CharField(max_length=11, choices=TokenScope, default=TokenScope.FULL)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def agent_name(self) -> str:
        """What pages and minutes call the agent that holds it."""
        return f"{self.name} ({self.user.username}’s agent)"


class OneTimeLink(Credential):
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class SignInLink(OneTimeLink):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class Invitation(OneTimeLink):
    """Carries one role. The first run's link is the only one that nobody sent."""

    role = models.CharField(max_length=8, choices=Role)
    venture = models.ForeignKey(Venture, null=True, blank=True, on_delete=models.CASCADE)
    invited_by = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    invitee = models.CharField(
        max_length=150, blank=True, help_text="Whom it is meant for. The link works for anyone."
    )
    accepted_by = models.ForeignKey(
        User, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    def __str__(self) -> str:
        return f"Invitation for {self.invitee or f'a new {self.role}'}"
