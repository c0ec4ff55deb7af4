"""Adding the lines that are taken into each month's cash, cost and revenue."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from preferences.base.amounts import plain
from preferences.sheets.profit_and_loss import names
from preferences.sheets.profit_and_loss.roles import Guess, first_difference, guess_roles, sum_of
from preferences.sheets.profit_and_loss.statement import SIDES, LineRole, Statement, StatementLine

Taken = Mapping[LineRole, Sequence[StatementLine]]


@dataclass(frozen=True)
class MonthFigures:
    month: date
    cash: Decimal | None  # A profit-and-loss sheet often has none.
    cost: Decimal
    revenue: Decimal


@dataclass(frozen=True)
class StatementReading:
    """There are `months` only if there are no `problems`. `roles` lacks a line still in doubt."""

    roles: dict[str, LineRole]
    months: list[MonthFigures]
    problems: list[str]
    warnings: list[str]


def add_up(statement: Statement, choices: Mapping[str, LineRole]) -> StatementReading:
    """`choices`, by a line's key, outrank the guess, and turn a doubt about it into a warning."""
    lines = [line for line in statement.lines if not line.is_heading]
    guess = guess_roles(statement.lines)
    roles = guess.roles | {line.key: choices[line.key] for line in lines if line.key in choices}
    taken = {role: [line for line in lines if roles.get(line.key) is role] for role in LineRole}
    warnings = list(statement.warnings)
    problems = list(_bad_cells(statement, taken))
    if problems:
        return StatementReading(roles, [], problems, warnings)

    nothing = [Decimal(0)] * len(statement.months)
    revenue = sum_of(taken[LineRole.REVENUE]) or nothing
    cost = sum_of(taken[LineRole.COST]) or nothing
    sign = -1 if sum(cost) < 0 else 1
    cost = [amount if sign > 0 else -amount for amount in cost]
    problems += _counted_twice(lines, roles, guess)
    problems += _wrong_signs(taken[LineRole.COST], cost, sign, "cost")
    problems += _wrong_signs(taken[LineRole.REVENUE], revenue, 1, "revenue")

    doubts = guess.doubts | _credits(taken[LineRole.COST], sign, guess)
    profit = [earned - spent for earned, spent in zip(revenue, cost, strict=True)]
    bottom = [line for line in lines if names.is_bottom_line(line.label) and any(line.amounts)]
    mismatch = _against_bottom_line(bottom[-1], profit, len(lines)) if bottom else None
    is_proven = bool(bottom) and not mismatch
    if is_proven:
        doubts = {key: text for key, text in doubts.items() if roles.get(key) is LineRole.CASH}
    elif mismatch:
        doubts[bottom[-1].key] = mismatch
    kept = all(roles[key] is role for key, role in guess.roles.items())
    for key, doubt in doubts.items():
        if key not in choices:
            problems.append(f"{doubt} Say which lines to take.")
        elif kept or key not in guess.doubts:
            warnings.append(doubt)

    is_plain = all(any(names.is_whole(line.label) for line in taken[side]) for side in SIDES)
    for line in lines:
        if line.key not in roles and (is_proven or is_plain or not any(line.amounts)):
            roles[line.key] = LineRole.LEFT_OUT
            warnings.append(f"{line.place}: “{line.label}” was left out.")
        elif line.key not in roles:
            problems.append(
                f"{line.place}: say whether “{line.label}” is revenue, cost or neither."
            )
    if not problems and not taken[LineRole.COST]:
        problems.append("No line is taken as cost. Name one Cost, or say which lines to take.")
    if not problems and not taken[LineRole.REVENUE]:
        # A venture may have no revenue yet, but a column can also have gone missing.
        if is_proven or all(line.key in choices for line in lines):
            warnings.append("No line is taken as revenue, so revenue is 0.")
        else:
            problems.append("No line has revenue. Add one with 0, or say which lines to take.")
    months = [
        MonthFigures(month, _cash(taken[LineRole.CASH], index), cost[index], revenue[index])
        for index, month in enumerate(statement.months)
    ]
    return StatementReading(roles, [] if problems else months, problems, warnings)


def _bad_cells(statement: Statement, taken: Taken) -> Iterator[str]:
    totals = [line for line in statement.lines if names.is_total(line.label)]
    for role in (*SIDES, LineRole.CASH):
        for index, month in enumerate(statement.months):
            entries = [line.entries[index] for line in taken[role]]
            for line, entry in zip(taken[role], entries, strict=True):
                if entry.problem:
                    yield f"{entry.place}: {entry.problem} ({line.label}, {month:%B %Y})"
            # An empty account is 0 where a total says so. A month with nothing may be unfinished.
            is_zero = any(line.entries[index].amount == 0 for line in totals)
            if role in SIDES and entries and all(one.empty for one in entries) and not is_zero:
                yield f"{entries[0].place}: {month:%B %Y} has no {role}. Write 0 for none."


def _counted_twice(
    lines: list[StatementLine], roles: Mapping[str, LineRole], guess: Guess
) -> Iterator[str]:
    for line in lines:
        role = roles.get(line.key, LineRole.LEFT_OUT)
        again = [part for part in guess.parts.get(line.key, ()) if roles.get(part.key) is role]
        if again and role is not LineRole.LEFT_OUT:
            yield (
                f"{line.place}: “{line.label}” already includes “{again[0].label}”. "
                "Take the total or its lines, not both."
            )


def _wrong_signs(
    lines: Sequence[StatementLine], totals: list[Decimal], sign: int, what: str
) -> Iterator[str]:
    for index, total in enumerate(totals):
        if total < 0:
            entry = min(
                (line.entries[index] for line in lines), key=lambda e: sign * (e.amount or 0)
            )
            yield (
                f"{entry.place}: {plain(entry.amount or total)} makes that month's {what} less "
                f"than nothing. Write every month's {what} with the same sign."
            )


def _credits(costs: Sequence[StatementLine], sign: int, guess: Guess) -> dict[str, str]:
    """A cost with the other sign is a refund or a slip. A total that agrees shows which."""
    checked = guess.checked
    return {
        line.key: f"{entry.place}: {plain(entry.amount)} has the other sign from the rest of the "
        "costs, and so would count as a refund."
        for line in costs
        for entry in reversed(line.entries)
        if entry.amount and sign * entry.amount < 0 and line.key not in checked
    }


def _against_bottom_line(line: StatementLine, profit: list[Decimal], lines: int) -> str | None:
    stated = line.amounts
    if names.subject(line.label) in ("loss", "net loss") and sum(stated) > 0:
        stated = [-amount for amount in stated]
    month = first_difference(stated, profit, lines)
    if month is None:
        return None
    return (
        f"{line.entries[month].place}: “{line.label}” is {plain(line.amounts[month])}, but the "
        f"revenue less the cost that was taken is {plain(profit[month])}."
    )


def _cash(lines: Sequence[StatementLine], index: int) -> Decimal | None:
    if all(line.entries[index].empty for line in lines):
        return None
    return sum_of(lines)[index]
