"""Whether a decision stands as it was recorded, and if not, what has become of it."""

from dataclasses import dataclass
from typing import TypeVar

from django.db.models import Model, QuerySet, TextChoices

from preferences.gate import Status
from preferences.models import Closing, Decision, Ruling

Row = TypeVar("Row", bound=Model)

_RELATED = ("superseded_by__superseded_by", "commitment", "review")


class DecisionStatus(TextChoices):
    """Where several hold, the first counts."""

    SUPERSEDED = "superseded"
    ENDED = "ended"
    REOPENED = "reopened"
    STANDS = "stands"


@dataclass(frozen=True)
class DecisionState:
    status: DecisionStatus
    superseded_by: Decision | None
    #: The limits that it breached and went ahead on, because they were waived.
    waived: tuple[str, ...]

    @property
    def reopened(self) -> bool:
        return self.status is DecisionStatus.REOPENED

    @property
    def is_over(self) -> bool:
        """Nothing is left to decide again, so nothing reopens it."""
        return self.status in (DecisionStatus.SUPERSEDED, DecisionStatus.ENDED)

    @property
    def marks(self) -> list[str]:
        """What a list says beside the ruling. It gives no title, so a teammate may read it."""
        marks = ["on a waiver"] if self.waived else []
        if later := self.superseded_by:
            again = hasattr(later, "superseded_by")
            how = "more than once" if again else f"by a decision to {later.decision}"
            marks.append(f"superseded {how}")
        elif self.status is not DecisionStatus.STANDS:
            marks.append(self.status.value)
        return marks

    @property
    def latest_correction(self) -> Decision | None:
        """What stands in its place today. This follows the whole chain, so it is not for lists."""
        latest = self.superseded_by
        while latest and hasattr(latest, "superseded_by"):
            latest = latest.superseded_by
        return latest


def with_state(rows: QuerySet[Row], path: str = "") -> QuerySet[Row]:
    """`state_of` costs no query for these decisions, or for those at `path` from these rows."""
    # A join would let SQLite choose to sort every row.
    return rows.prefetch_related(*(f"{path}__{name}" if path else name for name in _RELATED))


def reopened_decisions() -> QuerySet[Decision]:
    """Those that `state_of` calls reopened."""
    crossed = Decision.objects.filter(review__reopened_at__isnull=False, superseded_by=None)
    return crossed.exclude(commitment__closed_as=Closing.ENDED)


def state_of(decision: Decision) -> DecisionState:
    later = getattr(decision, "superseded_by", None)
    if later:
        status = DecisionStatus.SUPERSEDED
    elif hasattr(decision, "commitment") and decision.commitment.closed_as == Closing.ENDED:
        status = DecisionStatus.ENDED
    elif hasattr(decision, "review") and decision.review.reopened_at:
        status = DecisionStatus.REOPENED
    else:
        status = DecisionStatus.STANDS
    findings = decision.findings if decision.decision == Ruling.PROCEED else []
    waived = tuple(finding["key"] for finding in findings if finding["status"] == Status.WAIVED)
    return DecisionState(status, later, waived)
