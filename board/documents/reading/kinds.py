"""Checks that a file's content is of the kind that its name says."""

import io
import zipfile
from pathlib import PurePath

from preferences.errors import Refused
from preferences.sheets.office import check_unpacked

KINDS = {
    "pdf": "a PDF",
    "docx": "a Word document",
    "pptx": "a PowerPoint deck",
    "xlsx": "an Excel workbook",
    "csv": "a CSV file",
    "md": "Markdown",
    "txt": "plain text",
}
EXTENSIONS = {kind: kind for kind in KINDS} | {"markdown": "md", "tsv": "csv", "text": "txt"}
TEXTS = ("csv", "md", "txt")
_OLDER = {"doc": "docx", "odt": "docx", "rtf": "docx", "pages": "docx", "ppt": "pptx"}
_OLDER |= {"odp": "pptx", "key": "pptx", "xls": "xlsx", "ods": "xlsx", "numbers": "xlsx"}
_FOLDERS = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx"}
_OTHERS = {
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"II*\x00": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "an RTF document",
}
_ACCEPTED = "The board reads PDF, DOCX, PPTX, XLSX, CSV, Markdown and text."


def kind_named(name: str) -> str:
    extension = PurePath(name).suffix.removeprefix(".").lower()
    if extension in _OLDER:
        raise Refused(f"A .{extension} file cannot be read. Save it as .{_OLDER[extension]}.")
    if extension not in EXTENSIONS:
        what = f"A .{extension} file" if extension else "A file with no extension"
        raise Refused(f"{what} cannot be read. {_ACCEPTED}")
    return EXTENSIONS[extension]


def check_content(data: bytes, kind: str) -> None:
    found = _kind_held(data, kind)
    if found is None and kind not in TEXTS:
        raise Refused(
            f"It is named as {KINDS[kind]} but is not one. It may be damaged, or wrongly named."
        )
    if found in KINDS and found != kind:
        raise Refused(f"It is named as {KINDS[kind]} but is {KINDS[found]}. Rename it to .{found}.")
    if found not in (None, kind):
        raise Refused(f"It is named as {KINDS[kind]} but is {found}. {_ACCEPTED}")


def _kind_held(data: bytes, named: str) -> str | None:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refused("It is encrypted. Save a copy without the password, and add that.")
        raise Refused("It is in an old Office format. Save it as .docx, .pptx or .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        return _kind_zipped(data)
    if data.startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    return next((what for start, what in _OTHERS.items() if data.startswith(start)), None)


def _kind_zipped(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(archive)
        parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise Refused("It is encrypted. Save a copy without the password, and add that.")
    for folder, kind in _FOLDERS.items():
        if any(part.filename.startswith(folder) for part in parts):
            return kind
    return "a ZIP archive"
