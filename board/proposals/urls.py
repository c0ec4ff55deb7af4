from django.urls import include, path

from board.proposals import views
from board.proposals.minutes.views import download_minutes, minutes_page

proposal = [
    path("", views.show, name="proposal"),
    path("edit/", views.edit, name="proposal-edit"),
    path("delete/", views.delete, name="proposal-delete"),
    path("options/<uuid:option_id>/figure/", views.figure, name="proposal-figure"),
    path("options/<uuid:option_id>/confirm/", views.confirm, name="proposal-confirm"),
    path("options/<uuid:option_id>/remedy/", views.remedy, name="proposal-remedy"),
    path("vote/", views.vote, name="proposal-vote"),
    path("vote/stop/", views.stop_vote, name="proposal-stop-vote"),
    path("excerpts/remove/", views.remove_excerpt, name="proposal-remove-excerpt"),
    path("submit/", views.submit, name="proposal-submit"),
    path("comment/", views.comment, name="proposal-comment"),
    path("withdraw/", views.withdraw, name="proposal-withdraw"),
    path("return/", views.send_back, name="proposal-return"),
]

minutes = [
    path("minutes/", minutes_page, name="minutes"),
    path("minutes.pdf", download_minutes, {"extension": "pdf"}, name="minutes-pdf"),
    path("minutes.md", download_minutes, {"extension": "md"}, name="minutes-markdown"),
]

urlpatterns = [
    path("proposals/", views.index, name="proposals"),
    path("proposals/new/", views.new, name="proposal-new"),
    path("proposals/<uuid:proposal_id>/", include(proposal)),
    path("sessions/<uuid:session_id>/proposal/", views.panel, name="session-proposal"),
    path("sessions/<uuid:session_id>/draft/", views.draft, name="session-draft"),
    path("decisions/<uuid:decision_id>/", include(minutes)),
]
