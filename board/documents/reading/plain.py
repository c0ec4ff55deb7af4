from itertools import groupby

from board.documents.reading.parts import MOST_CHARACTERS, Reading, counted, passages_at
from preferences.errors import TooLarge
from preferences.sheets import decode

_MOST_LINES = 20


def read(data: bytes, encoding: str) -> Reading:
    """A place is the line on which a paragraph starts."""
    decoded = decode(data, encoding)
    text = decoded.text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if len(text) - text.count(" ") - text.count("\n") > MOST_CHARACTERS:
        raise TooLarge(f"A document can hold at most {MOST_CHARACTERS:,} characters.")
    lines = text.rstrip().split("\n")
    passages: list[tuple[str, str]] = []
    for filled, run in groupby(enumerate(lines, 1), key=lambda line: bool(line[1].strip())):
        paragraph = list(run) if filled else []
        for start in range(0, len(paragraph), _MOST_LINES):
            numbers, texts = zip(*paragraph[start : start + _MOST_LINES], strict=True)
            passages.extend(passages_at(f"line {numbers[0]}", "\n".join(texts)))
    return Reading(passages, counted(len(lines), "line"), decoded.notice)
