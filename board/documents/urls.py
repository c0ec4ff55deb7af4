from django.urls import path

from board.documents import views

urlpatterns = [
    path("ventures/<uuid:venture_id>/pack/", views.board_pack, name="board-pack"),
    path("documents/<uuid:document_id>/", views.document, name="document"),
    path("documents/<uuid:document_id>/file/", views.download, name="document-file"),
    path("documents/<uuid:document_id>/read/", views.read_again, name="document-read"),
    path("documents/<uuid:document_id>/remove/", views.remove, name="document-remove"),
]
