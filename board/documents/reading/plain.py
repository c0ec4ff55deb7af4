import re

from board.documents.reading.parts import Reading, counted, passages_at
from preferences.errors import Refused
from preferences.sheets import SheetError, decode_text

_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*){0,19}", re.MULTILINE)


def read(data: bytes) -> Reading:
    """A place is the line on which a paragraph starts."""
    try:
        text = re.sub(r"\r+\n|\r", "\n", decode_text(data))
    except SheetError:
        raise Refused("It is not text in any known encoding. Save it as UTF-8.") from None
    passages: list[tuple[str, str]] = []
    line = 1
    seen = 0
    for paragraph in _PARAGRAPH.finditer(text):
        line += text.count("\n", seen, paragraph.start())
        seen = paragraph.start()
        passages.extend(passages_at(f"line {line}", paragraph[0]))
    return Reading(passages, counted(text.rstrip().count("\n") + 1, "line"))
