"""What a sheet is read into, whichever way its months run."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum


class LineRole(StrEnum):
    REVENUE = "revenue"
    COST = "cost"
    CASH = "cash"
    LEFT_OUT = "left_out"


SIDES = (LineRole.REVENUE, LineRole.COST)


@dataclass(frozen=True)
class Entry:
    """One line in one month. A `problem` matters only if the line is taken."""

    place: str
    amount: Decimal | None = None
    problem: str = ""

    @property
    def empty(self) -> bool:
        return self.amount is None and not self.problem


@dataclass(frozen=True)
class Line:
    """A row, or a column where months run down. `key` finds it again in next month's file."""

    key: str
    label: str
    place: str
    entries: tuple[Entry, ...]
    category: str = ""  # From a column beside the label, such as "Expenses".

    @property
    def is_heading(self) -> bool:
        return all(entry.empty for entry in self.entries)

    @property
    def amounts(self) -> list[Decimal]:
        return [entry.amount or Decimal(0) for entry in self.entries]


@dataclass(frozen=True)
class Statement:
    """Each month is its first day, and each line has one entry for each month."""

    months: tuple[date, ...]
    lines: tuple[Line, ...]
    warnings: tuple[str, ...] = ()
