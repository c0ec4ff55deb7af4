from django.urls import path

from board.ventures import views

urlpatterns = [
    path("", views.index, name="ventures"),
    path("<uuid:venture_id>/", views.venture, name="venture"),
]
