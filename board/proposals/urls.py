from django.urls import include, path

from board.proposals import page, views
from board.proposals.minutes import views as minutes_views

proposal = [
    path("", page.show, name="proposal"),
    path("edit/", views.edit, name="proposal-edit"),
    path("delete/", views.delete, name="proposal-delete"),
    path("options/<uuid:option_id>/figure/", page.figure, name="proposal-figure"),
    path("options/<uuid:option_id>/confirm/", page.confirm, name="proposal-confirm"),
    path("vote/", page.vote, name="proposal-vote"),
    path("vote/stop/", page.stop_vote, name="proposal-stop-vote"),
    path("submit/", page.submit, name="proposal-submit"),
    path("withdraw/", page.withdraw, name="proposal-withdraw"),
    path("return/", page.send_back, name="proposal-return"),
]

minutes = [
    path("minutes/", minutes_views.page, name="minutes"),
    path("minutes.pdf", minutes_views.file, {"extension": "pdf"}, name="minutes-pdf"),
    path("minutes.md", minutes_views.file, {"extension": "md"}, name="minutes-markdown"),
]

urlpatterns = [
    path("proposals/", views.index, name="proposals"),
    path("proposals/new/", views.new, name="proposal-new"),
    path("proposals/<uuid:proposal_id>/", include(proposal)),
    path("sessions/<uuid:session_id>/proposal/", views.panel, name="session-proposal"),
    path("sessions/<uuid:session_id>/draft/", views.draft, name="session-draft"),
    path("decisions/<uuid:decision_id>/", include(minutes)),
]
