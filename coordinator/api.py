from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.pagination import paginate

from coordinator import access, evidence, replies, shapes, suggestions
from coordinator.learning.answers import read_options
from coordinator.models import Evidence
from coordinator.profile import load_profile
from coordinator.traits import Traits
from preferences.access import person
from preferences.api.auth import TokenAuth, token_of
from preferences.api.shapes import Pages, Success
from preferences.errors import Refused

router = Router(tags=["coordinator"])

# An agent may ask and report. Striking out and answering suggestions are left to a full token,
# since a confirmed suggestion can loosen a limit.
_ASKS = TokenAuth(reads_only=True, coordinator=True)
_REPORTS = TokenAuth(coordinator=True)


def _scope(
    request: HttpRequest, venture_id: UUID | None, body: shapes.Scoped | None = None
) -> dict[str, Any]:
    in_body = body.venture_id if body else None
    if in_body and venture_id and in_body != venture_id:
        raise Refused("venture_id is given twice, with different values.")
    chairman, venture = access.scope_for(person(request), in_body or venture_id)
    return {"chairman": chairman, "venture": venture}


def _traits(request: HttpRequest, venture_id: UUID | None, body: shapes.Scoped) -> Traits:
    return load_profile(**_scope(request, venture_id, body)).traits


@router.get("/coordinator/profile", response=shapes.ProfileOut, auth=_ASKS)
def get_profile(request: HttpRequest, venture_id: UUID | None = None) -> shapes.ProfileOut:
    return replies.profile(load_profile(**_scope(request, venture_id)))


@router.post("/coordinator/score", response=shapes.ScoreOut, auth=_ASKS)
def score(request: HttpRequest, body: shapes.ScoreIn, venture_id: UUID | None = None) -> Any:
    return replies.score(body, _traits(request, venture_id, body))


@router.post("/coordinator/fit", response=shapes.FitOut, auth=_ASKS)
def fit(request: HttpRequest, body: shapes.FitIn, venture_id: UUID | None = None) -> Any:
    return replies.fit(body, _traits(request, venture_id, body))


@router.post("/coordinator/review", response=shapes.ReviewOut, auth=_ASKS)
def review(request: HttpRequest, body: shapes.ReviewIn, venture_id: UUID | None = None) -> Any:
    return replies.review(body, _traits(request, venture_id, body))


@router.post("/coordinator/monitor", response=shapes.MonitorOut, auth=_ASKS)
def monitor(request: HttpRequest, body: shapes.MonitorIn, venture_id: UUID | None = None) -> Any:
    return replies.monitor(body, _traits(request, venture_id, body))


@router.post("/coordinator/advise", response=shapes.AdviceOut, auth=_ASKS)
def advise(request: HttpRequest, body: shapes.AdviseIn, venture_id: UUID | None = None) -> Any:
    return replies.advise(body, _traits(request, venture_id, body))


@router.post("/coordinator/predict", response=shapes.PredictionOut, auth=_ASKS)
def predict(request: HttpRequest, body: shapes.PredictIn, venture_id: UUID | None = None) -> Any:
    scope = _scope(request, venture_id, body)
    return {"probabilities": evidence.predict_choice(**scope, options=read_options(body.options))}


@router.get("/coordinator/pair", response=shapes.PairOut, auth=_ASKS)
def get_pair(request: HttpRequest, venture_id: UUID | None = None) -> evidence.Pair:
    return evidence.pair_to_ask(**_scope(request, venture_id))


@router.post(
    "/coordinator/evidence", response={200: shapes.LessonOut, 201: shapes.LessonOut}, auth=_REPORTS
)
def record_evidence(
    request: HttpRequest, body: shapes.EvidenceIn, venture_id: UUID | None = None
) -> Any:
    lesson = replies.record(body, **_scope(request, venture_id, body), token=token_of(request))
    return Status(201 if lesson.recorded else 200, lesson)


@router.get("/coordinator/evidence", response=list[shapes.EvidenceOut], auth=_ASKS)
@paginate(Pages)
def list_evidence(request: HttpRequest, venture_id: UUID | None = None) -> QuerySet[Evidence]:
    return evidence.evidence_of(**_scope(request, venture_id))


@router.post("/coordinator/evidence/{evidence_id}/strike", response=shapes.LessonOut)
def strike_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.Lesson:
    piece = access.evidence_for(person(request), evidence_id)
    return evidence.set_struck(evidence=piece, struck=True)


@router.post("/coordinator/evidence/{evidence_id}/restore", response=shapes.LessonOut)
def restore_evidence(request: HttpRequest, evidence_id: UUID) -> evidence.Lesson:
    piece = access.evidence_for(person(request), evidence_id)
    return evidence.set_struck(evidence=piece, struck=False)


@router.post("/coordinator/rebuild", response=shapes.LessonOut)
def rebuild_profile(request: HttpRequest, venture_id: UUID | None = None) -> evidence.Lesson:
    return evidence.rebuild_profile(**_scope(request, venture_id))


@router.get("/coordinator/suggestions", response=list[shapes.SuggestionOut])
@paginate(Pages)
def list_suggestions(
    request: HttpRequest, venture_id: UUID | None = None
) -> list[suggestions.Suggestion]:
    return suggestions.suggestions_for(**_scope(request, venture_id))


@router.post("/coordinator/suggestions/{suggestion_id}/confirm", response=Success)
def confirm_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    scope = _scope(request, venture_id)
    suggestions.confirm_suggestion(**scope, suggestion_id=suggestion_id, token=token_of(request))
    return Success()


@router.post("/coordinator/suggestions/{suggestion_id}/dismiss", response=Success)
def dismiss_suggestion(
    request: HttpRequest, suggestion_id: str, venture_id: UUID | None = None
) -> Success:
    scope = _scope(request, venture_id)
    suggestions.dismiss_suggestion(**scope, suggestion_id=suggestion_id, token=token_of(request))
    return Success()
