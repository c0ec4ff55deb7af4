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
from board.documents.folding import ends_mid_word, fold
from board.documents.reading.kinds import kind_named
from board.documents.reading.parent import read_file
from board.documents.reading.parts import MOST_BYTES, Reading
from board.llm.tokens import estimate_tokens
from board.models.documents import Document, IndexEntry, Passage, Wording
from preferences.accounts.access import venture_for
from preferences.base.text import required_line
from preferences.errors import BoardroomError, Conflict, Forbidden, TooLarge
from preferences.models import Actor, Venture

MOST_DOCUMENTS = 100
MOST_PACK_CHARACTERS = 20_000_000


def add_upload(*, venture: Venture, upload: "UploadedFile[bytes]", by: Actor) -> Document:
    data = upload.read(MOST_BYTES + 1)
    return add_document(venture=venture, name=upload.name or "", data=data, by=by)


def add_document(*, venture: Venture, name: str, data: bytes, by: Actor) -> Document:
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
        if not connection.in_atomic_block:
            connection.close()  # Reading can take a minute, and others need the pool.
        _store(document, read_file(data, document.kind), data)
    except BoardroomError as error:
        raise type(error)(f"“{name}” was not added. {error}") from None
    return document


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
    others = Document.objects.filter(venture=document.venture)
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


def _store(document: Document, reading: Reading, data: bytes) -> None:
    passages: list[Passage] = []
    wording = []
    words = []
    offset = 0
    for number, (place, text) in enumerate(reading.passages, 1):
        folded = fold(text)
        words.append(folded.split())
        # A word that a hyphen splits over two passages is one word in the wording.
        runs_on = bool(passages) and ends_mid_word(passages[-1].text)
        wording.append(folded.lstrip() if runs_on else folded)
        passages.append(
            Passage(document=document, number=number, place=place, text=text, offset=offset)
        )
        offset += len(wording[-1])
    entries = index.entries_for(document, words)
    document.extent = reading.extent
    document.warning = reading.warning
    document.characters = sum(len(passage.text) for passage in passages)
    document.tokens = estimate_tokens(
        f"## {document.name}\n" + "".join(f"[{p.place}] {p.text}\n" for p in passages)
    )
    document.file.save(str(document.pk), ContentFile(data), save=False)
    # The file is not part of the transaction, so it is deleted by hand if that fails.
    try:
        with transaction.atomic():
            document.venture.chairman.lock()
            _check_room(document)
            document.save()
            Passage.objects.bulk_create(passages, batch_size=2000)
            IndexEntry.objects.bulk_create(entries, batch_size=2000)
            Wording.objects.create(
                document=document,
                folded="".join(wording) + " ",
                passage_lengths=[len(passage_words) for passage_words in words],
            )
    except BaseException:
        document.file.delete(save=False)
        raise
