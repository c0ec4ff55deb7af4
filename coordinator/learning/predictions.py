"""What the coordinator expected before each answer, and how often it was right."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from coordinator.learning.choices import Choice, choice_probabilities
from coordinator.learning.schemas import Answer
from coordinator.scoring.fit import ENOUGH_COVERAGE, GOOD, score
from coordinator.scoring.kinds import Kind
from coordinator.scoring.traits import Traits


@dataclass(frozen=True)
class Prediction:
    """`credit` is 1 if right, 0 if wrong, shared in a tie, and None if nothing was predicted."""

    kind: Kind
    credit: float | None = None
    alignment: float | None = None


@dataclass(frozen=True)
class TrackRecord:
    predictions: int
    right: float
    accuracy: float | None
    approved: int
    mean_approved_alignment: float | None


def predict(answer: Answer, traits: Traits, earlier_choices: Sequence[Choice]) -> Prediction:
    """Judge an answer by what was known before it. Good or better predicts a plain approval."""
    if answer.choice:
        chances = choice_probabilities(earlier_choices, answer.choice.options)
        favourites = [chance > max(chances) - 1e-9 for chance in chances]
        return Prediction(answer.kind, favourites[answer.choice.chosen] / sum(favourites))
    result = score(
        answer.recommendation.model_copy(update={"pattern": answer.pattern_name}), traits
    )
    total = result.alignment_score if result.coverage >= ENOUGH_COVERAGE else None
    if result.rejected_before and not result.rejected_before.approved_since:
        return Prediction(answer.kind, float(answer.kind != Kind.APPROVAL), total)
    if total is None:
        return Prediction(answer.kind)
    return Prediction(answer.kind, float((total > GOOD) == (answer.kind == Kind.APPROVAL)), total)


def track_record(predictions: Sequence[Prediction]) -> TrackRecord:
    credits = [past.credit for past in predictions if past.credit is not None]
    scores = [
        p.alignment for p in predictions if p.kind == Kind.APPROVAL and p.alignment is not None
    ]
    return TrackRecord(
        predictions=len(credits),
        right=round(sum(credits), 2),
        accuracy=round(fmean(credits), 4) if credits else None,
        approved=len(scores),
        mean_approved_alignment=round(fmean(scores), 2) if scores else None,
    )
