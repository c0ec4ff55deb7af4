"""What the files of Excel, Word and PowerPoint have in common."""

import io
import zipfile
from collections.abc import Callable

from preferences.errors import TooLarge

MOST_UNPACKED = 250 * 1024 * 1024
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_FAMILIES = (b"officeDocument", b"wordprocessingml", b"spreadsheetml", b"presentationml")
_DIGITS = "0123456789+-−()"
_RAISED = str.maketrans(_DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
_LOWERED = str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")
_ORDINALS = ("st", "nd", "rd", "th", "er", "re", "ème")


def raised(text: str) -> str:
    """A superscript, written so that it cannot pass for part of the number before it."""
    mark = text.strip()
    if mark in _ORDINALS or not any(map(str.isalnum, mark)):
        return text
    if any(map(str.isalpha, mark)):
        return text.replace(mark, f"^({mark})")
    return text.translate(_RAISED)


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def check_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise TooLarge("A file can be at most 250 MB unpacked.")


def usual_package(data: bytes, change: Callable[[bytes], bytes] = bytes) -> io.BytesIO:
    """The file with its XML changed, and out of the Strict format, which no library opens."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        check_unpacked(source)
        for name in dict.fromkeys(source.namelist()):
            content = source.read(name)
            if name.endswith((".xml", ".rels")):
                for family in (*_FAMILIES, b"drawingml"):
                    content = content.replace(_STRICT + family, _USUAL + family + b"/2006")
                content = change(content)
            target.writestr(name, content)
    return file
