"""All that is done to an upload in the capped child: checking, reading and indexing it."""

from dataclasses import dataclass
from importlib import import_module

from board.documents.reading.kinds import KINDS, check_content
from board.documents.reading.parts import MOST_CHARACTERS, Reading
from board.documents.terms import Indexed, index_passages
from preferences.base.text import clean_line, clean_text
from preferences.errors import BoardroomError, Refused, TooLarge

MOST_PASSAGES = 100_000
# Imported when needed, since each library takes a moment to load.
_READERS = {"pdf": "pdf", "docx": "word", "pptx": "slides", "xlsx": "tables", "csv": "tables"}


@dataclass(frozen=True)
class Prepared:
    reading: Reading
    indexed: Indexed


def prepare(data: bytes, kind: str, encoding: str = "") -> Prepared:
    try:
        reading = read(data, kind, encoding)
    except (BoardroomError, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - no reader has an exception of its own for a damaged file
        raise Refused(
            f"It is damaged, and cannot be read as {KINDS[kind]}. Save or export it again."
        ) from None
    return Prepared(reading, index_passages([text for _, text in reading.passages]))


def read(data: bytes, kind: str, encoding: str = "") -> Reading:
    check_content(data, kind)
    reader = import_module(f"board.documents.reading.{_READERS.get(kind, 'plain')}")
    found: Reading = reader.read(data, encoding)
    cleaned = (
        (clean_line(place)[:120], clean_text(text).strip()) for place, text in found.passages
    )
    passages = [(place, text) for place, text in cleaned if text]
    warning = clean_line(found.warning)
    if not passages:
        scan = "If it is a scan, run text recognition (OCR) on it first."
        raise Refused(f"It holds no text. {scan} {warning}".strip())
    if len(passages) > MOST_PASSAGES or sum(len(text) for _, text in passages) > MOST_CHARACTERS:
        raise TooLarge(
            f"A document can hold at most {MOST_CHARACTERS:,} characters, "
            f"in {MOST_PASSAGES:,} rows or paragraphs."
        )
    return Reading(passages, found.extent[:40], warning)
