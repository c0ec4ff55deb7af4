"""pypdf opens the file and has its form fields. PDFium has the text, and where each letter is."""

import io
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdf import PasswordType, PdfReader

from board.documents.reading.parts import MOST_PAGES, LeftOut, Reading, counted, passages_at
from board.documents.reading.pdf_page import Box, PageText
from preferences.errors import Refused, TooLarge

# A scan often carries a little real text: a page number, or the scanner's stamp.
_FEWEST_ON_A_SCAN = 40
_HIDDEN = 2 | 32  # The flags Hidden and NoView.
_PUSH_BUTTON = 1 << 16
_UNREAD = {"/Text": "comment", "/FileAttachment": "attached file", "/Ink": "ink drawing"}
_UNREAD |= {"/Stamp": "stamp", "/Caret": "comment"}


def read(data: bytes, encoding: str) -> Reading:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise Refused("It is encrypted. Save a copy without the password, and add that.")
    if (count := len(reader.pages)) > MOST_PAGES:
        raise TooLarge(f"A document can have at most {MOST_PAGES:,} pages; this has {count:,}.")
    drawn = pypdfium2.PdfDocument(data)
    passages: list[tuple[str, str]] = []
    left_out = LeftOut()
    scans = []
    read_any = False
    for number, page in enumerate(reader.pages, 1):
        left_out.place = f"page {number}"
        letters = PageText(drawn[number - 1])
        for annotation in _entry(page, "/Annots") or ():
            _annotate(letters, annotation.get_object(), left_out)
        text = letters.text(left_out)
        if len(text) < _FEWEST_ON_A_SCAN and letters.pictures:
            scans.append(number)
        else:
            read_any = read_any or bool(text)
            left_out.add("picture", letters.pictures)
        passages.extend(passages_at(left_out.place, text))
        letters.close()
    if scans and not read_any:
        raise Refused(
            "It is a scan: its pages are pictures, with no text to read. "
            "Run text recognition (OCR) on it, or add the original."
        )
    left_out.place = ""
    left_out.add("XFA form", bool(reader.xfa))
    left_out.add("attached file", len(reader.attachments))
    warning = left_out.warning
    if scans:
        listed = ", ".join(map(str, scans[:12])) + "…" * (len(scans) > 12)
        warning += f" Pages that are pictures, which the board cannot read: {listed}."
    return Reading(passages, counted(count, "page"), warning.strip())


def _entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, dict) and key in holder else None


def _inherited(field: Any, key: str) -> Any:
    for _ in range(20):
        if (value := _entry(field, key)) is not None:
            return value
        field = _entry(field, "/Parent")
    return None


def _annotate(letters: PageText, annotation: Any, left_out: LeftOut) -> None:
    if not _entry(annotation, "/Rect") or (_entry(annotation, "/F") or 0) & _HIDDEN:
        return
    kind = _entry(annotation, "/Subtype")
    box = Box.around(annotation["/Rect"])
    if kind == "/Widget" and (value := _field_value(annotation)):
        name = _inherited(annotation, "/TU") or _inherited(annotation, "/T") or "Field"
        letters.insert(value, box, label=f"{name}: ")
    elif kind == "/FreeText":
        letters.insert(str(_entry(annotation, "/Contents") or ""), box)
    elif kind == "/StrikeOut":
        for line in _lines(_entry(annotation, "/QuadPoints") or annotation["/Rect"]):
            letters.strike(line)
    elif kind in _UNREAD or (kind == "/Highlight" and _entry(annotation, "/Contents")):
        left_out.add(_UNREAD.get(kind, "comment"))


def _lines(corners: Any) -> Iterator[Box]:
    return (Box.around(corners[start : start + 8]) for start in range(0, len(corners), 8))


def _field_value(field: Any) -> str:
    value = _inherited(field, "/V")
    kind = _inherited(field, "/FT")
    if kind == "/Btn":
        if (_inherited(field, "/Ff") or 0) & _PUSH_BUTTON:
            return ""
        return "☐" if (_entry(field, "/AS") or value) in (None, "/Off") else "☒"
    if kind == "/Sig":
        return "(signed)" if value else ""
    # A list's entry may be a pair of what is stored and what is shown.
    options = (option.get_object() for option in _inherited(field, "/Opt") or ())
    shown = {str(pair[0]): str(pair[-1]) for pair in options if isinstance(pair, list) and pair}
    values = value if isinstance(value, list) else [value]
    return ", ".join(shown.get(item, item) for item in values if isinstance(item, str))
