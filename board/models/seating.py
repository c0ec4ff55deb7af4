import uuid

from django.db import models

from preferences.models import User, Venture


class Colour(models.TextChoices):
    """Each has a class in `members.css`, with shades that are readable as text."""

    TERRACOTTA = "terracotta"
    GOLD = "gold"
    MOSS = "moss"
    SLATE = "slate"
    UMBER = "umber"
    ROSE = "rose"
    TEAL = "teal"
    PLUM = "plum"
    INDIGO = "indigo"
    OCEAN = "ocean"


class CustomMember(models.Model):
    """A removed member's row stays, so that a model which names them cannot give them the floor."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="custom_members")
    key = models.CharField(max_length=40, editable=False)
    name = models.CharField(max_length=30)
    role = models.CharField(max_length=60, help_text="Such as “Brand Lens”.")
    worldview = models.TextField(max_length=400, help_text="What they believe, and look at first.")
    bias = models.TextField("leans toward", max_length=200, help_text="And what they overlook.")
    voice = models.TextField(max_length=400, help_text="How they talk. A sample line helps.")
    colour = models.CharField(max_length=16, choices=Colour, default=Colour.TEAL)
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "key"],
                condition=models.Q(removed_at=None),
                name="one_custom_member_per_key",
            )
        ]

    def __str__(self) -> str:
        return self.name


class VentureBoard(models.Model):
    """The seats that a venture's new sessions start with."""

    venture = models.OneToOneField(Venture, primary_key=True, on_delete=models.CASCADE)
    seats = models.JSONField()

    def __str__(self) -> str:
        return f"The board of {self.venture}"
