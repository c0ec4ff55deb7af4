from django.urls import path

from board.sample import views

urlpatterns = [
    path("enter/", views.enter, name="sample-enter"),
    path("leave/", views.leave, name="sample-leave"),
    path("remove/", views.remove, name="sample-remove"),
]
