from django.urls import path

from board.home import views

urlpatterns = [path("", views.home, name="home")]
