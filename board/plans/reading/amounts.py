"""One amount of a plan, as the user wrote it and as it was understood."""

from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum

CENT = Decimal("0.01")


class AmountRole(StrEnum):
    COST = "cost"
    SAVING = "saving"
    INCOME = "income"
    OFFERED = "offered"
    BACKGROUND = "background"

    @property
    def label(self) -> str:
        return {
            "cost": "A cost",
            "saving": "A saving",
            "income": "New income",
            "offered": "Money offered",
            "background": "Background",
        }[self]


class Recurrence(StrEnum):
    ONCE = "once"
    WEEK = "week"
    FORTNIGHT = "fortnight"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"

    @property
    def label(self) -> str:
        return "once" if self is Recurrence.ONCE else f"a {self}"

    @property
    def times_a_year(self) -> int:
        return {"once": 0, "week": 52, "fortnight": 26, "month": 12, "quarter": 4, "year": 1}[self]


class Subject(StrEnum):
    """What a background amount says about the venture as it stands."""

    CASH = "cash"
    COSTS = "costs"
    REVENUE = "revenue"
    BURN = "burn"
    ONE_COST = "one_cost"
    ONE_INCOME = "one_income"


@dataclass(frozen=True)
class PlanAmount:
    #: As written, with its place in the message of that number.
    text: str
    start: int
    end: int
    value: Decimal
    #: None where the words do not settle it.
    role: AmountRole | None
    recurrence: Recurrence = Recurrence.ONCE
    count: int = 1
    starts_on: date | None = None
    ends_on: date | None = None
    subject: Subject | None = None
    #: What was taken for granted, as a sentence for the user.
    assumed: str = ""
    message: int = 0

    @property
    def recurs(self) -> bool:
        return self.recurrence is not Recurrence.ONCE

    @property
    def is_planned(self) -> bool:
        return self.role not in (None, AmountRole.BACKGROUND)

    @property
    def total(self) -> Decimal:
        """A month's worth if it recurs, and otherwise the whole."""
        whole = self.value * self.count
        if self.recurs:
            whole = whole * self.recurrence.times_a_year / 12
        return whole.quantize(CENT, ROUND_HALF_UP)
