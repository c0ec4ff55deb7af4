from django.urls import path

from board.session_page import check_views, views

urlpatterns = [
    path("", views.page, name="session"),
    path("before/<int:before>/", views.earlier, name="session-earlier"),
    path("send/", views.send, name="session-send"),
    path("retry/", views.retry, name="session-retry"),
    path("stop/", views.stop, name="session-stop"),
    path("taylor/", views.taylor, name="session-taylor"),
    path("mode/", views.mode, name="session-mode"),
    path("usage/", views.usage, name="session-usage"),
    path("pin/<int:number>/", views.pin, name="session-pin"),
    path("checks/<uuid:check_id>/", check_views.change, name="session-check"),
    path("checks/<uuid:check_id>/form/", check_views.form, name="session-check-form"),
    path("checks/<uuid:check_id>/baseline/", check_views.baseline, name="session-check-baseline"),
    path("checks/<uuid:check_id>/option/", check_views.option, name="session-check-option"),
    path("positions/<str:speaker>/", views.positions, name="session-positions"),
]
