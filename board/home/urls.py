from django.urls import path

from board.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("ask/", views.ask, name="ask"),
    path("members/scorecard/", views.scores, name="scorecard"),
    path("reminders/", views.set_reminder_address, name="reminders"),
]
