"""What every kind of file is read into."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from preferences.base.amounts import plain
from preferences.errors import Refused, TooLarge
from preferences.gate import json_ready

MOST_BYTES = 25 * 1024 * 1024
MOST_ROWS = 50_000
MOST_COLUMNS = 1000
MOST_CELLS = 2_000_000
# As many as a spreadsheet has, for it may save the empty ones too.
_MOST_SAVED_COLUMNS = 16_384
_MOST_PROBLEMS = 200


class SheetError(Refused):
    """The file cannot be read. The text names the cause."""


class SheetProblems(SheetError):
    """Every bad row of a file, each as a sentence that names its place."""

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = list(problems[:_MOST_PROBLEMS])
        if more := len(problems) - len(self.problems):
            self.problems.append(f"And {more:,} more.")
        super().__init__(self.problems)  # As pickle will pass it again.

    def __str__(self) -> str:
        return "\n".join(self.problems)


@dataclass(frozen=True, slots=True)
class Cell:
    """`value` is text, a Decimal, a boolean or None; from JSON, also a list or a dict.

    `mark` is the `%` or currency that a workbook shows with a number, and a percentage's value is
    as shown: 15, not 0.15. `flaw` says why a cell has no value that can be trusted. `span` is how
    many columns it is merged across.
    """

    value: Any = None
    mark: str = ""
    flaw: str = ""
    span: int = field(default=1, compare=False)

    @property
    def empty(self) -> bool:
        blank = self.value is None or (isinstance(self.value, str) and not self.value.strip())
        return blank and not self.flaw

    @property
    def text(self) -> str:
        match self.value:
            case None:
                return ""
            case str():
                return self.value.strip()
            case Decimal():
                gap = "" if self.mark in ("", "%") else " "
                return f"{plain(self.value)}{gap}{self.mark}"
        return json.dumps(json_ready(self.value), ensure_ascii=False)


EMPTY = Cell()


@dataclass(frozen=True, slots=True)
class Row:
    """`number` is the one that a spreadsheet shows. `width` counts empty cells at the end."""

    number: int
    cells: tuple[Cell, ...]
    width: int = 0

    def cell(self, column: int | None) -> Cell:
        return self.cells[column] if column is not None and column < len(self.cells) else EMPTY


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows that are not empty. `separator` is set for a text file, `name` for a workbook.

    `notice` is a doubt about the whole file, such as a guessed encoding, and must be shown.
    `hides` is whether a workbook's sheet has hidden rows or columns, and `margins` is the header
    and the footer of its printed page.
    """

    name: str
    rows: Sequence[Row]
    separator: str = ""
    from_json: bool = False
    notice: str = ""
    hides: bool = False
    margins: str = ""


@dataclass
class Budget:
    """What is left for a file's sheets. A workbook can repeat one long text in every cell."""

    cells: int = MOST_CELLS
    characters: int = 2 * MOST_BYTES

    def spend(self, cells: Sequence[Cell]) -> None:
        self.cells -= len(cells)
        self.characters -= sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
        if self.cells < 0:
            raise TooLarge(f"A file can have at most {MOST_CELLS:,} cells.")
        if self.characters < 0:
            raise TooLarge("A file's cells can hold at most 50 MB of text.")


def check_width(saved: int) -> None:
    """Call it before building a row's cells."""
    if saved > _MOST_SAVED_COLUMNS:
        raise TooLarge(f"A sheet can have at most {MOST_COLUMNS:,} columns.")


def filled_rows(rows: Iterable[tuple[int, list[Cell]]], budget: Budget | None = None) -> list[Row]:
    budget = budget or Budget()
    kept: list[Row] = []
    for number, cells in rows:
        width = len(cells)
        while cells and cells[-1].empty:
            cells.pop()
        if len(cells) > MOST_COLUMNS:
            raise TooLarge(f"A sheet can have at most {MOST_COLUMNS:,} columns.")
        if cells:
            budget.spend(cells)
            kept.append(Row(number, tuple(cells), width))
        if len(kept) > MOST_ROWS + 1:  # The header is not counted.
            raise TooLarge(f"A sheet can have at most {MOST_ROWS:,} rows that are not empty.")
    return kept
