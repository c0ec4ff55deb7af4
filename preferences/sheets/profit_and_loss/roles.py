"""Working out which lines are revenue, cost and cash, so that no amount is counted twice.

The lines under a total are taken, and the total only checks them. So one account can be left out,
and a workbook whose formulas were never worked out still reads.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate
from operator import itemgetter

from preferences.base.amounts import plain
from preferences.sheets.profit_and_loss import names
from preferences.sheets.profit_and_loss.statement import SIDES, LineRole, StatementLine


@dataclass
class Guess:
    """Each is by a line's key. A line with no role could not be placed."""

    roles: dict[str, LineRole] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    #: The lines that a total sums.
    parts: dict[str, list[StatementLine]] = field(default_factory=dict)

    @property
    def checked(self) -> set[str]:
        """The lines that add up to a total."""
        agreed = (parts for key, parts in self.parts.items() if key not in self.doubts)
        return {part.key for parts in agreed for part in parts}


def guess_roles(lines: Sequence[StatementLine]) -> Guess:
    guess = Guess()
    sections = _sections(lines)
    money: list[StatementLine] = []
    for line, section in zip(lines, sections, strict=True):
        if line.is_heading:
            continue
        role = _role(line, section)
        if role:
            guess.roles[line.key] = role
        if role in (*SIDES, None):
            money.append(line)
    within = {line.key: section for line, section in zip(lines, sections, strict=True)}
    for at in range(len(money)):
        _settle_total(at, money, guess, within)
    _doubt_unnamed_totals(money, guess)
    _one_cash_line(lines, guess)
    for line in money:
        role = guess.roles.get(line.key)
        beside = [
            other for other in money if other is not line and guess.roles.get(other.key) is role
        ]
        if role in SIDES and names.is_whole(line.label) and not within[line.key] and beside:
            guess.doubts[line.key] = _may_include(line, beside[0])
    return guess


@dataclass(frozen=True)
class _Section:
    role: LineRole
    start: int


def _sections(lines: Sequence[StatementLine]) -> list[_Section | None]:
    """The section of revenue or of cost that each line stands in."""
    found: list[_Section | None] = []
    section = None
    ends_at = -1  # Where the section has a total, headings before it are only subheadings.
    for index, line in enumerate(lines):
        if line.is_heading and index > ends_at:
            if role := names.group_role(line.label):
                section = _Section(role, index)
                ends_at = _total_of(lines, index)
            else:  # With no total to say so, nothing shows that the section goes on.
                section = None
        elif index > ends_at and (names.is_bottom_line(line.label) or names.is_cash(line.label)):
            section = None
        found.append(section)
        if index == ends_at:
            section = None
    return found


def _total_of(lines: Sequence[StatementLine], heading: int) -> int:
    subject = names.subject(lines[heading].label)
    for index in range(heading + 1, len(lines)):
        label = lines[index].label
        if names.is_total(label) and names.subject(label) == subject:
            return index
    return -1


def _role(line: StatementLine, section: _Section | None) -> LineRole | None:
    if names.is_result(line.label):
        return LineRole.LEFT_OUT
    if line.category:
        return names.group_role(line.category)
    if names.is_about_cash(line.label):
        return LineRole.LEFT_OUT
    has_numbers = any(entry.amount is not None for entry in line.entries)
    if section and (has_numbers or not names.is_measure(line.label)):
        return section.role
    if names.is_measure(line.label):
        return LineRole.LEFT_OUT
    if names.is_cash(line.label):
        return LineRole.CASH
    role = names.likely_role(line.label)
    return role if role or has_numbers else LineRole.LEFT_OUT


def _settle_total(
    at: int,
    money: list[StatementLine],
    guess: Guess,
    within: dict[str, _Section | None],
) -> None:
    """If the line at that place sums its neighbours, leave it out and take them."""
    line = money[at]
    role = guess.roles.get(line.key)
    is_total = names.is_total(line.label) or not line.label
    is_named = is_total or names.group_role(line.label) is not None
    above = _neighbours(reversed(money[:at]), role, guess)
    below = _neighbours(money[at + 1 :], role, guess)
    parts = _parts(line, above, 1 if is_total else 2) or _parts(line, below, 2)
    # Rent of 1,500 beside 1,000 and 500 is chance. It is not if they move together.
    if parts and (is_named or len(set(line.amounts)) > 2):
        guess.parts[line.key] = parts
        guess.roles[line.key] = LineRole.LEFT_OUT
        for part in parts:
            if role and part.key not in guess.roles:
                guess.roles[part.key] = role
        return
    if not (is_total or (is_named and not within[line.key])):
        return
    details = [
        other
        for other in above + [later for later in below if later.key in guess.roles]
        if within[other.key] == within[line.key]
        and not names.is_total(other.label)
        and (within[line.key] or not names.group_role(other.label))
    ]
    if not details:
        return
    if not is_total:
        if placed := [other for other in details if other.key in guess.roles]:
            guess.doubts[line.key] = _may_include(line, placed[0])
        return
    guess.parts[line.key] = details
    guess.roles[line.key] = LineRole.LEFT_OUT
    # Some programs export a total as a formula with no value, or with 0 for one.
    if any(line.amounts):
        month = first_difference(line.amounts, sum_of(details), len(details)) or 0
        guess.doubts[line.key] = (
            f"{line.entries[month].place}: “{line.label}” is {plain(line.amounts[month])}, but "
            f"its lines add up to {plain(sum_of(details)[month])}."
        )


def _doubt_unnamed_totals(money: list[StatementLine], guess: Guess) -> None:
    """Payroll of 30 over Wages of 20 and Pension of 10 may be their total, or a third cost."""
    checked = guess.checked
    for at, line in enumerate(money):
        role = guess.roles.get(line.key)
        if role in SIDES and line.key not in checked:
            parts = _parts(line, _neighbours(money[at + 1 :], role, guess), 2)
            if parts and sum_of(parts) == line.amounts:
                guess.doubts[line.key] = _may_include(line, parts[0])


def _may_include(line: StatementLine, other: StatementLine) -> str:
    return f"{line.place}: “{line.label}” may or may not include “{other.label}”."


def _neighbours(
    lines: Iterable[StatementLine], role: LineRole | None, guess: Guess
) -> list[StatementLine]:
    """The nearest lines, up to the first that is on the other side of the books."""
    found = []
    for line in lines:
        other = guess.roles.get(line.key)
        if role and other in SIDES and other is not role:
            break
        if other is not LineRole.LEFT_OUT:
            found.append(line)
    return found


def _parts(total: StatementLine, nearest: list[StatementLine], fewest: int) -> list[StatementLine]:
    if not any(total.amounts):
        return []
    # Costs may stand as negatives over a total that is positive.
    either_sign = (total.amounts, [-amount for amount in total.amounts])
    # One month rules out nearly every count, which spares adding up all the others.
    month, size = max(enumerate(map(abs, total.amounts)), key=itemgetter(1))
    running = [Decimal(0)] * len(total.amounts)
    added = 0
    for count, so_far in enumerate(accumulate(line.amounts[month] for line in nearest), 1):
        if count < fewest or abs(abs(so_far) - size) > _slack(count):
            continue
        more = sum_of(nearest[added:count])
        running = [before + amount for before, amount in zip(running, more, strict=True)]
        added = count
        if any(first_difference(amounts, running, count) is None for amounts in either_sign):
            return nearest[:count]
    return []


def _one_cash_line(lines: Sequence[StatementLine], guess: Guess) -> None:
    found = [line for line in lines if guess.roles.get(line.key) is LineRole.CASH]
    totals = [line for line in found if names.is_total(line.label)]
    if len(totals) == 1:
        guess.parts[totals[0].key] = [line for line in found if line is not totals[0]]
        guess.roles |= {line.key: LineRole.LEFT_OUT for line in guess.parts[totals[0].key]}
    elif len(found) > 1:
        guess.doubts[found[1].key] = (
            f"{found[1].place}: “{found[0].label}” and “{found[1].label}” could each be the cash."
        )


def sum_of(lines: Sequence[StatementLine]) -> list[Decimal]:
    return [sum(month, Decimal(0)) for month in zip(*(line.amounts for line in lines), strict=True)]


def first_difference(one: Sequence[Decimal], other: Sequence[Decimal], lines: int) -> int | None:
    """The first month in which they differ by more than rounding each line could explain."""
    slack = _slack(lines)
    pairs = enumerate(zip(one, other, strict=True))
    return next((month for month, (a, b) in pairs if abs(a - b) > slack), None)


def _slack(lines: int) -> Decimal:
    return Decimal(lines + 1) / 2
