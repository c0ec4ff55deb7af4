from django.urls import path

from board.members import notes_views, views

urlpatterns = [
    path("", views.index, name="members"),
    path("new/", views.write, name="member-new"),
    path("<uuid:member_id>/", views.write, name="member"),
    path("<uuid:member_id>/remove/", views.remove, name="member-remove"),
    path("memory/", notes_views.index, name="notes"),
    path("memory/<uuid:note_id>/", notes_views.change, name="note"),
]
