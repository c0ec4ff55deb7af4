"""A profit-and-loss sheet, or a plain table of months, read into cash, cost and revenue.

`layout` finds the months and the lines, `roles` works out what each line is, and `totals` adds up.
"""

from preferences.sheets.profit_and_loss.layout import read_statement
from preferences.sheets.profit_and_loss.statement import LineRole, Statement, StatementLine
from preferences.sheets.profit_and_loss.totals import MonthFigures, StatementReading, add_up

__all__ = [
    "LineRole",
    "MonthFigures",
    "Statement",
    "StatementLine",
    "StatementReading",
    "add_up",
    "read_statement",
]
