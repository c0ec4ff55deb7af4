from django.urls import include, path

urlpatterns = [
    path("", include("board.home.urls")),
    path("", include("board.documents.urls")),
    path("", include("board.proposals.urls")),
    path("sessions/", include("board.sessions.urls")),
    path("sessions/<uuid:session_id>/", include("board.session_page.urls")),
    path("members/", include("board.members.urls")),
    path("model/", include("board.model_settings.urls")),
    path("sample/", include("board.sample.urls")),
]
