"""What a sheet is read into, whichever way its months run."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Self

from preferences.sheets.cells import SheetError


class LineRole(StrEnum):
    REVENUE = "revenue"
    COST = "cost"
    CASH = "cash"
    LEFT_OUT = "left_out"


SIDES = (LineRole.REVENUE, LineRole.COST)


@dataclass(frozen=True)
class StatementEntry:
    """One line in one month. A `problem` matters only if the line is taken."""

    place: str
    amount: Decimal | None = None
    problem: str = ""

    @property
    def empty(self) -> bool:
        return self.amount is None and not self.problem


@dataclass(frozen=True)
class StatementLine:
    """A row, or a column where months run down. `key` finds it again in next month's file."""

    key: str
    label: str
    place: str
    entries: tuple[StatementEntry, ...]
    category: str = ""  # From a column beside the label, such as "Expenses".

    @property
    def is_heading(self) -> bool:
        return all(entry.empty for entry in self.entries)

    @cached_property
    def amounts(self) -> list[Decimal]:
        return [entry.amount or Decimal(0) for entry in self.entries]


@dataclass(frozen=True)
class Statement:
    """Each month is its first day, and each line has one entry for each month."""

    months: tuple[date, ...]
    lines: tuple[StatementLine, ...]
    warnings: tuple[str, ...] = ()

    def until(self, last: date) -> Self:
        """Without the months after `last`. A report for the year to date ends with an open one."""
        count = sum(month <= last for month in self.months)
        if not count:
            raise SheetError(
                f"No month in the sheet is over yet. The first is {self.months[0]:%B %Y}."
            )
        later = (f"{month:%B %Y} is not over, and was left out." for month in self.months[count:])
        return replace(
            self,
            months=self.months[:count],
            lines=tuple(replace(line, entries=line.entries[:count]) for line in self.lines),
            warnings=(*self.warnings, *later),
        )
