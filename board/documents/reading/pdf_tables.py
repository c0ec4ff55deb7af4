"""Finds the empty cells of a PDF's tables. Without them, later cells slip into the wrong column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_FEWEST_COLUMNS = 3


class Span(NamedTuple):
    """A word, or the words of one cell. `at` is where it starts in the page's text."""

    at: int
    left: float
    right: float
    height: float


def bars_for(lines: Iterable[Sequence[Span]]) -> Iterator[tuple[int, str]]:
    """What to put before each cell of a table that has an empty one. A line is given as words."""
    for is_table, run in groupby(map(_cells, lines), key=lambda cells: len(cells) > 1):
        rows = list(run)
        # The last full row, since a heading is often aligned otherwise than its figures.
        columns = max(reversed(rows), key=len)
        if not is_table or len(columns) < _FEWEST_COLUMNS:
            continue
        placed = [(row, places) for row in rows if (places := _places(row, columns))]
        if all(places[-1] == len(row) - 1 for row, places in placed):
            continue
        for row, places in placed:
            for cell, place, before in zip(row, places, [0, *places], strict=False):
                yield cell.at, "| " * (place - before)


def _cells(words: Sequence[Span]) -> list[Span]:
    cells: list[Span] = []
    for word in words:
        if cells and word.left - cells[-1].right < word.height * 0.8:
            cells[-1] = cells[-1]._replace(right=word.right)
        else:
            cells.append(word)
    return cells


def _places(row: Sequence[Span], columns: Sequence[Span]) -> list[int] | None:
    """The column of each cell. None unless each stands in just one, and has it to itself."""
    if len(row) == len(columns):
        return list(range(len(row)))
    places: list[int] = []
    place = 0
    for cell in row:
        while place < len(columns) and columns[place].right <= cell.left:
            place += 1
        reached = [column for column in columns[place : place + 2] if column.left < cell.right]
        if len(reached) != 1 or place in places[-1:]:
            return None
        places.append(place)
    return places
