"""The coordinator's routes. They are here because `scoring` may not import Django."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.pagination import paginate

from coordinator.learning.schemas import EvidenceIn, PredictIn
from coordinator.models import Evidence
from coordinator.profile import evidence, plan_checks, schemas, suggestions
from coordinator.profile.reading import load_profile, profile_scope
from coordinator.profile.schemas import ProfileUpdateOut
from coordinator.scoring import advice, monitoring
from coordinator.scoring.schemas import AdviseIn, FitIn, MonitorIn, ReviewIn, ScopedIn, ScoreIn
from coordinator.scoring.traits import Traits
from preferences.accounts.access import actor_of, person
from preferences.accounts.auth import TokenAuth
from preferences.base.schemas import Pages, Success
from preferences.errors import Refused

router = Router(tags=["coordinator"])

# An agent may ask and report. Striking out and answering suggestions are left to a full token,
# since a confirmed suggestion can loosen a limit.
_ASKS = TokenAuth(reads_only=True, coordinator=True, agent=True)
_REPORTS = TokenAuth(coordinator=True, agent=True)


def _venture_id(body: ScopedIn, in_query: UUID | None) -> UUID | None:
    if body.venture_id and in_query and body.venture_id != in_query:
        raise Refused("venture_id is given twice, with different values.")
    return body.venture_id or in_query


def _traits(request: HttpRequest, body: ScopedIn, venture_id: UUID | None) -> Traits:
    return load_profile(*profile_scope(person(request), _venture_id(body, venture_id))).traits


@router.get("/coordinator/profile", response=schemas.ProfileOut, auth=_ASKS)
def get_profile(request: HttpRequest, venture_id: UUID | None = None) -> schemas.ProfileOut:
    """The values in force, each category's confidence, the patterns and the track record."""
    return schemas.ProfileOut.of(load_profile(*profile_scope(person(request), venture_id)))


@router.post("/coordinator/score", response=advice.ScoreOut, auth=_ASKS)
def score_recommendations(
    request: HttpRequest, body: ScoreIn, venture_id: UUID | None = None
) -> Any:
    """How well each fits the chairman, from 0 to 100, and what would raise that."""
    return advice.score_recommendations(body, _traits(request, body, venture_id))


@router.post("/coordinator/fit", response=advice.FitOut, auth=_ASKS)
def score_options(request: HttpRequest, body: FitIn, venture_id: UUID | None = None) -> Any:
    """How well each business option fits the chairman's criteria, from 0 to 100."""
    return advice.score_options(body, _traits(request, body, venture_id))


@router.post("/coordinator/review", response=plan_checks.GatedReviewOut, auth=_ASKS)
def review_plan(request: HttpRequest, body: ReviewIn, venture_id: UUID | None = None) -> Any:
    """Holds a plan's minutes, automatic fixes and risky tasks against the profile.

    A plan with `figures`, a `schedule` or `no_money` is held against the limits too, in `gate`.
    """
    return plan_checks.review(body.plan, _venture_id(body, venture_id), actor_of(request))


@router.post("/coordinator/monitor", response=monitoring.MonitorOut, auth=_ASKS)
def monitor_execution(request: HttpRequest, body: MonitorIn, venture_id: UUID | None = None) -> Any:
    """Warns when work in progress drifts from the chairman's style or priorities."""
    return monitoring.monitor(body, _traits(request, body, venture_id))


@router.post("/coordinator/advise", response=plan_checks.GatedAdviceOut, auth=_ASKS)
def get_advice(request: HttpRequest, body: AdviseIn, venture_id: UUID | None = None) -> Any:
    """Scores, reviews and monitors in one request. Send at least one of the three."""
    return plan_checks.advise(body, _venture_id(body, venture_id), actor_of(request))


@router.post("/coordinator/predict", response=schemas.PredictionOut, auth=_ASKS)
def predict_choice(request: HttpRequest, body: PredictIn, venture_id: UUID | None = None) -> Any:
    """The chance that the chairman picks each option, by their choices so far."""
    chairman, venture = profile_scope(person(request), _venture_id(body, venture_id))
    return {"probabilities": evidence.predict_choice(chairman, venture, body.options)}


@router.get("/coordinator/pair", response=evidence.PairOut, auth=_ASKS)
def get_pair(request: HttpRequest, venture_id: UUID | None = None) -> evidence.PairOut:
    """The two options whose answer would teach the most. Record it as `chose` evidence."""
    return evidence.pair_to_ask(*profile_scope(person(request), venture_id))


@router.post(
    "/coordinator/evidence", response={200: ProfileUpdateOut, 201: ProfileUpdateOut}, auth=_REPORTS
)
def record_evidence(request: HttpRequest, body: EvidenceIn, venture_id: UUID | None = None) -> Any:
    """201 with what it changed. A known `task_id` gives 200 and changes nothing."""
    answer = body.model_copy(update={"venture_id": _venture_id(body, venture_id)})
    update = evidence.record_evidence(answer=answer, by=actor_of(request))
    return Status(201 if update.recorded else 200, update)


@router.get("/coordinator/evidence", response=list[schemas.EvidenceOut], auth=_ASKS)
@paginate(Pages)
def list_evidence(request: HttpRequest, venture_id: UUID | None = None) -> QuerySet[Evidence]:
    """Newest first, the struck-out included."""
    return evidence.evidence_of(*profile_scope(person(request), venture_id))


@router.post("/coordinator/evidence/{evidence_id}/strike", response=ProfileUpdateOut)
def strike_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.ProfileUpdate:
    """The profile becomes what it would be without this piece. It needs a full token."""
    return evidence.set_struck(evidence_id=evidence_id, struck=True, by=actor_of(request))


@router.post("/coordinator/evidence/{evidence_id}/restore", response=ProfileUpdateOut)
def restore_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.ProfileUpdate:
    """Counts a struck-out piece again. It needs a full token."""
    return evidence.set_struck(evidence_id=evidence_id, struck=False, by=actor_of(request))


@router.post("/coordinator/rebuild", response=ProfileUpdateOut)
def rebuild_profile(request: HttpRequest, venture_id: UUID | None = None) -> evidence.ProfileUpdate:
    """Derives every inferred value from the evidence again. It needs a full token."""
    return evidence.rebuild_profile(venture_id=venture_id, by=actor_of(request))


@router.get("/coordinator/suggestions", response=list[schemas.SuggestionOut])
@paginate(Pages)
def list_suggestions(request: HttpRequest, venture_id: UUID | None = None) -> list[Any]:
    """The changes that the evidence speaks for. A coordinator token cannot read them."""
    return suggestions.suggestions_for(*profile_scope(person(request), venture_id))


@router.post("/coordinator/suggestions/{suggestion_id}/confirm", response=Success)
def confirm_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    """Makes the suggested value a directive. It needs a full token."""
    suggestions.answer_suggestion(
        suggestion_id=suggestion_id, confirm=True, venture_id=venture_id, by=actor_of(request)
    )
    return Success()


@router.post("/coordinator/suggestions/{suggestion_id}/dismiss", response=Success)
def dismiss_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    """The value is not suggested again. It needs a full token."""
    suggestions.answer_suggestion(
        suggestion_id=suggestion_id, confirm=False, venture_id=venture_id, by=actor_of(request)
    )
    return Success()
