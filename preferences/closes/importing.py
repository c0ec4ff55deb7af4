"""What importing a sheet would close, before anything is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from preferences.closes import history, services
from preferences.errors import Refused
from preferences.models import Actor, CloseRoutine, MonthClose, Venture
from preferences.sheets import SheetProblems
from preferences.sheets.profit_and_loss import (
    LineRole,
    MonthFigures,
    Statement,
    StatementReading,
    add_up,
    read_statement,
)
from preferences.sheets.tables import simple, visible


@dataclass(frozen=True)
class ClosesPreview:
    statement: Statement  # With only the months that are over.
    reading: StatementReading
    closed: Mapping[date, MonthClose]

    @property
    def lacks_cash(self) -> date | None:
        """The month from which the forecast would start, if nothing gives its cash."""
        if not self.reading.months:
            return None
        last = self.reading.months[-1]
        is_latest = all(month <= last.month for month in self.closed)
        return last.month if is_latest and last.cash is None else None

    def with_cash(self, cash: Decimal | None) -> list[MonthFigures]:
        """`cash` is at the end of the last month, where the sheet does not say."""
        *earlier, last = self.reading.months
        return [*earlier, replace(last, cash=cash) if last.cash is None else last]


def preview(
    venture: Venture, statement: Statement, choices: Mapping[str, LineRole] | None = None
) -> ClosesPreview:
    """`choices` outrank those that are remembered from earlier imports."""
    routine = CloseRoutine.objects.filter(venture=venture).first()
    remembered = (
        {key: LineRole(role) for key, role in routine.line_roles.items()} if routine else {}
    )
    statement = statement.until(history.last_month(venture.chairman))
    reading = add_up(statement, remembered | dict(choices or {}))
    closed = {close.month: close for close in history.closes_of(venture)}
    return ClosesPreview(statement, reading, closed)


def choices_by_label(
    statement: Statement, labels: Mapping[LineRole, list[str]]
) -> dict[str, LineRole]:
    """Where lines are named for a role, no other line takes that role."""
    keys = {line.key for line in statement.lines if not line.is_heading}
    named = {}
    for role, names in labels.items():
        for name in names:
            key = name if name in keys else simple(name)
            if key not in keys:
                raise Refused(f"The sheet has no line with figures called “{visible(name)[:60]}”.")
            named[key] = role
    if not named:
        return {}
    guessed = add_up(statement, {}).roles
    replaced = {role for role, names in labels.items() if names} - {LineRole.LEFT_OUT}
    rest = {key: guessed.get(key, LineRole.LEFT_OUT) for key in keys}
    return {
        key: LineRole.LEFT_OUT if role in replaced else role for key, role in rest.items()
    } | named


def import_file(
    *,
    venture: Venture,
    data: bytes,
    sheet: str = "",
    encoding: str = "",
    labels: Mapping[LineRole, list[str]],
    cash: Decimal | None = None,
    full_month: bool = False,
    keep_baseline: bool = False,
    dry_run: bool = False,
    by: Actor,
) -> tuple[ClosesPreview, list[MonthClose] | None]:
    """Read and close in one step, for the API and the command. A dry run closes nothing."""
    notation = venture.chairman.notation
    statement = read_statement(data, notation=notation, sheet=sheet, encoding=encoding)
    found = preview(venture, statement, choices_by_label(statement, labels))
    if found.reading.problems:
        raise SheetProblems(found.reading.problems)
    if dry_run:
        return found, None
    return found, services.import_months(
        venture=venture,
        months=found.with_cash(cash),
        roles=found.reading.roles,
        full_month=full_month,
        keep_baseline=keep_baseline,
        by=by,
    )
