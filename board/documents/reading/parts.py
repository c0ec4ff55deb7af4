"""What every kind of file is read into."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MOST_BYTES = 25 * 1024 * 1024
MOST_PAGES = 1000
MOST_CHARACTERS = 10_000_000
PASSAGE_LENGTH = 900
_PIECE = re.compile(rf".{{1,{PASSAGE_LENGTH}}}(?:[\s。]|$)|.{{1,{PASSAGE_LENGTH}}}")


@dataclass(frozen=True)
class Reading:
    #: Each is a place, such as "page 3", and its text.
    passages: list[tuple[str, str]]
    extent: str
    warning: str = ""


class LeftOut:
    """What a person sees in a file, or would not expect to be missing, and the board lacks."""

    def __init__(self) -> None:
        #: Where the reader is now, such as "slide 3".
        self.place = ""
        self._counts: Counter[str] = Counter()
        self._places: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, noun: str, count: int = 1) -> None:
        if count:
            self._counts[noun] += count
            if self.place:
                self._places[noun][self.place] = None

    @property
    def warning(self) -> str:
        named = []
        for noun, count in self._counts.items():
            places = list(self._places[noun])
            where = f" ({', '.join(places[:5])}{'…' * (len(places) > 5)})" if places else ""
            named.append(counted(count, noun) + where)
        return f"Left out: {'; '.join(named)}." if named else ""


def table_row(cells: Iterable[str]) -> str:
    """On one line, with a bar between cells. The quotation check knows a row by that bar."""
    lines = [" ".join(cell.split()) for cell in cells]
    return " | ".join(lines) if any(lines) else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def passages_at(place: str, text: str) -> Iterator[tuple[str, str]]:
    """Cut a long text between lines, or else between words."""
    held = ""
    for line in _short_lines(text.splitlines()):
        ends_a_thought = held.rstrip().endswith((".", "!", "?", "。"))
        if len(held) + len(line) > PASSAGE_LENGTH * (1 if ends_a_thought else 1.5):
            yield place, held.strip()
            held = ""
        held += f"{line}\n"
    if held.strip():
        yield place, held.strip()


def _short_lines(lines: Iterable[str]) -> Iterator[str]:
    for line in filter(None, map(str.strip, lines)):
        if len(line) <= PASSAGE_LENGTH:
            yield line
        else:
            yield from (piece.strip() for piece in _PIECE.findall(line))
