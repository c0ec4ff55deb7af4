import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from board.models.jobs import Job
from board.models.session import Session
from board.models.traced import Traced, restore, values_of
from preferences.forecast import Line
from preferences.gate import SUMMED, OptionInput
from preferences.models import ApiToken, Decision, User, Venture

LETTERS = "ABCD"


class ProposalStatus(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    RETURNED = "returned"
    WITHDRAWN = "withdrawn"
    DECIDED = "decided"
    REPLACED = "replaced"


class Proposal(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    venture = models.ForeignKey(Venture, on_delete=models.CASCADE, related_name="proposals")
    author = models.ForeignKey(User, on_delete=models.PROTECT, related_name="proposals")
    agent = models.ForeignKey(
        ApiToken,
        null=True,
        blank=True,
        on_delete=models.CASCADE,
        related_name="+",
        help_text="The author's agent, if one wrote it.",
    )
    session = models.ForeignKey(
        Session, null=True, blank=True, on_delete=models.SET_NULL, related_name="proposals"
    )
    question = models.CharField(max_length=200)
    success_test = models.CharField(max_length=300, blank=True)
    success_by = models.DateField(null=True, blank=True)
    status = models.CharField(max_length=9, choices=ProposalStatus, default=ProposalStatus.DRAFT)
    drafted_by = models.TextField(blank=True, help_text="The model's name, if one drafted it.")
    note = models.TextField(blank=True, help_text="The chairman's, on returning it.")
    revision = models.PositiveIntegerField(default=1, help_text="Grows with each edit.")
    decision = models.OneToOneField(
        Decision, null=True, blank=True, on_delete=models.CASCADE, related_name="proposal"
    )
    replaced_by = models.ForeignKey(
        "self",
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="replaces",
        help_text="A newer draft from the same session.",
    )
    chosen_id = models.UUIDField(null=True, blank=True, help_text="An option's id.")
    decided_with = models.CharField(
        max_length=64, blank=True, help_text="A digest of the request, to know it if it repeats."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    submitted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-updated_at", "id"]
        indexes = [models.Index(fields=["venture", "status"])]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="decided", decision__isnull=False)
                | (~Q(status="decided") & Q(decision=None)),
                name="decided_means_a_decision",
            )
        ]

    def __str__(self) -> str:
        return self.question

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])

    @property
    def author_name(self) -> str:
        return self.agent.agent_name if self.agent else self.author.username

    @property
    def editable(self) -> bool:
        frozen = (ProposalStatus.SUBMITTED, ProposalStatus.DECIDED, ProposalStatus.REPLACED)
        return self.status not in frozen


class Option(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    proposal = models.ForeignKey(Proposal, on_delete=models.CASCADE, related_name="options")
    number = models.PositiveSmallIntegerField(help_text="From 0.")
    title = models.CharField(max_length=120)
    summary = models.TextField(blank=True)
    risks = models.JSONField(default=list)
    stored_figures = models.JSONField(default=dict)
    stored_impact = models.JSONField(default=dict)
    stored_schedule = models.JSONField(default=list, help_text="Its sums are among the figures.")
    no_money = models.BooleanField(default=False)
    not_applicable = models.JSONField(default=list)
    engineering = models.JSONField(default=dict, help_text="A recommendation's fields.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.CheckConstraint(condition=Q(number__lt=len(LETTERS)), name="four_options")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def letter(self) -> str:
        return LETTERS[self.number]

    @property
    def figures(self) -> dict[str, Traced]:
        return restore(self.stored_figures)

    @property
    def gate_input(self) -> OptionInput:
        figures = values_of(self.figures)
        if self.stored_schedule:  # The sums are kept for their labels. The gate adds its own.
            figures = {name: value for name, value in figures.items() if name not in SUMMED}
        return OptionInput(figures, tuple(self.not_applicable), self.schedule, self.no_money)

    @property
    def schedule(self) -> tuple[Line, ...]:
        return tuple(map(Line.restore, self.stored_schedule))

    @property
    def impact(self) -> dict[str, Traced]:
        return restore(self.stored_impact)


class Comment(models.Model):
    """A person's, made while the proposal was submitted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    proposal = models.ForeignKey(Proposal, on_delete=models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    text = models.TextField()
    revision = models.PositiveIntegerField(help_text="The proposal's, at the time.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return f"A comment by {self.author}"


class ProposalJob(Job):
    """A draft or a vote. Neither is retried, so one whose lease lapses is simply over."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    finished = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def running(self) -> bool:
        return not self.finished and self.lease_until > timezone.now()

    def if_held(self) -> models.QuerySet[Self]:
        unfinished = type(self)._default_manager.filter(finished=False)
        return unfinished.filter(pk=self.pk, lease_until__gt=timezone.now())


class Drafting(ProposalJob):
    """A session's latest request for options."""

    session = models.OneToOneField(Session, on_delete=models.CASCADE, related_name="drafting")
    problem = models.TextField(blank=True)


class Vote(ProposalJob):
    proposal = models.ForeignKey(Proposal, on_delete=models.CASCADE, related_name="votes")
    number = models.PositiveIntegerField(help_text="From 1 in each proposal.")
    options = models.JSONField(help_text="Each option's id and title, as they were put.")
    digest = models.CharField(max_length=64, help_text="Of what was put, to tell when it is stale.")
    model = models.TextField(blank=True, help_text="The name of the model that cast the ballots.")
    model_is_tiny = models.BooleanField(default=False)
    board_of = models.CharField(max_length=150, blank=True, help_text="Who seated the voters.")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["proposal", "number"], name="one_vote_per_number")
        ]


class Ballot(models.Model):
    """It keeps the member as they were at the time. One that was never cast is an absence."""

    vote = models.ForeignKey(Vote, on_delete=models.CASCADE, related_name="ballots")
    member = models.CharField(max_length=40)
    name = models.CharField(max_length=30)
    role = models.CharField(max_length=60)
    colour = models.CharField(max_length=16)
    written_by = models.CharField(max_length=150, blank=True, help_text="Empty for the roster's.")
    cast = models.BooleanField(default=False)
    choice = models.UUIDField(null=True, blank=True, help_text="An option's id; null for none.")
    reason = models.TextField(blank=True)
    would_change = models.TextField(blank=True)
    forecasts = models.JSONField(default=dict, help_text="From an option's id to a percentage.")
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["vote", "member"], name="one_ballot_per_member")
        ]

    def __str__(self) -> str:
        return f"{self.name}'s ballot"
