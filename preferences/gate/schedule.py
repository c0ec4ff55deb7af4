"""An option's dated lines, as they are given and as the gate reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from preferences.base.amounts import Notation, Unit, parse_amount
from preferences.base.numbers import LARGEST, ZERO, quotient, to_decimal
from preferences.forecast import AMOUNTS, Line, loan
from preferences.gate.figures import FigureError, Value, is_text, number, parse_figure

MOST_LINES = 24
LONGEST_LABEL = 200
LONGEST_RAMP = 120
LONGEST_TERM = 600
SUMMED = ("monthly_cost", "monthly_revenue", "one_off_cost")
LINE_FIELDS = tuple(field.name for field in fields(Line))
LOAN_FIELDS = ("amount", "yearly_rate_pct", "term_months")
_YEARS = range(1970, 2200)
_BESIDE_A_LOAN = {"loan", "label", "starts_on"}
_UNITS = {
    "cash_in": Unit.MONEY,
    "ramp_months": Unit.MONTHS,
    "amount": Unit.MONEY,
    "yearly_rate_pct": Unit.PERCENT,
    "term_months": Unit.MONTHS,
}

Schedule = Sequence[Line | Mapping[str, Any]]


class ScheduleError(FigureError):
    """`line` counts from 0, and is None where the fault is the whole schedule's."""

    def __init__(self, rule: str, line: int | None = None, field: str = "") -> None:
        super().__init__("schedule", rule)
        self.line = line
        self.field = field
        subject = "The schedule" if line is None else f"Line {line + 1} of the schedule"
        self.args = (f"{subject}: {field} {rule}." if field else f"{subject} {rule}.",)


def clean_schedule(schedule: Schedule, today: date | None) -> tuple[Line, ...]:
    """A line is a Line or an object of its fields. `loan` may stand for its amounts and end."""
    if not isinstance(schedule, list | tuple):
        raise ScheduleError("must be a list of lines")
    if not schedule:
        return ()
    if len(schedule) > MOST_LINES:
        raise ScheduleError(f"can have at most {MOST_LINES} lines")
    if today is None:
        raise ScheduleError("needs a position with an outlook, which says what day it is")
    return tuple(_LineReader(place, today).read(line) for place, line in enumerate(schedule))


def parse_line_field(name: str, text: str, notation: Notation) -> Value:
    """Read what was typed for a line's or a loan's number, or raise AmountError.

    Any other field stays text, and `clean_schedule` names one that it does not know.
    """
    if name in SUMMED:
        return parse_figure(name, text, notation)
    return parse_amount(text, notation, _UNITS[name]) if name in _UNITS else text


def plain_line(figures: Mapping[str, Value]) -> Line:
    """What plain figures mean: one line that starts now and never ends."""
    cost, revenue, once = (number(figures, name) for name in SUMMED)
    return Line(monthly_cost=cost, monthly_revenue=revenue, one_off_cost=once)


def sums(lines: Sequence[Line]) -> dict[str, Decimal]:
    return {name: sum([getattr(line, name) for line in lines], ZERO) for name in SUMMED}


def with_total(lines: Sequence[Line], name: str, total: Decimal) -> list[Line]:
    """Each line's amount moves by its share, so that they add up to `total`."""
    amounts = [getattr(line, name) for line in lines]
    size = sum(map(abs, amounts), ZERO)
    if size:
        change = total - sum(amounts)
        amounts = [amount + quotient(change * abs(amount), size) for amount in amounts]
    amounts[amounts.index(max(amounts))] += total - sum(amounts)
    return [replace(line, **{name: amount}) for line, amount in zip(lines, amounts, strict=True)]


class _LineReader:
    def __init__(self, place: int, today: date) -> None:
        self.place = place
        self.today = today

    def read(self, given: object) -> Line:
        if isinstance(given, Line):
            given = {name: getattr(given, name) for name in LINE_FIELDS}
        if not isinstance(given, Mapping):
            raise ScheduleError("must be an object", self.place)
        values = {name: value for name, value in given.items() if value is not None}
        if unknown := values.keys() - LINE_FIELDS - {"loan"}:
            name = ascii(min(map(str, unknown)))[1:-1][:40]
            rule = f"has no field “{name}”: its fields are {', '.join(LINE_FIELDS)} and loan"
            raise ScheduleError(rule, self.place)
        label = values.get("label", "")
        if not is_text(label) or len(label) > LONGEST_LABEL:
            raise self._error("label", f"must be text of up to {LONGEST_LABEL} characters")
        label = " ".join(label.split())
        starts_on = self._day(values, "starts_on")
        if starts_on and starts_on.year - self.today.year > 10:
            raise self._error("starts_on", "must be within ten years")
        if "loan" in values:
            return self._loan(values, label, starts_on)
        ends_on = self._day(values, "ends_on")
        if ends_on and ends_on < self.today:
            raise self._error("ends_on", "has passed")
        if ends_on and starts_on and ends_on < starts_on:
            raise self._error("ends_on", "must not be before starts_on")
        cost, revenue, once, cash_in = [self._amount(values, name) for name in AMOUNTS]
        ramp = self._months(values, "ramp_months", 0, LONGEST_RAMP)
        return Line(label, starts_on, ends_on, cost, revenue, once, cash_in, ramp or None)

    def _loan(self, values: Mapping[str, Any], label: str, starts_on: date | None) -> Line:
        if beside := [name for name in values if name not in _BESIDE_A_LOAN and values[name] != 0]:
            raise self._error(beside[0], "cannot go with a loan: give it a line of its own")
        terms = values["loan"]
        if not isinstance(terms, Mapping) or terms.keys() != set(LOAN_FIELDS):
            raise self._error("loan", "must have an amount, a yearly_rate_pct and a term_months")
        rate = self._amount(terms, "yearly_rate_pct")
        if rate > 100:
            raise self._error("yearly_rate_pct", "must be between 0 and 100")
        return loan(
            amount=self._amount(terms, "amount"),
            yearly_rate_pct=rate,
            term_months=self._months(terms, "term_months", 1, LONGEST_TERM),
            today=self.today,
            starts_on=starts_on,
            label=label,
        )

    def _day(self, values: Mapping[str, Any], name: str) -> date | None:
        if name not in values:
            return None
        day = values[name]
        try:
            day = date.fromisoformat(day) if isinstance(day, str) else day
        except ValueError:
            day = None
        if not isinstance(day, date) or isinstance(day, datetime) or day.year not in _YEARS:
            raise self._error(name, "must be a date, written as 2027-03-01")
        return day

    def _amount(self, values: Mapping[str, Any], name: str) -> Decimal:
        if name not in values:
            return ZERO
        amount = to_decimal(values[name])
        if amount is None:
            raise self._error(name, f"must be a number, no larger than {LARGEST:,}")
        if amount < 0 and not name.startswith("monthly_"):
            raise self._error(name, "must be 0 or more")
        return amount

    def _months(self, values: Mapping[str, Any], name: str, least: int, most: int) -> int:
        months = to_decimal(values.get(name, 0))
        if months is None or months % 1 or not least <= months <= most:
            raise self._error(name, f"must be a whole number from {least} to {most}")
        return int(months)

    def _error(self, field: str, rule: str) -> ScheduleError:
        return ScheduleError(rule, self.place, field)
