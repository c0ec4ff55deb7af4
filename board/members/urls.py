from django.urls import path

from board.members import views

urlpatterns = [
    path("", views.index, name="members"),
    path("new/", views.write, name="member-new"),
    path("<uuid:member_id>/", views.write, name="member"),
    path("<uuid:member_id>/remove/", views.remove, name="member-remove"),
    path("memory/", views.notes, name="notes"),
    path("memory/<uuid:note_id>/", views.change_note, name="note"),
]
