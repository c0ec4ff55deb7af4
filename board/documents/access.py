"""A board pack is for the venture's people: its chairman and the teammates invited to it."""

from uuid import UUID

from board.models.documents import Document
from preferences.accounts.access import ventures_of
from preferences.errors import Missing
from preferences.models import User


def document_for(user: User, document_id: UUID) -> Document:
    found = Document.objects.filter(venture__in=ventures_of(user), pk=document_id)
    document = found.select_related("venture__chairman", "uploaded_by").first()
    if document is None:
        raise Missing("There is no such document. It may have been removed from the board pack.")
    return document


def may_remove(user: User, document: Document) -> bool:
    return user.pk in (document.uploaded_by_id, document.venture.chairman.user_id)
