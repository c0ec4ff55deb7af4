from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.pagination import paginate

from coordinator import access
from coordinator.api import bodies, replies, schemas
from coordinator.learning.answers import read_options
from coordinator.models import Evidence
from coordinator.profile import evidence, suggestions
from coordinator.profile.reading import load_profile
from coordinator.scoring.traits import Traits
from preferences.accounts.access import person
from preferences.accounts.auth import TokenAuth, token_of
from preferences.base.schemas import Pages, Success
from preferences.errors import Refused

router = Router(tags=["coordinator"])

# An agent may ask and report. Striking out and answering suggestions are left to a full token,
# since a confirmed suggestion can loosen a limit.
_ASKS = TokenAuth(reads_only=True, coordinator=True)
_REPORTS = TokenAuth(coordinator=True)


def _whose(
    request: HttpRequest, venture_id: UUID | None, body: bodies.Scoped | None = None
) -> access.Whose:
    in_body = body.venture_id if body else None
    if in_body and venture_id and in_body != venture_id:
        raise Refused("venture_id is given twice, with different values.")
    return access.profile_for(person(request), in_body or venture_id)


def _traits(request: HttpRequest, venture_id: UUID | None, body: bodies.Scoped) -> Traits:
    return load_profile(**_whose(request, venture_id, body)).traits


@router.get("/coordinator/profile", response=schemas.ProfileOut, auth=_ASKS)
def get_profile(request: HttpRequest, venture_id: UUID | None = None) -> schemas.ProfileOut:
    """The values in force, each category's confidence, the patterns and the track record."""
    return replies.profile(load_profile(**_whose(request, venture_id)))


@router.post("/coordinator/score", response=schemas.ScoreOut, auth=_ASKS)
def score_recommendations(
    request: HttpRequest, body: bodies.ScoreIn, venture_id: UUID | None = None
) -> Any:
    """How well each fits the chairman, from 0 to 100, and what would raise that."""
    return replies.score(body, _traits(request, venture_id, body))


@router.post("/coordinator/fit", response=schemas.FitOut, auth=_ASKS)
def score_options(request: HttpRequest, body: bodies.FitIn, venture_id: UUID | None = None) -> Any:
    """How well each business option fits the chairman's criteria, from 0 to 100."""
    return replies.fit(body, _traits(request, venture_id, body))


@router.post("/coordinator/review", response=schemas.ReviewOut, auth=_ASKS)
def review_plan(request: HttpRequest, body: bodies.ReviewIn, venture_id: UUID | None = None) -> Any:
    """Holds a plan's minutes, automatic fixes and risky tasks against the profile."""
    return replies.review(body, _traits(request, venture_id, body))


@router.post("/coordinator/monitor", response=schemas.MonitorOut, auth=_ASKS)
def monitor_execution(
    request: HttpRequest, body: bodies.MonitorIn, venture_id: UUID | None = None
) -> Any:
    """Warns when work in progress drifts from the chairman's style or priorities."""
    return replies.monitor(body, _traits(request, venture_id, body))


@router.post("/coordinator/advise", response=schemas.AdviceOut, auth=_ASKS)
def get_advice(request: HttpRequest, body: bodies.AdviseIn, venture_id: UUID | None = None) -> Any:
    """Scores, reviews and monitors in one request. Send at least one of the three."""
    return replies.advise(body, _traits(request, venture_id, body))


@router.post("/coordinator/predict", response=schemas.PredictionOut, auth=_ASKS)
def predict_choice(
    request: HttpRequest, body: bodies.PredictIn, venture_id: UUID | None = None
) -> Any:
    """The chance that the chairman picks each option, by their choices so far."""
    whose = _whose(request, venture_id, body)
    return {"probabilities": evidence.predict_choice(**whose, options=read_options(body.options))}


@router.get("/coordinator/pair", response=schemas.PairOut, auth=_ASKS)
def get_pair(request: HttpRequest, venture_id: UUID | None = None) -> evidence.Pair:
    """The two options whose answer would teach the most. Record it as `chose` evidence."""
    return evidence.pair_to_ask(**_whose(request, venture_id))


@router.post(
    "/coordinator/evidence",
    response={200: schemas.LessonOut, 201: schemas.LessonOut},
    auth=_REPORTS,
)
def record_evidence(
    request: HttpRequest, body: bodies.EvidenceIn, venture_id: UUID | None = None
) -> Any:
    """201 with what it changed. A known `task_id` gives 200 and changes nothing."""
    lesson = replies.record(body, **_whose(request, venture_id, body), token=token_of(request))
    return Status(201 if lesson.recorded else 200, lesson)


@router.get("/coordinator/evidence", response=list[schemas.EvidenceOut], auth=_ASKS)
@paginate(Pages)
def list_evidence(request: HttpRequest, venture_id: UUID | None = None) -> QuerySet[Evidence]:
    """Newest first, the struck-out included."""
    return evidence.evidence_of(**_whose(request, venture_id))


@router.post("/coordinator/evidence/{evidence_id}/strike", response=schemas.LessonOut)
def strike_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.Lesson:
    """The profile becomes what it would be without this piece. It needs a full token."""
    piece = access.evidence_for(person(request), evidence_id)
    return evidence.set_struck(evidence=piece, struck=True)


@router.post("/coordinator/evidence/{evidence_id}/restore", response=schemas.LessonOut)
def restore_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.Lesson:
    """Counts a struck-out piece again. It needs a full token."""
    piece = access.evidence_for(person(request), evidence_id)
    return evidence.set_struck(evidence=piece, struck=False)


@router.post("/coordinator/rebuild", response=schemas.LessonOut)
def rebuild_profile(request: HttpRequest, venture_id: UUID | None = None) -> evidence.Lesson:
    """Derives every inferred value from the evidence again. It needs a full token."""
    return evidence.rebuild_profile(**_whose(request, venture_id))


@router.get("/coordinator/suggestions", response=list[schemas.SuggestionOut])
@paginate(Pages)
def list_suggestions(
    request: HttpRequest, venture_id: UUID | None = None
) -> list[suggestions.Suggestion]:
    """The changes that the evidence speaks for. A coordinator token cannot read them."""
    return suggestions.suggestions_for(**_whose(request, venture_id))


@router.post("/coordinator/suggestions/{suggestion_id}/confirm", response=Success)
def confirm_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    """Makes the suggested value a directive. It needs a full token."""
    whose = _whose(request, venture_id)
    suggestions.answer_suggestion(
        **whose, suggestion_id=suggestion_id, token=token_of(request), confirm=True
    )
    return Success()


@router.post("/coordinator/suggestions/{suggestion_id}/dismiss", response=Success)
def dismiss_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    """The value is not suggested again. It needs a full token."""
    whose = _whose(request, venture_id)
    suggestions.answer_suggestion(
        **whose, suggestion_id=suggestion_id, token=token_of(request), confirm=False
    )
    return Success()
