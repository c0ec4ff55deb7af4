import io

from pypdf import PasswordType, PdfReader

from board.documents.reading.parts import MOST_PAGES, Reading, counted, passages_at
from preferences.errors import Refused, TooLarge

# A scan often carries a little real text: a page number, or the scanner's stamp.
_FEWEST_ON_A_SCAN = 40


def read(data: bytes) -> Reading:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise Refused("It is encrypted. Save a copy without the password, and add that.")
    if (count := len(reader.pages)) > MOST_PAGES:
        raise TooLarge(f"A document can have at most {MOST_PAGES:,} pages; this has {count:,}.")
    passages: list[tuple[str, str]] = []
    pictures = []
    read_any = False
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text().strip()
        if len(text) < _FEWEST_ON_A_SCAN and len(page.images):
            pictures.append(number)
        elif text:
            read_any = True
        passages.extend(passages_at(f"page {number}", text))
    if pictures and not read_any:
        raise Refused(
            "It is a scan: its pages are pictures, with no text to read. "
            "Run text recognition (OCR) on it, or add the original."
        )
    warning = ""
    if pictures:
        listed = ", ".join(map(str, pictures[:12])) + "…" * (len(pictures) > 12)
        warning = f"Pages that are pictures, which the board cannot read: {listed}."
    return Reading(passages, counted(count, "page"), warning)
