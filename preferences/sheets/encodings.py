import codecs
import re

from charset_normalizer import from_bytes

from preferences.sheets.cells import SheetError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHERS = ["cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5", "mac_roman"]
# Western text has its accented letters one or two at a time, and no stray symbols inside words.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}|[a-z][ŽŠŒŸ†‡ˆ‰‹›ƒ³¹¿][a-z ,;]")
# Excel's "CSV (Macintosh)" has its accented letters where Windows has capitals and symbols.
_MAC_LETTER = re.compile(rb"[a-z][\x87-\x90]|[A-Za-z][\x87-\x90\x9f][a-z]")
_NOT_MAC = re.compile(rb"[^\x00-\x9f\xa3\xa7\xca\xd0-\xd5\xdb]|[\x80-\xff]{4}")


def decode_text(data: bytes) -> str:
    """UTF-8, 16 or 32, else a Western code page, else the likeliest of the others."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:400]
    if encoding is None and head.count(0) > len(head) / 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise SheetError(
                f"The file starts as {encoding.upper()} text but is broken at byte {error.start:,}."
            ) from None
        text = _legacy(data)
    text = text.removeprefix("\ufeff").rstrip("\x00\x1a")
    if "\x00" in text:
        raise SheetError("The file is not text. Save it as CSV, XLSX or JSON.")
    return text


def _legacy(data: bytes) -> str:
    if _MAC_LETTER.search(data) and not _NOT_MAC.search(data):
        return data.decode("mac_roman")
    western = data.decode("cp1252", errors="replace")
    if "\ufffd" not in western and not _NOT_WESTERN.search(western):
        return western
    guess = from_bytes(data, cp_isolation=["cp1252", *_OTHERS]).best()
    if guess is None:
        raise SheetError("The file's encoding cannot be told. Save it as CSV UTF-8, or as XLSX.")
    return str(guess)
