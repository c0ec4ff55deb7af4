"""From a request to its reply, for the API and the command alike."""

from pydantic import BaseModel

from coordinator.scoring.fit import Alignment, business_fit, score
from coordinator.scoring.monitoring import MonitorOut, monitor
from coordinator.scoring.plans import Issue, PlanChange, review_plan
from coordinator.scoring.schemas import AdviseIn, Execution, FitIn, ScoreIn
from coordinator.scoring.traits import Traits
from preferences.errors import Refused


class ScoreOut(BaseModel):
    recommendation_alignments: list[Alignment]


class FitOut(BaseModel):
    option_alignments: list[Alignment]


class PlanReviewOut(BaseModel):
    overall_alignment: float | None
    issues: list[Issue]
    adjustments: list[PlanChange]
    inferred_used: list[str]
    ignored_fields: list[str]


class AdviceOut(ScoreOut, MonitorOut):
    plan_review: PlanReviewOut | None


def score_recommendations(body: ScoreIn | AdviseIn, traits: Traits) -> ScoreOut:
    results = [score(work, traits, body.method) for work in body.recommendations or ()]
    return ScoreOut(recommendation_alignments=results)


def score_options(body: FitIn, traits: Traits) -> FitOut:
    results = [business_fit(option.impact, traits, option_id=option.id) for option in body.options]
    return FitOut(option_alignments=results)


def advise(body: AdviseIn, traits: Traits) -> AdviceOut:
    if body.recommendations is None and body.plan is None and body.execution is None:
        raise Refused("Send at least one of recommendations, plan and execution.")
    plan_review = None
    if body.plan is not None:
        review = review_plan(body.plan, traits)
        plan_review = PlanReviewOut(
            overall_alignment=review.alignment_score,
            adjustments=review.suggested_adjustments,
            **dict(review),
        )
    return AdviceOut(
        plan_review=plan_review,
        **dict(score_recommendations(body, traits)),
        **dict(monitor(body.execution or Execution(), traits)),
    )
