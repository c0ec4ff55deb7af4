"""A plan's review, with the gate's verdict beside it. The verdict never moves the score."""

from typing import Any
from uuid import UUID

from coordinator.profile.reading import load_profile, profile_scope
from coordinator.scoring import advice, plans
from coordinator.scoring.schemas import AdviseIn, Plan
from preferences import checks
from preferences.decisions.schemas import GateOut
from preferences.gate import OptionInput
from preferences.models import Actor, Chairman, TokenScope, Venture


class GatedReviewOut(plans.ReviewOut):
    """`gate` is null for a plan with no figures or schedule. A score is null with no tasks."""

    gate: GateOut | None


class GatedPlanReviewOut(advice.PlanReviewOut):
    gate: GateOut | None


class GatedAdviceOut(advice.AdviceOut):
    plan_review: GatedPlanReviewOut | None


def review(plan: Plan, venture_id: UUID | None, by: Actor) -> GatedReviewOut:
    chairman, venture = profile_scope(by.user, venture_id)
    scored = plans.review_plan(plan, load_profile(chairman, venture).traits)
    return GatedReviewOut(**dict(scored), gate=_gate(plan, chairman, venture, by))


def advise(body: AdviseIn, venture_id: UUID | None, by: Actor) -> GatedAdviceOut:
    chairman, venture = profile_scope(by.user, venture_id)
    out = advice.advise(body, load_profile(chairman, venture).traits)
    gated = None
    if body.plan and out.plan_review:
        gate = _gate(body.plan, chairman, venture, by)
        gated = GatedPlanReviewOut(**dict(out.plan_review), gate=gate)
    return GatedAdviceOut.model_validate(dict(out) | {"plan_review": gated})


def _gate(plan: Plan, chairman: Chairman, venture: Venture | None, by: Actor) -> GateOut | None:
    if not plan.has_figures:
        return None
    option = OptionInput(plan.figures or {}, (), plan.schedule, plan.no_money)
    result = checks.standing(chairman=chairman, venture=venture).result_of(option).as_json()
    shown = _without_amounts(result) if by.scope == TokenScope.COORDINATOR else result
    return GateOut.model_validate(shown)


def _without_amounts(result: dict[str, Any]) -> dict[str, Any]:
    """A `coordinator` token reads no limit and no cash, so it learns only how each limit fared."""
    withheld = dict.fromkeys(("limit", "actual", "needed", "fix", "later_start", "understated"))
    findings = [
        finding | withheld | {"sentence": f"{finding['label']}: {finding['status']}."}
        for finding in result["findings"]
    ]
    kept = {name: result[name] for name in ("verdict", "health_score", "recommendation")}
    empty = {"figures": {}, "preference_snapshot": {}, "gate_version": ""}
    return kept | empty | {"findings": findings}
