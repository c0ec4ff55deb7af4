"""Adding documents to a venture's board pack, and removing them."""

import hashlib
from functools import partial
from pathlib import PureWindowsPath
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.db.models import Count, Sum

from board import access
from board.documents import index
from board.documents.reading.document import Prepared, prepare
from board.documents.reading.kinds import kind_named
from board.documents.reading.parts import MOST_BYTES
from board.llm.tokens import estimate_tokens
from board.models.documents import Document, IndexEntry, Passage, Wording
from preferences.accounts.access import venture_for
from preferences.base.capped import run_capped
from preferences.base.text import required_line
from preferences.errors import BoardroomError, Conflict, Forbidden, Missing, Refused, TooLarge
from preferences.models import Actor, Venture

MOST_DOCUMENTS = 100
MOST_PACK_CHARACTERS = 20_000_000


def add_upload(
    *, venture: Venture, upload: "UploadedFile[bytes]", by: Actor, encoding: str = ""
) -> Document:
    data = upload.read(MOST_BYTES + 1)
    return add_document(
        venture=venture, name=upload.name or "", data=data, by=by, encoding=encoding
    )


def add_document(
    *, venture: Venture, name: str, data: bytes, by: Actor, encoding: str = ""
) -> Document:
    """Read a file and keep it. A refusal starts with the file's name, and stores nothing."""
    venture = venture_for(by.writer(), venture.pk)
    name = required_line(PureWindowsPath(name).name, what="A file's name", most=200)
    document = Document(
        venture=venture,
        name=name,
        size=len(data),
        sha256=hashlib.sha256(data).hexdigest(),
        characters=0,
        uploaded_by=by.user,
    )
    try:
        document.kind = kind_named(name)
        _check_room(document)
        _store(document, _prepared(data, document.kind, encoding), data)
    except BoardroomError as error:
        raise type(error)(f"“{name}” was not added. {error}") from None
    return document


def read_again(*, document_id: UUID, encoding: str = "", by: Actor) -> Document:
    """Read the stored file anew: in another encoding, or because an older release misread it."""
    document = access.document_for(by.writer(), document_id)
    if not access.may_remove(by.user, document):
        raise Forbidden("Only the chairman, or whoever added a document, can have it read again.")
    prepared = _prepared(original(document), document.kind, encoding)
    _save(document, prepared, again=True)
    return document


def original(document: Document) -> bytes:
    try:
        with document.file.open("rb") as file:
            return bytes(file.read())
    except FileNotFoundError:
        raise Missing(f"The file of “{document}” is no longer in the uploads folder.") from None


@transaction.atomic
def remove_document(*, document_id: UUID, by: Actor) -> Document:
    """Excerpts that were copied into a proposal or a session stay there."""
    document = access.document_for(by.writer(), document_id)
    if not access.may_remove(by.user, document):
        raise Forbidden("Only the chairman, or whoever added a document, can remove it.")
    transaction.on_commit(partial(document.file.storage.delete, document.file.name or ""))
    document.delete()
    return document


def _check_room(document: Document) -> None:
    others = Document.objects.filter(venture=document.venture).exclude(pk=document.pk)
    if document.venture.archived_at:
        raise Conflict(f"{document.venture} is archived.")
    if twin := others.filter(sha256=document.sha256).first():
        raise Conflict(f"It is already in the board pack, as “{twin}”.")
    if others.filter(name=document.name).exists():
        raise Conflict("Another document has that name. Remove that one, or rename this.")
    held = others.aggregate(count=Count("pk"), characters=Sum("characters", default=0))
    if held["count"] >= MOST_DOCUMENTS:
        raise TooLarge(f"A board pack can hold at most {MOST_DOCUMENTS} documents.")
    if held["characters"] + document.characters > MOST_PACK_CHARACTERS:
        raise TooLarge(f"A board pack can hold at most {MOST_PACK_CHARACTERS:,} characters.")


def _prepared(data: bytes, kind: str, encoding: str) -> Prepared:
    if len(data) > MOST_BYTES:
        raise TooLarge("An upload can be at most 25 MB.")
    if not data:
        raise Refused("It is empty.")
    if not connection.in_atomic_block:
        connection.close()  # Reading can take a minute, and others need the pool.
    return run_capped(prepare, data, kind, encoding)


def _store(document: Document, prepared: Prepared, data: bytes) -> None:
    # The file is not part of the transaction, so it is deleted by hand, even if half written.
    path = document.file.field.generate_filename(document, str(document.pk))
    try:
        document.file.save(str(document.pk), ContentFile(data), save=False)
        _save(document, prepared)
    except BaseException:
        document.file.storage.delete(path)
        raise


def _save(document: Document, prepared: Prepared, *, again: bool = False) -> None:
    reading = prepared.reading
    indexed = prepared.indexed
    passages = [
        Passage(
            document=document, number=at + 1, place=place, text=text, offset=indexed.offsets[at]
        )
        for at, (place, text) in enumerate(reading.passages)
    ]
    entries = [IndexEntry(**fields) for fields in index.entries_for(document.pk, indexed)]
    document.extent = reading.extent
    document.warning = reading.warning
    document.characters = sum(len(passage.text) for passage in passages)
    document.tokens = estimate_tokens(
        f"## {document.name}\n" + "".join(f"[{p.place}] {p.text}\n" for p in passages)
    )
    with transaction.atomic():
        document.venture.chairman.lock()
        if again and not Document.objects.filter(pk=document.pk).exists():
            raise Missing(f"“{document}” was removed while it was being read.")
        _check_room(document)
        document.save()
        for model in (Passage, IndexEntry, Wording):
            model.objects.filter(document=document).delete()
        Passage.objects.bulk_create(passages, batch_size=2000)
        IndexEntry.objects.bulk_create(entries, batch_size=500)
        Wording.objects.create(
            document=document, folded=indexed.wording, passage_lengths=indexed.lengths
        )
