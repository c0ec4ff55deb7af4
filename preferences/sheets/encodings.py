"""Turning bytes into text."""

import codecs
import re
from dataclasses import dataclass

from preferences.base.text import clean_line
from preferences.sheets.cells import SheetError

#: What a page offers, and all that is ever guessed. Each is by Python's own name for it.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp850": "Western European (MS-DOS 850)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp866": "Cyrillic (MS-DOS 866)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Simplified Chinese (GB 18030, GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949, EUC-KR)",
}
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_UNICODE += ["utf-32", "utf-32-le", "utf-32-be"]
# Python has codecs that are no file's encoding, and some of them take quadratic time.
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_TEXT = "The file is not text. Save it as UTF-8."


@dataclass(frozen=True)
class Decoded:
    """`encoding` and `notice` are empty for Unicode, where nothing was in doubt."""

    text: str
    encoding: str = ""
    notice: str = ""


def decode(data: bytes, encoding: str = "") -> Decoded:
    """Read `data` in the named encoding, or else in the one that it seems to have."""
    name = _named(encoding) if encoding else _detected(data)
    label = ENCODINGS.get(name, name)
    try:
        text = data.decode(name).removeprefix("\ufeff").rstrip("\x00\x1a")
    except LookupError:
        raise _unknown(encoding) from None
    except UnicodeDecodeError as error:
        raise SheetError(
            f"The file is not text in {label}: it is broken at byte {error.start:,}. "
            "Name its encoding, or save it as UTF-8."
        ) from None
    if "\x00" in text:
        raise SheetError(_NOT_TEXT)
    first = _NOT_ASCII.search(text)
    if name in _UNICODE or first is None:
        return Decoded(text)
    start = max(text.rfind("\n", 0, first.start()) + 1, first.start() - 30)
    sample = clean_line(text[start : start + 80])
    notice = f"The file was read as {label}, which gives “{sample}”."
    if not encoding:
        notice += " That is a guess, since it is not Unicode. If it is wrong, name the encoding."
    return Decoded(text, name, notice)


def _detected(data: bytes) -> str:
    import chardet  # Its models take a moment to load, which every command would pay.

    found = chardet.detect(
        data, include_encodings=[*_UNICODE, *ENCODINGS], max_bytes=len(data) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"


def _named(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding.strip()).name
    except (LookupError, ValueError):
        raise _unknown(encoding) from None
    if name in _NOT_FOR_FILES:
        raise _unknown(encoding)
    return name


def _unknown(encoding: str) -> SheetError:
    return SheetError(
        f"“{clean_line(encoding)[:40]}” is not an encoding. Try one of {', '.join(ENCODINGS)}."
    )
