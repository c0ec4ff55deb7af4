import uuid
from datetime import date, datetime
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from board.llm.errors import ModelError
from board.models.jobs import Job
from preferences.models import ApiToken, Chairman, User, Venture

#: The `speaker` of the user's own messages.
USER = "user"


class TaylorState(models.TextChoices):
    DORMANT = "dormant"
    OFFERED = "offered"
    IN = "in"
    DECLINED = "declined"


class Mode(models.TextChoices):
    INQUISITIVE = "inquisitive"
    DEVILS_ADVOCATE = "devils_advocate", "Devil's Advocate"
    ENCOURAGING = "encouraging"
    REALISTIC = "realistic"


class Session(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="board_sessions")
    agent = models.ForeignKey(
        ApiToken,
        null=True,
        blank=True,
        on_delete=models.CASCADE,
        related_name="+",
        help_text="The agent that holds it. Its owner reads it, and does not speak in it.",
    )
    venture = models.ForeignKey(
        Venture, null=True, blank=True, on_delete=models.CASCADE, related_name="sessions"
    )
    title = models.CharField(max_length=120, blank=True)
    search_title = models.TextField(blank=True)
    seats = models.JSONField(help_text="Members' ids. Taylor's seat follows from her state.")
    taylor = models.CharField(max_length=8, choices=TaylorState, default=TaylorState.DORMANT)
    taylor_offered = models.BooleanField(default=False)
    taylor_joined = models.BooleanField(default=False)
    mode = models.CharField(
        max_length=16, choices=Mode, blank=True, help_text="Set only while Mary is alone."
    )
    summary = models.TextField(blank=True)
    summary_through = models.PositiveIntegerField(default=0, help_text="An exchange's number.")
    revision = models.PositiveBigIntegerField(
        default=0, help_text="Grows when an open page has something new to show."
    )
    pins_revision = models.PositiveIntegerField(
        default=0, help_text="Grows with each pin or unpin."
    )
    transcript_revision = models.PositiveIntegerField(
        default=0, help_text="Grows with each retry and each event."
    )
    private_from = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="The number of the first exchange that Taylor sat in, or that showed a crisis.",
    )
    checks_revision = models.PositiveIntegerField(
        default=0, help_text="Grows when a check is made or changed."
    )
    first_brief = models.JSONField(
        default=list, blank=True, help_text="The facts in the system prompt, which never change."
    )
    last_brief = models.JSONField(default=list, blank=True, help_text="As last told.")
    # All four are null for a session that had begun before tokens were counted.
    input_tokens = models.PositiveBigIntegerField(null=True, default=0)
    output_tokens = models.PositiveBigIntegerField(null=True, default=0)
    cache_read_tokens = models.PositiveBigIntegerField(null=True, default=0)
    cache_write_tokens = models.PositiveBigIntegerField(null=True, default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    active_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "-active_at"])]

    def __str__(self) -> str:
        return self.title or "New session"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    @property
    def chairman(self) -> Chairman | None:
        """Whose limits it is held under: the venture's chairman, or else the user."""
        if self.venture:
            return self.venture.chairman
        return self.owner.chairman if self.owner.is_chairman else None

    def day_of(self, moment: datetime) -> date:
        return self.chairman.day_of(moment) if self.chairman else moment.date()

    def is_private_at(self, exchange_number: int) -> bool:
        return self.private_from is not None and exchange_number >= self.private_from

    @property
    def shareable_summary(self) -> str:
        """A summary is as private as the last exchange that it covers."""
        return "" if self.is_private_at(self.summary_through) else self.summary


class ExchangeStatus(models.TextChoices):
    RUNNING = "running"
    COMPLETE = "complete"
    STOPPED = "stopped"
    FAILED = "failed"


class Exchange(Job):
    """One user message and the board's reply. Whoever holds its lease may write to it."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE, related_name="exchanges")
    number = models.PositiveIntegerField()
    attempt = models.PositiveIntegerField(default=1)
    status = models.CharField(max_length=8, choices=ExchangeStatus, default=ExchangeStatus.RUNNING)
    holder = models.CharField(max_length=300, help_text="The process that runs it, as pid@host.")
    stop_requested = models.BooleanField(default=False)
    reminder = models.TextField(blank=True, help_text="What code added to the user's message.")
    check_facts = models.JSONField(default=list, blank=True, help_text="Each a topic and a text.")
    check_verdict = models.CharField(max_length=10, blank=True)
    tool_calls = models.JSONField(default=list, blank=True, help_text="With their results.")
    error_kind = models.CharField(max_length=16, blank=True)
    error_message = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["session", "number"], name="one_exchange_per_number"),
            models.UniqueConstraint(
                fields=["session"],
                condition=models.Q(status="running"),
                name="one_running_exchange_per_session",
            ),
        ]

    def if_held(self) -> models.QuerySet[Self]:
        # A retry uses the same row, so the attempt tells its holder from the one before.
        running = type(self).objects.filter(status=ExchangeStatus.RUNNING)
        return running.filter(pk=self.pk, attempt=self.attempt)

    def end(self, status: ExchangeStatus, error: ModelError | None, **only_if: object) -> bool:
        """Returns whether it was still running: of two who end it, only the first does."""
        self.status = status.value
        self.error_kind = error.kind.value if error else ""
        self.error_message = str(error or "")
        fields = {name: getattr(self, name) for name in ("status", "error_kind", "error_message")}
        return bool(self.if_held().filter(**only_if).update(**fields))

    @property
    def running(self) -> bool:
        return self.status == ExchangeStatus.RUNNING

    def still_runs(self, attempt: "Exchange") -> bool:
        return self.running and (self.pk, self.attempt) == (attempt.pk, attempt.attempt)


class MessageState(models.TextChoices):
    SPEAKING = "speaking"
    COMPLETE = "complete"
    CUT_SHORT = "cut_short"


_PRIVATE = models.Q(
    session__private_from__isnull=False, exchange__number__gte=models.F("session__private_from")
)


class MessageQuerySet(models.QuerySet["Message"]):
    """Privacy goes by where words stand, not by who spoke them: any member can repeat Taylor."""

    def standing(self) -> Self:
        return self.filter(replaced=False)

    def private(self) -> Self:
        return self.filter(_PRIVATE)

    def for_notes(self) -> Self:
        return self.standing().filter(~_PRIVATE)

    def for_drafts(self) -> Self:
        return self.standing().filter(~_PRIVATE | models.Q(approved=True))


class Message(models.Model):
    """The user's message or a member's speech. It keeps the member as they were at the time."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE, related_name="messages")
    exchange = models.ForeignKey(Exchange, on_delete=models.CASCADE, related_name="messages")
    number = models.PositiveIntegerField(help_text="From 1 in each session, with no gaps.")
    speaker = models.CharField(max_length=40)
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=60, blank=True)
    colour = models.CharField(max_length=16, blank=True)
    text = models.TextField()
    search_text = models.TextField(help_text="Case-folded, since SQLite folds only ASCII.")
    state = models.CharField(max_length=9, choices=MessageState, default=MessageState.COMPLETE)
    handoff_reason = models.TextField(blank=True)
    stance = models.TextField(blank=True)
    concern = models.TextField(blank=True)
    disposition = models.CharField(max_length=10, blank=True)
    changed_because = models.TextField(blank=True)
    fell_back = models.BooleanField(default=False, help_text="Mary's only for want of a speaker.")
    points_to_help = models.BooleanField(default=False, help_text="It showed signs of crisis.")
    quotations = models.JSONField(default=list, blank=True, help_text="Each with its source.")
    figures = models.JSONField(default=list, blank=True, help_text="Each traced or unchecked.")
    position_traced = models.BooleanField(
        default=True, help_text="Its stance and concern hold no unchecked figure."
    )
    pinned = models.BooleanField(default=False)
    replaced = models.BooleanField(default=False, help_text="Its exchange was tried again.")
    approved = models.BooleanField(
        default=False, help_text="Private, but its author lets drafts use it."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["session", "number"], name="one_message_per_number")
        ]
        indexes = [
            models.Index(
                fields=["session", "speaker", "number"],
                condition=models.Q(stance__gt=""),
                name="positions_by_member",
            ),
            models.Index(
                fields=["session", "number"], condition=models.Q(pinned=True), name="insights"
            ),
        ]

    def __str__(self) -> str:
        return f"Message {self.number}"


class EventKind(models.TextChoices):
    TAYLOR_JOINED = "taylor_joined", "Taylor joined the session."
    TAYLOR_LEFT = "taylor_left", "Taylor left the session."
    BOARD_CALLED = "board_called", "You called in the board."


class SessionEvent(models.Model):
    """A change of who is in the room, which the transcript shows between its messages."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE, related_name="events")
    after = models.PositiveIntegerField(help_text="The number of the message before it, or 0.")
    kind = models.CharField(max_length=16, choices=EventKind)

    def __str__(self) -> str:
        return self.get_kind_display()
