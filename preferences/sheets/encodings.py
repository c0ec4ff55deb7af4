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
_LINE_END = re.compile(rb"\r\n?|\n")
_WESTERN = {
    b"\r\n": ("cp1252", "cp850", "mac_roman"),
    b"\r": ("mac_roman", "cp1252", "cp850"),
    b"\n": ("cp1252", "mac_roman", "cp850"),
}
_OTHERS = ["cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "big5", "mac_roman"]
# Western text has its accented letters one or two at a time, and no stray symbols inside words.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}|[a-z][ŽŠŒŸ†‡ˆ‰‹›ƒ³¹¿][a-z ,;]")
# Another Western code page's letters turn into signs or capitals inside words, or into rare signs.
_GARBLED = re.compile(
    r"[^\W\d_][^\w\x00-\x7f\xa0\xad’‘´–—…][^\W\d_]|[a-z][À-ÖØ-ÞŠŒŽŸ„¤¢]"
    r"|[A-Z][À-ÖØ-ÞŠŒŽŸ][a-z]|[0-9] ?Ä(?![a-z])|[Äœú][0-9]"
    r"|[\ufffd‚ƒ†‡ˆ‰˜¨¯¸˘-˝∂-≥\u2500-\u25ff]"
)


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
    # Excel's three kinds of CSV can all look sound. Then only the line ends hint at which it is.
    ending = _LINE_END.search(data)
    for name in _WESTERN[ending[0] if ending else b"\n"]:
        text = data.decode(name, errors="replace")
        if not (_GARBLED.search(text) or _NOT_WESTERN.search(text)):
            return text
    windows = data.decode("cp1252", errors="replace")
    if "\ufffd" not in windows and not _NOT_WESTERN.search(windows):
        return windows
    guess = from_bytes(data, cp_isolation=["cp1252", *_OTHERS]).best()
    if guess is None:
        raise SheetError("The file's encoding cannot be told. Save it as CSV UTF-8, or as XLSX.")
    return str(guess)
