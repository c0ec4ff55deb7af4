"""From a request's body to its reply, for the API and the command alike. Internal."""

from typing import Any

from coordinator.api import bodies, schemas
from coordinator.learning.answers import read_answer
from coordinator.profile import evidence
from coordinator.profile.reading import Profile
from coordinator.scoring import fit as scoring
from coordinator.scoring import inputs, monitoring, plans
from coordinator.scoring.recommendations import read_identifier, read_recommendations
from coordinator.scoring.traits import ASPECTS, Category, Key, Traits, auto_fix_stance
from preferences.errors import Refused
from preferences.models import ApiToken, Chairman, Venture


def profile(found: Profile) -> schemas.ProfileOut:
    traits, learned = found.traits, found.learned

    def section(category: Category) -> dict[str, Any]:
        values = {key.short: traits[key] for key in category.keys}
        return values | {"confidence": learned.confidence[category]}

    stance = auto_fix_stance(traits[Key.AUTO_FIX])
    return schemas.ProfileOut(
        coding_style=schemas.StyleOut(**section(Category.STYLE)),
        quality_priorities={aspect: traits[Key.PRIORITIES].get(aspect, 0) for aspect in ASPECTS}
        | {"confidence": learned.confidence[Category.QUALITY]},
        workflow=schemas.WorkflowOut(**section(Category.WORKFLOW), auto_fix_stance=stance),
        communication=schemas.CommunicationOut(**section(Category.COMMUNICATION)),
        decision_criteria=dict(sorted(traits[Key.CRITERIA].items())),
        approved_patterns=list(learned.approved),
        rejected_patterns=list(learned.rejected),
        decision_confidence=learned.confidence[Category.DECISION],
        learned_criteria=dict(learned.ranges(Key.CRITERIA)),
        sources={key.value: found.source(key) for key in Key},
        evidence_count=found.evidence_count,
        track_record=found.track_record,
    )


def score(body: bodies.ScoreIn, traits: Traits) -> schemas.ScoreOut:
    return schemas.ScoreOut(recommendation_alignments=_alignments(body, traits))


def fit(body: bodies.FitIn, traits: Traits) -> schemas.FitOut:
    results = []
    for index, value in enumerate(inputs.read_list(body.options, "options", longest=1000)):
        where = f"options[{index}]"
        option = inputs.read_object(value, where)
        name = None if option.get("id") is None else read_identifier(option["id"], f"{where}.id")
        impact = inputs.read_ratings(option.get("impact"), f"{where}.impact")
        results.append(scoring.business_fit(impact, traits, option_id=name))
    return schemas.FitOut(option_alignments=results)


def review(body: bodies.ReviewIn, traits: Traits) -> schemas.ReviewOut:
    return schemas.ReviewOut.from_orm(plans.review_plan(plans.read_plan(body.plan), traits))


def monitor(body: bodies.MonitorIn, traits: Traits) -> schemas.MonitorOut:
    sent = {"code_style_analysis": body.code_style_analysis, "time_spent": body.time_spent}
    return _monitored(sent, traits)


def advise(body: bodies.AdviseIn, traits: Traits) -> schemas.AdviceOut:
    if body.recommendations is None and body.plan is None and body.execution is None:
        raise Refused("Send at least one of recommendations, plan and execution.")
    plan_review = None
    if body.plan is not None:
        found = plans.review_plan(plans.read_plan(body.plan), traits)
        plan_review = schemas.PlanReviewOut(
            overall_alignment=found.alignment_score,
            issues=list(found.issues),
            adjustments=list(found.suggested_adjustments),
            inferred_used=list(found.inferred_used),
            ignored_fields=list(found.ignored_fields),
        )
    monitored = _monitored({} if body.execution is None else body.execution, traits)
    return schemas.AdviceOut(
        recommendation_alignments=[] if body.recommendations is None else _alignments(body, traits),
        plan_review=plan_review,
        **dict(monitored),
    )


def record(
    body: bodies.EvidenceIn, chairman: Chairman, venture: Venture | None, token: ApiToken | None
) -> evidence.Lesson:
    return evidence.record_evidence(
        chairman=chairman,
        venture=venture,
        task_id=str(read_identifier(body.task_id, "task_id")),
        answer=read_answer(dict(body)),
        title=body.title,
        token=token,
    )


def _monitored(sent: object, traits: Traits) -> schemas.MonitorOut:
    execution = monitoring.read_execution(sent)
    warnings = monitoring.monitor(execution, traits)
    return schemas.MonitorOut(execution_warnings=warnings, ignored_fields=list(execution.ignored))


def _alignments(body: bodies.ScoreIn | bodies.AdviseIn, traits: Traits) -> list[scoring.Alignment]:
    named = "overlap" if body.method is None else body.method
    method = scoring.Method(inputs.read_level(named, "method", list(scoring.Method)))
    return [scoring.score(r, traits, method) for r in read_recommendations(body.recommendations)]
