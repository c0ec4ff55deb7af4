"""What every kind of file is read into."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MOST_BYTES = 25 * 1024 * 1024
MOST_UNPACKED = 250 * 1024 * 1024
MOST_PAGES = 1000
MOST_CHARACTERS = 10_000_000
PASSAGE_LENGTH = 900


@dataclass(frozen=True)
class Reading:
    #: Each is a place, such as "page 3", and its text.
    passages: list[tuple[str, str]]
    extent: str
    warning: str = ""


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
            yield from textwrap.wrap(line, PASSAGE_LENGTH, break_on_hyphens=False)
