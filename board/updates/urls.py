from django.urls import path

from board.updates import views

urlpatterns = [
    path("update/", views.page, name="update"),
    path("update.pdf", views.download, {"extension": "pdf"}, name="update-pdf"),
    path("update.md", views.download, {"extension": "md"}, name="update-markdown"),
    path("update/note/", views.note, name="update-note"),
]
