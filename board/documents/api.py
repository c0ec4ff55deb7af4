from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, File, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from board import access
from board.documents import pack, views
from board.documents.passages import Excerpt, matching_passages
from board.models.documents import Document, Passage
from preferences.accounts.access import actor_of, person, venture_for, venture_to_read
from preferences.base.schemas import Pages, Success, sends

router = Router(tags=["documents"])


class DocumentOut(Schema):
    id: UUID
    venture_id: UUID
    name: str
    kind: str
    size: int
    sha256: str
    extent: str
    warning: str
    uploader: str = Field(alias="uploaded_by.username")
    created_at: datetime


class PassageOut(Schema):
    document_id: UUID
    number: int
    place: str
    text: str


class MatchOut(PassageOut):
    document: str
    link: str


@router.post("/ventures/{venture_id}/documents", response={201: DocumentOut})
def add_document(
    request: HttpRequest, venture_id: UUID, file: File[UploadedFile], encoding: str = ""
) -> Status[Document]:
    venture = venture_for(person(request), venture_id)
    added = pack.add_upload(venture=venture, upload=file, by=actor_of(request), encoding=encoding)
    return Status(201, added)


@router.get("/ventures/{venture_id}/documents", response=list[DocumentOut])
@paginate(Pages)
def list_documents(request: HttpRequest, venture_id: UUID) -> QuerySet[Document]:
    venture = venture_to_read(person(request), venture_id)
    return Document.objects.filter(venture=venture).select_related("uploaded_by")


@router.get("/ventures/{venture_id}/passages", response=list[MatchOut])
@paginate(Pages)
def search_passages(request: HttpRequest, venture_id: UUID, q: str) -> list[Excerpt]:
    return matching_passages(venture_to_read(person(request), venture_id), q, tokens=20_000)


@router.get("/documents/{document_id}", response=DocumentOut)
def get_document(request: HttpRequest, document_id: UUID) -> Document:
    return access.document_for(person(request), document_id)


@router.get("/documents/{document_id}/passages", response=list[PassageOut])
@paginate(Pages)
def list_passages(request: HttpRequest, document_id: UUID) -> QuerySet[Passage]:
    return access.document_for(person(request), document_id).passages.all()


@router.get("/documents/{document_id}/file", openapi_extra=sends("application/octet-stream"))
def download_document(request: HttpRequest, document_id: UUID) -> HttpResponse:
    return views.download(request, document_id)


@router.post("/documents/{document_id}/reading", response=DocumentOut)
def read_document_again(request: HttpRequest, document_id: UUID, encoding: str = "") -> Document:
    return pack.read_again(document_id=document_id, encoding=encoding, by=actor_of(request))


@router.delete("/documents/{document_id}", response=Success)
def remove_document(request: HttpRequest, document_id: UUID) -> Success:
    pack.remove_document(document_id=document_id, by=actor_of(request))
    return Success()
