from django.urls import include, path

from coordinator.profile import views

_SUGGESTION = "suggestions/<slug:suggestion_id>"
_PIECE = "evidence/<uuid:evidence_id>"
_PAGES = [
    path("", views.profile, name="coordinator"),
    path(f"{_SUGGESTION}/confirm/", views.answer, {"confirm": True}, name="coordinator-confirm"),
    path(f"{_SUGGESTION}/dismiss/", views.answer, {"confirm": False}, name="coordinator-dismiss"),
    path("evidence/", views.list_evidence, name="coordinator-evidence"),
    path(f"{_PIECE}/strike/", views.strike, {"struck": True}, name="coordinator-strike"),
    path(f"{_PIECE}/restore/", views.strike, {"struck": False}, name="coordinator-restore"),
    path("pairs/", views.pairs, name="coordinator-pairs"),
    path("score/", views.score_recommendation, name="coordinator-score"),
    path("review/", views.review, name="coordinator-review"),
]

urlpatterns = [path("profile/", include(_PAGES))]
