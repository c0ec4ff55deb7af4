from django.urls import path

from board.sessions import views

urlpatterns = [
    path("", views.index, name="sessions"),
    path("new/", views.start, name="session-start"),
    path("<uuid:session_id>/board/", views.seats, name="session-seats"),
    path("<uuid:session_id>/private/", views.private, name="session-private"),
    path("<uuid:session_id>/rename/", views.rename, name="session-rename"),
    path("<uuid:session_id>/archive/", views.archive, name="session-archive"),
    path("<uuid:session_id>/delete/", views.delete, name="session-delete"),
    path("<uuid:session_id>/export.md", views.export, {"extension": "md"}, name="session-markdown"),
    path("<uuid:session_id>/export.json", views.export, {"extension": "json"}, name="session-json"),
]
