"""Holding each proposal of a figures file against the gate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from preferences import gate
from preferences.base.amounts import Notation
from preferences.errors import Refused
from preferences.sheets import schedules
from preferences.sheets.cells import SheetProblems
from preferences.sheets.figures import FiguresFile, ProposalRows, read_figures

Check = Callable[[gate.OptionInput], gate.GateResult]


@dataclass(frozen=True)
class CheckedRow:
    row: int
    title: str
    result: gate.GateResult

    def as_json(self) -> dict[str, Any]:
        # A result keeps its forecast once it is read, and a file can have 50,000. So copy it.
        return {"row": self.row, "title": self.title, **replace(self.result).as_json()}


@dataclass(frozen=True)
class CheckedFile:
    rows: list[CheckedRow]
    warnings: list[str]


def check_figures_file(
    data: bytes, *, check: Check, notation: Notation, sheet: str = "", encoding: str = ""
) -> CheckedFile:
    """Each proposal is checked alone. If any is bad, SheetProblems names them all."""
    # An empty option's findings name every figure that a rule reads, and the type that it needs.
    file = read_figures(data, check(gate.OptionInput({})).findings, notation, sheet, encoding)
    checked = []
    problems = []
    for proposal in file.proposals:
        problems += proposal.problems
        if proposal.option is None:
            continue
        try:
            checked.append(CheckedRow(proposal.numbers[0], proposal.title, check(proposal.option)))
        except Refused as error:
            problems.append(f"{_place_of(error, proposal, file)}: {error}")
    if problems:
        raise SheetProblems(problems + file.table.notices)
    return CheckedFile(checked, file.warnings)


def _place_of(error: Refused, proposal: ProposalRows, file: FiguresFile) -> str:
    numbers = proposal.numbers
    if isinstance(error, gate.ScheduleError):
        number = numbers[error.line or 0] if len(numbers) > 1 else numbers[0]
        return file.place(number, error.field or schedules.SCHEDULE)
    return file.place(numbers[0], error.figure if isinstance(error, gate.FigureError) else "")
