"""The columns that give a proposal dates, and how its rows become one option."""

from collections.abc import Mapping, Sequence
from typing import Any

from preferences import gate
from preferences.base.amounts import Unit
from preferences.base.days import parse_day
from preferences.keys import Checkbox
from preferences.sheets.cells import Cell
from preferences.sheets.tables import Amounts, visible

LABEL = "label"
NO_MONEY = "no_money"
SCHEDULE = "schedule"
DATED = ("starts_on", "ends_on", "cash_in", "ramp_months")
COLUMNS = (*DATED, NO_MONEY, SCHEDULE)
HEADINGS = {"Starts": "starts_on", "Ends": "ends_on", "Money in": "cash_in"}
UNITS = {"cash_in": Unit.MONEY, "ramp_months": Unit.MONTHS}


def read_cell(name: str, cell: Cell, amounts: Amounts) -> Any:
    """Raises ValueError."""
    if name in UNITS:
        return amounts.read(cell, UNITS[name])
    if name == NO_MONEY:
        return Checkbox().parse(cell.text, amounts.notation)
    if name == SCHEDULE:
        return cell.value
    text = visible(cell.text)
    if name == LABEL:
        return text
    return None if text.casefold() in ("now", "never") else parse_day(text)


def lines_of(rows: Sequence[Mapping[str, Any]], own: Mapping[str, type]) -> list[dict[str, Any]]:
    """A line for each of a proposal's rows, or none for a single row with nothing dated."""
    fields = [name for name in gate.LINE_FIELDS if name not in own]
    if len(rows) == 1 and not any(rows[0].get(name) for name in DATED if name in fields):
        return []
    return [{name: row[name] for name in fields if name in row} for row in rows]
