"""Holding a close against the tripwires that watch the venture's own figures."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from preferences import gate
from preferences.closes.history import closes_of
from preferences.models import MonthClose, Review, Tripwire
from preferences.models.outcome import VENTURE_FIGURES, measured_as
from preferences.state.decisions import state_of, with_state


def crossings(
    close: MonthClose, *, runway: Decimal | str | None, until: date
) -> Iterator[dict[str, str]]:
    """Of tripwires that are dated `until` or earlier, on decisions that still stand."""
    actuals = {
        "cash": close.cash,
        "total_monthly_cost": close.recurring_cost,
        "total_monthly_revenue": close.revenue,
        "runway_months": runway,
    }
    notation = close.venture.chairman.notation
    wires = Tripwire.objects.filter(
        review__decision__venture=close.venture, figure__in=VENTURE_FIGURES, date__lte=until
    )
    for wire in with_state(wires, "review__decision"):
        actual = actuals[wire.figure]
        is_over = state_of(wire.review.decision).is_over
        if actual is None or is_over or not gate.holds(wire.figure, actual, wire.op, wire.value):
            continue
        shown = gate.show_actual(measured_as(wire.figure), actual, notation)
        watched = wire.describe(notation, with_owner=True)
        yield {
            "decision_id": str(wire.review_id),
            "figure": wire.figure,
            "sentence": f"{watched}: it was {shown} at the close of {close}.",
        }


def to_reopen(close: MonthClose) -> list[UUID]:
    """A correction does not ask again about what its month had already crossed."""
    fresh = _decisions(close) - _decisions(close.corrects)
    found = Review.objects.filter(pk__in=fresh, reopened_at=None)
    return sorted(found.values_list("pk", flat=True))


def to_clear(close: MonthClose) -> list[UUID]:
    """Decisions that only a mistake in the corrected close had reopened."""
    mistaken = _decisions(close.corrects) - _decisions(close)
    cleared = []
    for review in Review.objects.filter(pk__in=mistaken).exclude(reopened_at=None):
        others = closes_of(close.venture).exclude(month=close.month)
        since = {"created_at__gte": review.reopened_at}
        by_a_close = any(review.pk in _decisions(other) for other in others.filter(**since))
        by_an_outcome = any(outcome.crossed for outcome in review.decision.outcomes.filter(**since))
        if not by_a_close and not by_an_outcome:
            cleared.append(review.pk)
    return sorted(cleared)


def mark(*, reopened: list[UUID], cleared: list[UUID], at: datetime) -> None:
    Review.objects.filter(pk__in=reopened).update(reopened_at=at, upheld_reason="")
    Review.objects.filter(pk__in=cleared).update(reopened_at=None)


def _decisions(close: MonthClose | None) -> set[UUID]:
    return {UUID(crossing["decision_id"]) for crossing in close.crossed} if close else set()
