from django.urls import include, path

from board.members import notes_views
from board.members import views as members
from board.model_settings import views as model
from board.session_page import views as live
from board.sessions import views as library

session = [
    path("", live.page, name="session"),
    path("before/<int:before>/", live.earlier, name="session-earlier"),
    path("send/", live.send, name="session-send"),
    path("retry/", live.retry, name="session-retry"),
    path("stop/", live.stop, name="session-stop"),
    path("taylor/", live.taylor, name="session-taylor"),
    path("mode/", live.mode, name="session-mode"),
    path("pin/<int:number>/", live.pin, name="session-pin"),
    path("positions/<str:speaker>/", live.positions, name="session-positions"),
    path("board/", members.seats, name="session-seats"),
    path("rename/", library.rename, name="session-rename"),
    path("archive/", library.archive, name="session-archive"),
    path("delete/", library.delete, name="session-delete"),
    path("export.md", library.export, {"extension": "md"}, name="session-markdown"),
    path("export.json", library.export, {"extension": "json"}, name="session-json"),
]

urlpatterns = [
    path("", include("board.home.urls")),
    path("", include("board.documents.urls")),
    path("", include("board.proposals.urls")),
    path("sessions/", library.index, name="sessions"),
    path("sessions/new/", library.start, name="session-start"),
    path("sessions/<uuid:session_id>/", include(session)),
    path("members/", members.index, name="members"),
    path("members/new/", members.write, name="member-new"),
    path("members/<uuid:member_id>/", members.write, name="member"),
    path("members/<uuid:member_id>/remove/", members.remove, name="member-remove"),
    path("members/memory/", notes_views.index, name="notes"),
    path("members/memory/<uuid:note_id>/", notes_views.change, name="note"),
    path("model/", model.page, name="model"),
    path("model/trial/", model.trial, name="model-trial"),
    path("model/status/", model.status, name="model-status"),
]
