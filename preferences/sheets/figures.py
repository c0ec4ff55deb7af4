"""A table with one proposal a row, read into the gate's options."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from preferences import gate
from preferences.base import capped
from preferences.base.amounts import AmountError, Notation, Unit, parse_amount
from preferences.keys import Checkbox, NameList
from preferences.sheets import schedules
from preferences.sheets.cells import Cell, Row, SheetError, SheetProblems
from preferences.sheets.tables import Amounts, Table, read_table, simple, visible

TITLE = "title"
NOT_APPLICABLE = "not_applicable"
_OTHER_TITLES = ("name", "option", "proposal")
_COSTS = ("monthly_cost", "one_off_cost")
_NO_VALUE = {"-", "–", "—", "?", "n/a", "na", "null", "nan", "tbd", "unknown"}
_TOTAL = re.compile(r"\W*(?:(?:grand ?)?totals?|sum)\W*|.*\bsub[- ]?totals?\b.*", re.IGNORECASE)
_WITH_UNIT = re.compile(r"(.+?)\s*(?:[(\[](?:in )?(.+)[)\]]|[ _](?:in )?([A-Z]{3}|[$€£¥]))")


@dataclass(frozen=True)
class ProposalRows:
    """`option` is None where the cells do not stand under their headings."""

    numbers: list[int]
    title: str
    option: gate.OptionInput | None
    problems: list[str]


@dataclass(frozen=True)
class FiguresFile:
    table: Table  # Only its header.
    columns: Mapping[str, int]
    proposals: list[ProposalRows]
    warnings: list[str]

    def place(self, number: int, name: str) -> str:
        return self.table.place(Row(number, ()), self.columns.get(name))


def read_figures(
    data: bytes, findings: Sequence[gate.Finding], notation: Notation, sheet: str, encoding: str
) -> FiguresFile:
    """`findings` name the limits in force, and the figures that they read."""
    return capped.run_capped(_figures, data, findings, notation, sheet, encoding)


def _figures(
    data: bytes, findings: Sequence[gate.Finding], notation: Notation, sheet: str, encoding: str
) -> FiguresFile:
    own = {rule.figure: _kind(rule.limit) for rule in findings if rule.figure not in gate.FIGURES}
    names = {simple(name): name for name in (*own, *gate.FIGURES, TITLE, NOT_APPLICABLE)}
    dated = {name: name for name in schedules.COLUMNS} | schedules.HEADINGS
    names = {simple(heading): name for heading, name in dated.items()} | names
    names = {simple(figure.label): name for name, figure in gate.FIGURES.items()} | names
    table = read_table(
        data,
        is_heading=partial(_is_heading, names),
        expected="the names of figures or their labels, such as monthly_cost or One-off cost",
        sheet=sheet,
        encoding=encoding,
    )
    if not table.rows:
        raise SheetError("The file has no proposals: there is no row under a header.")
    columns = _columns(table, names, notation)
    if len(columns) > 1 and not table.sheet.from_json:
        table.check_notes((row for row in table.rows if len(row.cells) == 1), notation)
    numeric = [at for name, at in columns.items() if _unit(name) or own.get(name) is Decimal]
    amounts = table.amounts((row.cell(at) for row in table.rows for at in numeric), notation)
    keys = [*(finding.key for finding in findings), *gate.LIMITS]
    limits = {simple(text): key for key in keys for text in (gate.limit_label(key), key)}
    reader = _RowReader(table, columns, own, limits, amounts, [], [])
    unread = (name for name in columns if name not in {*names.values(), *reader.schedule_columns})
    warnings = table.notices + [f"No limit reads the column “{name}”." for name in unread]
    proposals: list[list[Row]] = []
    for row in table.rows:
        if row is not table.rows[0] and _TOTAL.fullmatch(reader.title(row)):
            warnings.append(f"{table.place(row)} is a total, and was left out.")
        elif proposals and reader.continues(proposals[-1][0], row):
            proposals[-1].append(row)
        else:
            proposals.append([row])
    read = list(map(reader.proposal, proposals))
    if zeros := reader.counted_as_zero:
        more = f" There are {len(zeros):,} such cells." if zeros[1:] else ""
        warnings.append(f"{zeros[0]} has no amount, and beside a date that counts as 0.{more}")
    header = Table(replace(table.sheet, rows=()), table.header, [])
    return FiguresFile(header, columns, read, warnings)


def _kind(limit: object) -> type:
    return type(next(iter(limit), "") if isinstance(limit, list) else limit)


def _unit(name: str) -> Unit | None:
    return gate.FIGURES[name].unit if name in gate.FIGURES else schedules.UNITS.get(name)


def _is_heading(names: Mapping[str, str], text: str) -> bool:
    marked = _WITH_UNIT.fullmatch(text[:120].strip())
    return simple(text[:120]) in names or bool(marked and simple(marked[1]) in names)


def _columns(table: Table, names: Mapping[str, str], notation: Notation) -> dict[str, int]:
    columns: dict[str, int] = {}
    problems = []
    for column, heading in table.headings:
        try:
            name = _figure_of(heading[:120], names, notation)
            if name in columns:
                raise ValueError(f"is a second column for {name}")
            columns[name] = column
        except ValueError as error:
            problems.append(f"The heading “{heading[:120]}” {error}.")
    if problems:
        raise SheetProblems(problems)
    stand_ins = [name for name in columns if name in _OTHER_TITLES and name not in names]
    if stand_ins and TITLE not in columns:
        columns[TITLE] = columns.pop(stand_ins[0])
    return columns


def _figure_of(heading: str, names: Mapping[str, str], notation: Notation) -> str:
    marked = _WITH_UNIT.fullmatch(heading)
    if marked and (name := names.get(simple(marked[1]))):
        mark = marked[2] or marked[3]
        try:
            fits = parse_amount(f"1 {mark}", notation, _unit(name)) == 1
        except AmountError:
            fits = False
        if not fits and simple(heading) != simple(name):
            raise ValueError(
                f"is in “{mark}”, and nothing is converted. Give whole values, with money in "
                f"{notation.currency}"
            )
    elif not (name := names.get(simple(heading))):
        # A misspelt revenue would count as 0, so a near miss is never a custom figure.
        if near := difflib.get_close_matches(simple(heading), names, n=1, cutoff=0.84):
            raise ValueError(f"is not a figure. Did you mean {names[near[0]]}? Rename the column")
        return gate.snake_case(heading)
    if name in gate.FIGURES and gate.FIGURES[name].formula:
        raise ValueError("is worked out from the other figures. Remove the column")
    return name


@dataclass(frozen=True)
class _RowReader:
    table: Table
    columns: Mapping[str, int]
    own: Mapping[str, type]
    limits: Mapping[str, str]
    amounts: Amounts
    problems: list[str]  # Of the proposal that is being read.
    counted_as_zero: list[str]  # The cells of costs that dated proposals leave out.

    def title(self, row: Row) -> str:
        return visible(row.cell(self.columns.get(TITLE)).text)[:200]

    @cached_property
    def schedule_columns(self) -> set[str]:
        """A figure that one of the chairman's rules reads stays a figure, whatever its name."""
        found = (self.columns.keys() & schedules.COLUMNS) - self.own.keys()
        return (found | {schedules.LABEL}) - self.own.keys() if found else found

    def continues(self, first: Row, row: Row) -> bool:
        """Whether a row is one more line of the proposal that `first` began."""
        if schedules.LABEL not in self.schedule_columns or not self.title(first):
            return False
        labelled = not row.cell(self.columns.get(schedules.LABEL)).empty
        return labelled and self.title(row) in ("", self.title(first))

    def proposal(self, rows: list[Row]) -> ProposalRows:
        self.problems[:] = filter(None, map(self.table.shape_problem, rows))
        option = None if self.problems else self._option(rows)
        title = self.title(rows[0]) or self.table.place(rows[0])
        return ProposalRows([row.number for row in rows], title, option, list(self.problems))

    def _refuse(self, row: Row, name: str, why: object) -> None:
        self.problems.append(f"{self.table.place(row, self.columns.get(name))}: {why}")

    def _option(self, rows: list[Row]) -> gate.OptionInput:
        values = [self._values(row) for row in rows]
        lines = schedules.lines_of(values, self.own)
        in_lines = {name for line in lines for name in line}
        for name in _COSTS:
            if lines and name in self.columns and name not in in_lines:
                self.counted_as_zero.append(self.table.place(rows[0], self.columns[name]))
        whole: dict[str, Any] = {}
        for row, found in zip(rows, values, strict=True):
            for name in found.keys() - in_lines:
                if whole.setdefault(name, found[name]) != found[name]:
                    self._refuse(row, name, "It differs from an earlier line of the same proposal.")
        rest = {name: whole.pop(name) for name in self.schedule_columns & whole.keys()}
        if lines and rest.get(schedules.SCHEDULE):
            self._refuse(rows[0], schedules.SCHEDULE, "Give a schedule or dates, not both.")
        marked = tuple(whole.pop(NOT_APPLICABLE, ()))
        return gate.OptionInput(
            dict(sorted(whole.items())),
            marked,
            lines or rest.get(schedules.SCHEDULE, ()),
            rest.get(schedules.NO_MONEY, False),
        )

    def _values(self, row: Row) -> dict[str, Any]:
        values = {}
        for name, column in self.columns.items():
            try:
                if name != TITLE and (value := self._value(name, row.cell(column))) is not None:
                    values[name] = value
            except ValueError as error:
                self._refuse(row, name, visible(str(error)))
        return values

    def _value(self, name: str, cell: Cell) -> Any:
        if cell.flaw:
            raise ValueError(f"It {cell.flaw}.")
        kind = self.own.get(name)
        if cell.empty or (cell.text.casefold() in _NO_VALUE and kind is not str):
            return None
        if name in self.schedule_columns:
            return schedules.read_cell(name, cell, self.amounts)
        if _unit(name) or kind is Decimal:
            return self.amounts.read(cell, _unit(name), monthly="monthly" in name)
        if name == NOT_APPLICABLE:
            return [self.limits.get(simple(str(item)), str(item)) for item in self._names(cell)]
        if name in gate.FIGURES:
            return self._names(cell)
        if kind is bool:
            return Checkbox().parse(cell.text, self.amounts.notation)
        if kind is str:
            return cell.text
        if isinstance(cell.value, bool | Decimal):
            return cell.value
        return gate.parse_figure(name, visible(cell.text)[:2000], self.amounts.notation)

    def _names(self, cell: Cell) -> Any:
        if isinstance(cell.value, list):
            return cell.value
        return NameList().parse(cell.text, self.amounts.notation)
