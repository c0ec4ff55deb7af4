from django.urls import path

from board.model_settings import views

urlpatterns = [
    path("", views.page, name="model"),
    path("trial/", views.trial, name="model-trial"),
    path("status/", views.status, name="model-status"),
]
