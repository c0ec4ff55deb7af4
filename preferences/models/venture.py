from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from preferences.models.chairman import Chairman
from preferences.models.fields import StampField, UuidModel
from preferences.models.user import User


class Stage(models.TextChoices):
    IDEA = "idea"
    VALIDATION = "validation"
    BUILD = "build"
    LAUNCH = "launch"
    GROWTH = "growth"
    MATURE = "mature"


class Venture(UuidModel):
    chairman = models.ForeignKey(Chairman, on_delete=models.PROTECT, related_name="ventures")
    name = models.CharField(max_length=120)
    description = models.TextField(
        blank=True, max_length=2000, help_text="The board reads this in every session."
    )
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.IDEA)
    teammates = models.ManyToManyField(User, blank=True, related_name="joined_ventures")
    directors = models.ManyToManyField(User, blank=True, related_name="directed_ventures")
    created_at = StampField(auto_now_add=True)
    archived_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint("chairman", Lower("name"), name="one_venture_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("venture", args=[self.pk])
