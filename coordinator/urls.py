from django.urls import include, path

from coordinator import views

_PAGES = [
    path("", views.profile, name="coordinator"),
    path("suggestions/<slug:suggestion_id>/confirm/", views.confirm, name="coordinator-confirm"),
    path("suggestions/<slug:suggestion_id>/dismiss/", views.dismiss, name="coordinator-dismiss"),
    path("evidence/", views.list_evidence, name="coordinator-evidence"),
    path(
        "evidence/<uuid:evidence_id>/strike/",
        views.strike,
        {"struck": True},
        name="coordinator-strike",
    ),
    path(
        "evidence/<uuid:evidence_id>/restore/",
        views.strike,
        {"struck": False},
        name="coordinator-restore",
    ),
    path("pairs/", views.pairs, name="coordinator-pairs"),
    path("score/", views.score_recommendation, name="coordinator-score"),
    path("review/", views.review, name="coordinator-review"),
]

urlpatterns = [path("profile/", include(_PAGES))]
