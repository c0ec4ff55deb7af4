"""How the board is really used, in one session or over everyone. No conversation is read."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Avg, Count, Q, Sum

from board.models import USER, Message, ModelRequest, Session

KINDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


@dataclass(frozen=True)
class UsageReport:
    sessions: int
    sessions_with_three_members: int
    exchanges: int
    speeches: int
    speeches_attributed: int
    taylor_offered: int
    taylor_accepted: int
    requests: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    mean_first_word_ms: int | None

    @property
    def exchanges_a_session(self) -> float:
        return self.exchanges / self.sessions if self.sessions else 0


def usage_since(since: datetime) -> UsageReport:
    """Sessions count whole if they were active since then. Requests count by their own time."""
    sessions = Session.objects.filter(active_at__gte=since)
    messages = Message.objects.filter(session__in=sessions)
    spoken = ~Q(speaker=USER)
    heard = messages.values("session").annotate(
        members=Count("speaker", filter=spoken, distinct=True)
    )
    requests = ModelRequest.objects.filter(created_at__gte=since)
    first_word = requests.aggregate(mean=Avg("first_word_ms"))["mean"]
    return UsageReport(
        sessions=heard.count(),
        sessions_with_three_members=heard.filter(members__gte=3).count(),
        mean_first_word_ms=None if first_word is None else round(first_word),
        **messages.aggregate(
            exchanges=Count("pk", filter=~spoken),
            speeches=Count("pk", filter=spoken),
            speeches_attributed=Count("pk", filter=spoken & Q(fell_back=False)),
        ),
        taylor_accepted=sessions.filter(taylor_offered=True, taylor_joined=True).count(),
        taylor_offered=sessions.filter(taylor_offered=True).count(),
        **requests.aggregate(
            requests=Count("pk"), **{kind: Sum(kind, default=0) for kind in KINDS}
        ),
    )


@dataclass(frozen=True)
class SessionUsage:
    total_tokens: int
    #: Beyond the two cache counts.
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int

    @property
    def read_tokens(self) -> int:
        return self.total_tokens - self.output_tokens


def usage_of(session: Session) -> SessionUsage | None:
    """None for a session that had begun before tokens were counted."""
    counts = {kind: getattr(session, kind) for kind in KINDS}
    return None if None in counts.values() else SessionUsage(sum(counts.values()), **counts)
