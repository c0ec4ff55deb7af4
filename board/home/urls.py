from django.urls import path

from board.home import views
from board.sample import views as sample

urlpatterns = [
    path("", views.home, name="home"),
    path("members/scorecard/", views.scores, name="scorecard"),
    path("reminders/", views.set_reminder_address, name="reminders"),
    path("sample/enter/", sample.enter, name="sample-enter"),
    path("sample/leave/", sample.leave, name="sample-leave"),
    path("sample/remove/", sample.remove, name="sample-remove"),
]
