"""One amount of a plan, as the user wrote it and as it was understood."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import Any, Self

from preferences.base.numbers import CENT, EXACT

_DATES = ("starts_on", "ends_on")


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
    TWO_MONTHS = "two_months"
    QUARTER = "quarter"
    SIX_MONTHS = "six_months"
    YEAR = "year"

    @property
    def label(self) -> str:
        if "_" in self:
            return f"every {self.replace('_', ' ')}"
        return "once" if self is Recurrence.ONCE else f"a {self}"

    @property
    def times_a_year(self) -> int:
        return dict(zip(Recurrence, (0, 52, 26, 12, 6, 4, 2, 1), strict=True))[self]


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
    #: As written, with its place in the message numbered `message`.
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
    #: Its figure or its dates are in doubt, as `assumed` says. No label settles it.
    needs_the_user: bool = False
    #: The words of its clause that may name what it is for, such as "machine".
    about: str = ""
    #: What was taken for granted, as a sentence for the user.
    assumed: str = ""
    #: 0 for an amount that a model gave, or that the user added on the card.
    message: int = 0
    is_loan: bool = False
    yearly_rate_pct: Decimal | None = None
    #: A loan's term, or how long a recurring amount lasts wherever its start is moved to.
    term_months: int | None = None
    #: Today's cost, which stops on the day that the plan's new one starts.
    is_replaced: bool = False

    @property
    def place(self) -> str:
        """Where it was written. An amount that starts on two dates is two with one place."""
        return f"{self.message}-{self.start}"

    @property
    def recurs(self) -> bool:
        return self.recurrence is not Recurrence.ONCE

    @property
    def is_planned(self) -> bool:
        return self.role not in (None, AmountRole.BACKGROUND)

    @property
    def is_background(self) -> bool:
        return self.role is AmountRole.BACKGROUND

    @property
    def total(self) -> Decimal:
        """A month's worth if it recurs, and otherwise the whole."""
        whole = self.value * self.count
        if self.recurs:
            whole = whole * self.recurrence.times_a_year / 12
        return whole.quantize(CENT, ROUND_HALF_UP, EXACT)

    def assuming(self, sentence: str) -> Self:
        if sentence in self.assumed:
            return self
        return replace(self, assumed=f"{self.assumed} {sentence}".strip())

    def in_doubt(self, sentence: str) -> Self:
        """The card asks about it and gives the first reason. That still shows after one click."""
        if self.needs_the_user:
            return self
        # Lost income is negative, which would turn the answer “A cost” into a saving.
        value = abs(self.value)
        return replace(self.assuming(sentence), value=value, role=None, needs_the_user=True)

    def with_unread(self, words: str) -> Self:
        return self.in_doubt(f"“{words}” was not understood, and is left out.")

    def as_unit_price(self) -> Self:
        return self.in_doubt(f"{self.text} looks like a price for one, and is counted only once.")

    def stored(self) -> dict[str, Any]:
        dates = {name: getattr(self, name) for name in _DATES}
        as_text = {name: day and day.isoformat() for name, day in dates.items()}
        rate = None if self.yearly_rate_pct is None else str(self.yearly_rate_pct)
        return asdict(self) | as_text | {"value": str(self.value), "yearly_rate_pct": rate}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        kinds = {"value": Decimal, "role": AmountRole, "recurrence": Recurrence, "subject": Subject}
        readers = kinds | dict.fromkeys(_DATES, date.fromisoformat) | {"yearly_rate_pct": Decimal}
        read = {name: stored.get(name) and reader(stored[name]) for name, reader in readers.items()}
        return cls(**{**stored, **read})
